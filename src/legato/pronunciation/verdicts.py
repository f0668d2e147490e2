"""From each phone's rival, and the speaker's other phones, to a verdict."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from legato.assessment import TOP_SCORE, Habit, Phone, Word
from legato.pronunciation.description import PronunciationDescription
from legato.pronunciation.habits import habits_among, pool_tokens, tokens_in

NAMED_FROM = 0.4
"""The rival's share of all the rivals' weight, from which it is named as what was heard."""
CEILINGS = (TOP_SCORE, 7.0, 4.5)
"""On a phone's score: at each of the verdicts' two thresholds, and for a certain mistake.

The grader learnt from lenient experts, and alone would give most wrong sounds over 9. A lower ceiling would
part the scores from those experts' marks.
"""
ANOTHER_WORD_ODDS = 6.0
"""Another word was said in a word's place if half of its phones, and two at least, have a rival with these odds."""
DISTURBED_PHONES = 2
"""So many on each side of such a word may have been given its sounds."""


def judge_phones(
    words: Sequence[Word], description: PronunciationDescription
) -> tuple[tuple[Word, ...], tuple[Habit, ...]]:
    """The words with a verdict on every phone, and the speaker's habits."""
    tokens = list(tokens_in(words))
    pooled = pool_tokens(tokens)
    mistaken = dict(zip((token.place for token in tokens), pooled.mistaken.tolist(), strict=True))
    for place in _beside_another_word(words):
        if mistaken.get(place, 0) > description.right_below:
            del mistaken[place]
    judged = []
    for index, word in enumerate(words):
        phones = tuple(_judged(p, mistaken.get((index, row)), description) for row, p in enumerate(word.phones))
        judged.append(replace(word, phones=phones, score=_word_score(word.score, phones)))
    return tuple(map(_with_link_heard, judged, [*judged[1:], None])), habits_among(tokens, pooled)


def _beside_another_word(words: Sequence[Word]) -> Iterator[tuple[int, int]]:
    for index, word in enumerate(words):
        gross = sum(phone.rival is not None and phone.rival.odds >= ANOTHER_WORD_ODDS for phone in word.phones)
        if gross >= 2 and 2 * gross >= len(word.phones):
            if index:
                yield from ((index - 1, len(words[index - 1].phones) - 1 - row) for row in range(DISTURBED_PHONES))
            yield from ((index + 1, row) for row in range(DISTURBED_PHONES))


def _word_score(score: float | None, phones: Sequence[Phone]) -> float | None:
    """A word lies at least halfway down to its worst sure mistake."""
    worst = min((phone.score for phone in phones if phone.is_mistaken and phone.score is not None), default=None)
    return score if score is None or worst is None else min(score, round((TOP_SCORE + worst) / 2, 2))


def _with_link_heard(word: Word, following: Word | None) -> Word:
    """Words that touch because a phone between them is missing have not been linked."""
    meeting = (*word.phones[-1:], *(following.phones[:1] if following else ()))
    if word.liaison and word.liaison.verdict == "linked" and any(phone.verdict == "missing" for phone in meeting):
        return replace(word, liaison=replace(word.liaison, verdict="unsure"))
    return word


def _judged(phone: Phone, mistaken: float | None, description: PronunciationDescription) -> Phone:
    if mistaken is None or (rival := phone.rival) is None:
        return replace(phone, verdict="unsure")
    if mistaken <= description.right_below:
        return replace(phone, verdict="right")
    ceiling = np.interp(mistaken, (description.right_below, description.wrong_above, 1), CEILINGS)
    score = None if phone.score is None else min(phone.score, round(float(ceiling), 2))
    if mistaken < description.wrong_above:
        return replace(phone, score=score, verdict="unsure")
    if rival.phone is None:
        return replace(phone, score=score, verdict="missing")
    return replace(phone, score=score, verdict="wrong", heard=rival.phone if rival.share >= NAMED_FROM else None)
