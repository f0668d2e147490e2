"""The substitutions that recur in a speaker's words."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from math import log
from typing import NamedTuple

import numpy as np

from legato.acoustics.sounds import IS_VOWEL, sound_of
from legato.assessment import Assessment, Habit, Rival, Word
from legato.phonetics.phones import is_vowel, unstressed
from legato.pronunciation.pooling import Pooled, pool
from legato.pronunciation.priors import DROPPED

SCHWA = "AH0"
HABIT_FROM = 0.6
"""The probability from which a habit is reported."""
FEWEST_TOKENS = 2
"""So many must each be likelier mistaken than not."""

_WEAK_BY_STRESS_ALONE = ("IH", "ER", "IY")
"""A small word with one of these, such as *he* or a British *been*, has no schwa to miss."""
_ANY_FULL_VOWEL = sound_of("AA")
"""Which vowel a learner puts for schwa follows the spelling, so all of them are pooled as this one."""


class PhoneToken(NamedTuple):
    target: str
    """As a habit names it."""
    rival: Rival
    place: tuple[int, int] | None
    """The word, and the phone in it. None for a weak form with its own full vowel, whose verdict is its reduction's."""


def find_habits(results: Iterable[Assessment]) -> tuple[Habit, ...]:
    """One speaker's habits over several recordings, the surest first.

    Results that were stored before phones had verdicts add nothing.
    """
    tokens = [token for result in results for token in tokens_in(result.words)]
    return habits_among(tokens, pool_tokens(tokens))


def tokens_in(words: Sequence[Word]) -> Iterator[PhoneToken]:
    for index, word in enumerate(words):
        for row, phone in enumerate(word.phones):
            if phone.rival is not None:
                yield PhoneToken(SCHWA if phone.phone == SCHWA else unstressed(phone.phone), phone.rival, (index, row))
        vowel = next((phone.phone for phone in word.phones if is_vowel(phone.phone) and phone.rival), SCHWA)
        if (
            word.reduction
            and word.reduction.expected
            and vowel != SCHWA
            and unstressed(vowel) not in _WEAK_BY_STRESS_ALONE
        ):
            weak = min(max(word.reduction.probability, 0.01), 0.99)
            yield PhoneToken(SCHWA, Rival(unstressed(vowel), log((1 - weak) / weak), 1.0), None)


def pool_tokens(tokens: Sequence[PhoneToken]) -> Pooled:
    pairs = np.array([_pair(token) for token in tokens], np.intp).reshape(-1, 2)
    return pool(pairs[:, 0], pairs[:, 1], np.array([token.rival.odds for token in tokens]))


def habits_among(tokens: Sequence[PhoneToken], pooled: Pooled) -> tuple[Habit, ...]:
    mistakes = defaultdict[tuple[str, int], list[int]](list)
    for row in ((pooled.habitual >= HABIT_FROM) & (pooled.mistaken >= 0.5)).nonzero()[0].tolist():
        mistakes[tokens[row].target, _pair(tokens[row])[1]].append(row)
    if not mistakes:
        return ()
    totals, ranked = Counter(token.target for token in tokens), []
    for (target, _), rows in mistakes.items():
        if len(rows) >= FEWEST_TOKENS:
            [(heard, _)] = Counter(tokens[row].rival.phone for row in rows).most_common(1)
            surety = round(float(pooled.habitual[rows[0]]), 2), len(rows) / totals[target]
            ranked.append((surety, Habit(target, heard, len(rows), totals[target])))
    return tuple(habit for _, habit in sorted(ranked, key=lambda item: item[0], reverse=True))


def _pair(token: PhoneToken) -> tuple[int, int]:
    rival = DROPPED if token.rival.phone is None else sound_of(token.rival.phone)
    is_full = token.target == SCHWA and rival != DROPPED and IS_VOWEL[rival]
    return sound_of(token.target), _ANY_FULL_VOWEL if is_full else rival
