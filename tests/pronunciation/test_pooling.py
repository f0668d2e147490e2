import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import legato
from legato.acoustics.sounds import sound_of
from legato.assessment import Assessment, Habit, Liaison, Phone, Reduction, Rival, Word
from legato.pronunciation.description import PronunciationDescription
from legato.pronunciation.pooling import pool
from legato.pronunciation.priors import (
    ACCENTS,
    COMMON,
    HABIT_RATES,
    HABIT_STRENGTHS,
    KINDS,
    SLIP_RATES,
    STRENGTH_WEIGHTS,
)
from legato.pronunciation.verdicts import judge_phones

PAIRS = [(sound_of(a), sound_of(b)) for a, b in map(str.split, ("IH1 IY1", "IH1 EH1", "Z S", "V B", "K M"))]
TOKENS = st.lists(st.tuples(st.sampled_from(PAIRS), st.floats(-12, 12)), min_size=1, max_size=30)


def pooled(tokens):
    pairs = np.array([pair for pair, _ in tokens])
    return pool(pairs[:, 0], pairs[:, 1], np.array([odds for _, odds in tokens]))


def word(phone, rival, odds, share=0.9, **fields):
    return Word("x", "said", 0, 1, 9.8, (Phone(phone, 0, 1, 9.9, rival=Rival(rival, odds, share)),), **fields)


def judged(*words):
    return judge_phones(words, PronunciationDescription())


@given(TOKENS)
def test_the_order_of_the_tokens_changes_nothing_and_all_are_probabilities(tokens):
    forwards, backwards = pooled(tokens), pooled(tokens[::-1])
    assert forwards.mistaken == pytest.approx(backwards.mistaken[::-1])
    assert all(((values >= 0) & (values <= 1 + 1e-9)).all() for values in forwards)


@given(TOKENS, st.floats(0.1, 5))
def test_a_token_that_sounds_more_mistaken_is_likelier_to_be(tokens, more):
    (pair, odds), *rest = tokens
    assert pooled([(pair, odds + more), *rest]).mistaken[0] >= pooled(tokens).mistaken[0] - 1e-9


@given(st.sampled_from([pair for pair in PAIRS if KINDS[pair] == COMMON]), st.floats(-8, 8))
def test_one_token_alone_follows_bayes_rule(pair, odds):
    habit, slip = HABIT_RATES[:, KINDS[pair]], SLIP_RATES[:, KINDS[pair]]
    prior = ACCENTS @ ((1 - habit) * slip + habit * (HABIT_STRENGTHS @ STRENGTH_WEIGHTS))
    assert pooled([(pair, odds)]).mistaken[0] == pytest.approx(1 / (1 + (1 - prior) / prior / np.exp(odds)))


def test_weak_evidence_is_unsure_alone_and_a_habit_where_it_recurs():
    [alone], none = judged(word("IH1", "IY", 2.0))
    assert (alone.phones[0].verdict, none) == ("unsure", ())
    words, habits = judged(*[word("IH1", "IY", 2.0)] * 5, word("IH1", "IY", -7.0))
    assert [(w.phones[0].verdict, w.phones[0].heard) for w in words] == [("wrong", "IY")] * 5 + [("right", None)]
    assert habits == (Habit("IH", "IY", 5, 6),)


def test_the_same_evidence_is_no_mistake_among_many_clear_tokens():
    words, habits = judged(word("IH1", "IY", 2.0), *[word("IH1", "IY", -6.0)] * 10)
    assert (words[0].phones[0].verdict, habits) == ("right", ())


def test_a_sure_mistake_scores_low_and_is_named_only_if_one_rival_stands_out():
    named, unnamed = judged(word("TH", "S", 12.0), word("K", "M", 12.0, share=0.2))[0]
    assert (named.phones[0].heard, unnamed.phones[0].verdict, unnamed.phones[0].heard) == ("S", "wrong", None)
    assert named.phones[0].score < 5
    assert named.score < 7.5


def test_no_link_is_credited_across_a_missing_phone():
    link = Liaison("unreleased-stop", True, 0.95, "linked")
    played, _ = judged(word("D", None, 12.0, liaison=link), word("W", "V", -9.0))[0]
    assert (played.phones[0].verdict, played.liaison.verdict) == ("missing", "unsure")


def test_a_habit_shows_over_recordings_that_each_hold_too_little():
    results = [Assessment(status="ok", duration=1, text="x", words=judged(word("V", "B", 2.0))[0])] * 6
    stored = [Assessment.from_json(result.to_json()) for result in results]
    assert legato.find_habits(stored[:1]) == ()
    assert legato.find_habits(stored) == (Habit("V", "B", 6, 6),)


def test_full_vowels_in_weak_syllables_and_weak_forms_are_one_habit():
    full_to = word("UW1", "UH", -8.0, reduction=Reduction(True, 0.03, "full"))
    words, habits = judged(word("AH0", "AA", 3.0), word("AH0", "AA", 3.0), word("AH0", "OW", 3.0), full_to)
    assert habits == (Habit("AH0", "AA", 4, 4),)
    assert words[-1].phones[0].verdict == "right"
