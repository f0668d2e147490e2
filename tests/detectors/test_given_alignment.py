from itertools import pairwise

import pytest
from planted import planted
from textgrids import tier, write_textgrid

from legato import Assessor
from legato.acoustics.sounds import ANY_SPEECH, GLOTTAL, SILENCE
from legato.alignment.given import match_words, read_alignment, spellings_of
from legato.corpus.layouts import read_corpus
from legato.errors import InputError
from legato.rhythm.intervals import timeline
from legato.rhythm.labelled import read_segments
from legato.text import read_prompt
from legato.textgrid import Interval, Tier, find_tier, read_textgrid


@pytest.mark.parametrize(
    ("text", "labels", "expected"),
    [
        ("Don’t stop, Anna!", "sil DON'T stop sp anna", {0: (1, 2), 1: (2, 3), 2: (4, 5)}),
        ("Pay £800 now", "pay eight hundred pounds now", {0: (0, 1), 1: (1, 4), 2: (4, 5)}),
        ("I am 21 now", "i am uh twenty one now", {0: (0, 1), 1: (1, 2), 2: (3, 5), 3: (5, 6)}),
        ("a well-known café", "a well known cafe", {0: (0, 1), 1: (1, 3), 2: (3, 4)}),
        ("see Zorblax run", "see <unk> run", {0: (0, 1), 1: (1, 2), 2: (2, 3)}),
        ("see the dog run", "see dog run", {0: (0, 1), 2: (1, 2), 3: (2, 3)}),
        ("see dogs run", "see cats run", {0: (0, 1), 2: (2, 3)}),
        ("a long silence", "sil a long silence sil", {0: (1, 2), 1: (2, 3), 2: (3, 4)}),
    ],
)
def test_typed_words_find_their_stretch_of_a_word_tier(text, labels, expected):
    found = match_words(spellings_of(read_prompt(text)), tier(labels, "words", step=1))
    assert {index: (interval.start, interval.end) for index, interval in found.items()} == expected


def aligned(tmp_path, text, words, phones, frames=100, scores=None):
    word_tier = Tier("words", tuple(Interval(start / 10, end / 10, label) for start, end, label in words))
    path = write_textgrid(tmp_path / "given.TextGrid", word_tier, tier(phones))
    return read_alignment(path, read_prompt(text), frames, planted([("_", frames)]) if scores is None else scores)


def test_phones_go_to_their_words_and_leave_no_gap(tmp_path):
    found = aligned(tmp_path, "Go on", [(1, 3, "go"), (4, 6, "on")], "sil G OW1 sp AA1 N")
    assert [(s.start, s.end, s.phone) for s in found.phones(1)] == [(40, 50, "AA1"), (50, 60, "N")]
    assert all(one.end == other.start for one, other in pairwise(found.segments))
    assert [(s.start, s.end) for s in found.segments if s.sound == SILENCE] == [(0, 10), (30, 40), (60, 100)]


def test_a_glottal_stop_is_an_onset_before_a_vowel_and_a_t_at_the_end(tmp_path):
    found = aligned(tmp_path, "Go out", [(0, 2, "go"), (3, 5, "out")], "g ow q aw q h#")
    assert [(found.segments[i].sound == GLOTTAL, found.segments[i].phone) for i in found.places[1]] == [
        (True, ""),
        (False, "AW1"),
        (False, "T"),
    ]


@pytest.mark.parametrize(
    "phones", ["g ow q aa n", "ɡ ˈoʊ ˈʔ ɑ n", "g oU ? A n", "G_B OW1_E Q_B AA1_I N_E", "g ow epi aa n"]
)
def test_no_sound_of_any_label_set_becomes_a_pause(tmp_path, phones):
    found = aligned(tmp_path, "Go on", [(0, 2, "go"), (2, 5, "on")], phones, frames=50)
    assert SILENCE not in [segment.sound for segment in found.segments]


def test_a_glottal_stop_for_a_t_stays_in_its_word_before_a_vowel(tmp_path):
    found = aligned(tmp_path, "That is", [(0, 3, "that"), (3, 5, "is")], "dh ae q ih z")
    assert [(s.end, s.phone) for s in found.phones(0)] == [(10, "DH"), (20, "AE1"), (30, "T")]


def test_a_word_that_the_aligner_did_not_know_gets_our_phones_between_its_boundaries(tmp_path):
    scores = planted([("G", 10), ("OW1", 10), ("S", 4), ("UW1", 6), ("AA1", 10), ("N", 10)])
    words = [(0, 2, "go"), (2, 3, "<unk>"), (3, 5, "on")]
    found = aligned(tmp_path, "Go Sue on", words, "G OW1 spn AA1 N", 50, scores)
    assert [(s.start, s.end, s.phone) for s in found.phones(1)] == [(20, 24, "S"), (24, 30, "UW1")]
    assert all(segment.phone for segment in found.segments)


@pytest.mark.parametrize(("step", "edges"), [(0.12, [6, 12, 18, 24]), (0.02, [1, 2, 3, 4])])
def test_a_tier_of_words_alone_is_enough_however_short_they_are(tmp_path, step, edges):
    path = write_textgrid(tmp_path / "given.TextGrid", tier("go Sue", "words", step=step))
    found = read_alignment(path, read_prompt("Go Sue"), 24, planted("G OW1 S UW1"))
    assert [s.end for word in (0, 1) for s in found.phones(word)] == edges


def test_unknown_and_added_speech_is_not_taken_for_a_pause(tmp_path):
    words = [(0, 2, "go"), (2, 3, "<unk>"), (3, 5, "um"), (5, 7, "on")]
    found = aligned(tmp_path, "Go on", words, "G OW1 spn AH1 M AA1 N")
    assert [(s.start, s.end) for s in found.segments if s.sound == ANY_SPEECH] == [(20, 50)]


@pytest.mark.parametrize(
    ("text", "phones", "frames", "cause"),
    [
        ("Something else entirely", "G OW1", 100, "not the prompt's"),
        ("Go", "c v", 100, "only c and v"),
        ("Go", "G OW1 OW1 OW1 OW1", 10, "past the end"),
        ("Go", "G XX7", 100, "XX7"),
    ],
)
def test_a_textgrid_that_cannot_be_used_is_named_with_the_cause(tmp_path, text, phones, frames, cause):
    with pytest.raises(InputError, match=rf"given\.TextGrid.*{cause}"):
        aligned(tmp_path, text, [(0, 2, "go")], phones, frames)


def test_phoneticians_boundaries_replace_ours(corpora):
    assessor, close = Assessor(threads=1), []
    for entry in read_corpus(corpora / "timit-sample")[::8]:
        theirs = [word for word in find_tier(read_textgrid(entry.path("labels")), "words").intervals if word.label]
        result = assessor.assess(entry.audio, entry.text, alignment=entry.path("labels"))
        ends = [word.end for word in result.words if word.status == "said"]
        close += [min(abs(end - word.end) for end in ends) <= 0.011 for word in theirs]
        assert {word.status for word in result.words} == {"said"}
        assert any(word.reduction or word.liaison for word in result.words)
    # A stop whose closure is in one word and whose release is in the next goes to one word only.
    assert sum(close) >= 0.9 * len(close)


def test_the_pauses_are_the_phoneticians_and_no_others(corpora):
    silence = planted([("_", 1000)])
    for entry in read_corpus(corpora / "timit-sample"):
        theirs = timeline(read_segments(find_tier(read_textgrid(entry.path("labels")), "phones")))
        found = read_alignment(entry.path("labels"), read_prompt(entry.text), 1000, silence)
        ours = [s.start / 100 for s in found.segments[1:-1] if s.sound == SILENCE]
        assert ours == pytest.approx([s.start for s in theirs if s.kind == "pause"], abs=0.011), entry.id
