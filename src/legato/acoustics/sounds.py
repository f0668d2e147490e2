"""The classes that the acoustic model tells apart.

A *sound* is a phone without its stress, but for the three weak vowels, which are classes of their own. Silence and a
glottal onset are sounds too. Each sound has three *states*: its first, middle and last third.
"""

from functools import cache

import numpy as np

from legato.phonetics.phones import AFFRICATES, APPROXIMANTS, CONSONANTS, FRICATIVES, NASALS, STOPS, VOWELS, WEAK_VOWELS
from legato.phonetics.phones import unstressed as without_stress
from legato.phonetics.substitutions import COMMON_SUBSTITUTES, SUBSTITUTES

SOUNDS = ("silence", "glottal", *sorted(WEAK_VOWELS), *sorted(VOWELS), *sorted(CONSONANTS))
SILENCE, GLOTTAL = 0, 1
ANY_SPEECH = len(SOUNDS)
"""Not a class of the model: the search uses it for speech that the prompt does not hold."""
STATES_PER_PHONE = 3
STATES = STATES_PER_PHONE * len(SOUNDS)


@cache
def sound_of(phone: str) -> int:
    """
    >>> SOUNDS[sound_of("AH0")], SOUNDS[sound_of("AH1")], SOUNDS[sound_of("IY0")]
    ('AH0', 'AH', 'IY')
    """
    return SOUNDS.index(phone if phone in WEAK_VOWELS else without_stress(phone))


def _members(phones: frozenset[str]) -> np.ndarray:
    return np.array([sound in phones for sound in SOUNDS])


IS_WEAK_VOWEL = _members(WEAK_VOWELS)
IS_VOWEL = _members(VOWELS | WEAK_VOWELS)
IS_CONSONANT = _members(CONSONANTS)
MANNERS = np.array([IS_VOWEL, *map(_members, (STOPS | AFFRICATES, FRICATIVES | AFFRICATES, NASALS, APPROXIMANTS))])
"""Broad classes by sounds. An accent seldom moves a phone out of its broad class."""


def _table(substitutes: dict[str, tuple[str, ...]]) -> np.ndarray:
    return np.array([_members(frozenset(substitutes.get(sound, ()))) for sound in SOUNDS])


IS_SUBSTITUTE, IS_COMMON_SUBSTITUTE = _table(SUBSTITUTES), _table(COMMON_SUBSTITUTES)
"""Target sounds by the sounds that learners say for them."""
