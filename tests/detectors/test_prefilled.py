"""A model's own labels, handed back as raters'."""

from dataclasses import replace

import pytest
from assessments import ACCENTED
from textgrids import write_textgrid

from legato.corpus.entry import Entry
from legato.corpus.raters.ratings import LabelSource, Ratings
from legato.reports.praat import MODEL_LABELS, to_textgrid
from legato.textgrid import Interval, Tier, parse_textgrid

PREFILLED = {tier.name: tier for tier in parse_textgrid(to_textgrid(ACCENTED))}
CORRECTED = Tier("reduction", (Interval(1.8, 1.96, "1"),))


def read(folder, *files, tiers=()):
    """The files are saved anew, as Praat would. Returns the messages, and which tiers are unchanged."""
    entries = [Entry(str(number), folder / f"{number}.wav", ACCENTED.text) for number in range(len(files))]
    for entry, file in zip(entries, files, strict=True):
        write_textgrid(entry.audio.with_suffix(".TextGrid"), *filter(None, file.values()))
    ratings = Ratings(entries, ["reduction"], LabelSource(tiers=tiers))
    return ratings.uncorrected, [sheet.as_prefilled for entry in entries for sheet in ratings.of(entry)["reduction"]]


@pytest.mark.parametrize("name", ["reduction", "reduction-anna"])
def test_labels_that_nobody_changed_are_found_whatever_their_tier_is_called(name, tmp_path):
    renamed = PREFILLED | {"reduction": replace(PREFILLED["reduction"], name=name)}
    [message], _ = read(tmp_path, renamed, renamed)
    assert message.startswith("every reduction label is still as Legato wrote it")


def test_the_model_is_no_rater_beside_one_who_added_a_tier(tmp_path):
    beside = PREFILLED | {"anna": replace(CORRECTED, name="reduction-anna")}
    [message], _ = read(tmp_path, beside)
    assert "label of 'rater'" in message
    assert read(tmp_path, beside, tiers=("reduction-anna",)) == ([], [False])


def test_a_file_that_needed_no_correction_is_kept_and_known(tmp_path):
    assert read(tmp_path, PREFILLED, PREFILLED | {"reduction": CORRECTED}) == ([], [True, False])


def test_raters_vouch_for_unchanged_labels_by_deleting_the_copy(tmp_path):
    assert read(tmp_path, PREFILLED | {MODEL_LABELS: None}) == ([], [False])
