"""The figures of `legato evaluate`, from results whose errors are planted."""

from dataclasses import replace

import pytest
from textgrids import tier

from legato.assessment import Assessment, Liaison, Phone, Reduction, Span, Word
from legato.corpus.raters.tiers import read_sheets
from legato.evaluation.boundaries import MISSED, compare, match_phones
from legato.evaluation.natives import corrections
from legato.evaluation.verdicts import outcomes_of, score_outcomes
from legato.textgrid import Interval, Tier


def result(text, *words, status="ok"):
    return Assessment(status=status, duration=1, text=text, words=words)


def test_each_edge_counts_and_a_skipped_word_misses_twice():
    go = Word("Go", "said", 0.01, 0.23, phones=(Phone("G", 0.01, 0.1), Phone("OW1", 0.1, 0.23)))
    assessment = result("Go on", Word(None, "added", 0, 0.01), go, Word("on", "skipped", None, None))
    found = compare(assessment, [tier("go on", "words", step=0.2), tier("G OW1 AA1 N")])
    assert (found.word_errors, found.phone_errors) == ([10, 30, MISSED, MISSED], [10, 0, 0, 30])
    assert (found.skipped, found.reference_phones) == (["on"], 4)


def test_a_recording_that_did_not_align_misses_every_word():
    found = compare(result("Go on", status="off_script"), [tier("go on", "words")])
    assert found.word_errors == [MISSED] * 4
    assert "no tier of phones" in found.fault


def test_phones_match_across_a_changed_vowel_a_flap_and_a_dropped_consonant():
    ours = [Phone(phone, 0, 0) for phone in ("HH", "AE1", "D", "IH0", "N", "D")]
    pairs = [(one.phone, other.label) for one, other in match_phones(ours, tier("EH1 T AH0 N").intervals)]
    assert pairs == [("AE1", "EH1"), ("D", "T"), ("IH0", "AH0"), ("N", "N")]


def test_every_label_is_scored_or_counted():
    judged = {"to": (0.9, "reduced"), "me": None, "at": (0.6, "unsure"), "a": (0.1, "full"), "the": (0.8, "reduced")}
    words = [
        Word(text, "said", n / 10, (n + 1) / 10, reduction=found and Reduction(True, *found))
        for n, (text, found) in enumerate(judged.items())
    ]
    marks = Tier("reduction", (*tier("1 0 1 0 0").intervals, Interval(0.8, 0.9, "1")))
    outcomes = outcomes_of(result(" ".join(judged), *words), read_sheets([marks], "reduction"), "reduction", "anna")
    figures = score_outcomes(outcomes)
    assert figures.no_verdict == {"on a word that is not judged": {"me": 1}, "not on one word": {"(no word)": 1}}
    found = figures.overall
    assert (found.items, found.accuracy.value, found.auc.value, found.sure.value) == (4, 0.75, 0.75, 0.75)
    assert found.sure_accuracy.value == pytest.approx(2 / 3, abs=1e-4)
    assert found.brier.value == pytest.approx((0.01 + 0.16 + 0.01 + 0.64) / 4)
    assert figures.accuracy_of_all.value == 0.5


def test_a_mark_across_words_is_scored_against_their_blend():
    words = [
        Word(text, "said" if text else "added", n, n + 1) for n, text in enumerate([None, "I", "want", "to", "go"])
    ]
    assessment = replace(result("I want to go", *words), spans=(Span("wanna", 2, 3, True, 0.9, "reduced"),))
    sheets = read_sheets([Tier("reduction", (Interval(2, 4, "1"),))], "reduction")
    figures = score_outcomes(outcomes_of(assessment, sheets, "reduction", "anna"))
    assert (figures.no_verdict, figures.by_kind["across words"].accuracy.value) == ({}, 1)


def test_labels_with_no_verdict_at_all_leave_the_figures_empty():
    sheets = read_sheets([tier("1", "reduction")], "reduction")
    figures = score_outcomes(outcomes_of(result("to", status="no_speech"), sheets, "reduction", "anna"))
    assert (figures.overall.items, figures.overall.weighted_f1.value, figures.accuracy_of_all.value) == (0, None, 0)


def test_only_expected_forms_count_as_corrected():
    judgements = [
        *(Reduction(True, 0.5, verdict) for verdict in ("full", "reduced", "unsure")),
        Liaison("glide", True, 0.5, "separate"),
        Reduction(False, 0.5, "full"),
    ]
    found = corrections([("anna", judgement) for judgement in judgements])
    shares = found.expected, found.corrected, found.unsure, found.unsure_of_all
    assert [share.value for share in shares] == [0.8, 0.5, 0.25, 0.2]
