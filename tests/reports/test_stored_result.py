"""`format-1.json` is the example's result, with made-up scores and slips to fill every field. Never remake it."""

import io
import json
from pathlib import Path
from types import SimpleNamespace

import pytest
from planted_verdicts import result_of
from rich.console import Console

from legato.assessment import FORMAT, Assessment
from legato.batch.speakers import read_back
from legato.corpus.entry import Entry
from legato.errors import InputError
from legato.lessons import outcomes
from legato.reports.classroom import summarise_class
from legato.reports.counts import Count
from legato.reports.pages.recording import recording_page
from legato.reports.praat import to_textgrid
from legato.reports.table import to_csv
from legato.reports.terminal import show_assessment

STORED = (Path(__file__).parent / "format-1.json").read_bytes()


def values(content, path=()) -> dict:
    if not isinstance(content, dict | list):
        return {path: content}
    parts = content.items() if isinstance(content, dict) else enumerate(content)
    return {place: value for key, part in parts for place, value in values(part, (*path, key)).items()}


def test_a_result_of_format_1_opens_with_nothing_lost_or_changed():
    again = json.loads(Assessment.from_json(STORED).to_json())
    assert values(json.loads(STORED) | {"format": FORMAT}).items() <= values(again).items()


def test_a_result_of_format_1_gains_its_faults_and_offsets():
    result = Assessment.from_json(STORED)
    assert [word.text for word in result.words if word.reduction and word.reduction.fault] == ["can"]
    assert not any(each.fault for word in result.words for each in (word.liaison, word.stress) if each)
    assert [word.offset for word in result.words[:3]] == [(0, 2), (3, 6), (7, 11)]
    assert [word.offset and result.text[slice(*word.offset)] for word in result.words[-3:]] == ["the", "train", None]
    assert [word.text for word in result.words if word.ends_phrase] == ["train"]
    assert outcomes(result)["modals"] == [False]


def test_a_result_of_format_1_gains_its_syllables_and_ipa():
    [station] = [word for word in Assessment.from_json(STORED).words if word.text == "station"]
    assert [(each.ipa, each.stressed) for each in station.syllables] == [("steɪ", True), ("ʃən", False)]
    assert (station.syllables[0].start, station.syllables[1].end) == (station.start, station.end)
    with pytest.raises(InputError, match="'XX' is not a phone"):
        Assessment.from_json(STORED.replace(b'"SH"', b'"XX"'))


def test_each_kind_of_expected_form_that_was_missed_in_format_1_is_a_fault():
    stored = json.loads(STORED)
    stored["words"][7]["liaison"]["expected"] = True
    stored["words"][5]["stress"] |= {"verdict": "misplaced", "heard": 1}
    stored["spans"][0] |= {"expected": True, "verdict": "full"}
    result = Assessment.from_json(json.dumps(stored))
    assert (result.words[7].liaison.fault, result.words[5].stress.fault, result.spans[0].fault) == (True, True, True)


def test_a_batch_folder_of_format_1_gives_a_class_its_faults(tmp_path):
    (tmp_path / "a.json").write_bytes(STORED)
    worklist = SimpleNamespace(by_speaker=lambda: [("Ana", [(Entry("a", tmp_path / "a.wav", None), {"status": "ok"})])])
    summary = summarise_class(read_back(worklist, tmp_path))
    assert [(form.text, form.missed) for form in summary.misses] == [("can", 1)]
    assert (summary.students[0].reduced, summary.students[0].linked) == (Count(7, 8), Count(0, 0))


def test_a_result_of_today_keeps_a_missed_form_that_is_no_fault():
    british = result_of("I have been there.", weak={2: "full"}, phones={2: "B IY1 N"})
    assert Assessment.from_json(british.to_json()) == british


def test_a_result_of_format_1_can_be_shown_in_every_view():
    result, screen = Assessment.from_json(STORED), io.StringIO()
    show_assessment(result, Console(file=screen))
    for view in (screen.getvalue(), recording_page(result), to_csv(result), to_textgrid(result)):
        assert all(part in view for part in ("station", "6.8", "B1", "filler", "recognised"))


def test_fields_of_a_later_release_are_ignored():
    later = json.loads(STORED) | {"intonation": [1]}
    later["words"][0]["pitch"] = 120
    assert Assessment.from_json(json.dumps(later)) == Assessment.from_json(STORED)


@pytest.mark.parametrize(
    ("text", "cause"),
    [(json.dumps({"format": FORMAT + 1}), "upgrade"), (STORED[:500], "not a Legato result"), ("[]", "not a Legato")],
    ids=["newer", "cut off", "foreign"],
)
def test_what_cannot_be_read_is_refused_with_its_cause(text, cause):
    with pytest.raises(InputError, match=cause):
        Assessment.from_json(text)
