"""A word's phones to its syllables."""

from collections.abc import Sequence
from itertools import pairwise

from legato.phonetics.accents import Accent
from legato.phonetics.phones import is_vowel, unstressed

Phones = tuple[str, ...]

_SECOND_IN_ONSET = {"R": "P T K B D G F TH SH", "L": "P K B G F S", "W": "T K D G S", "Y": "P K B G F V M HH"}
_PAIRS = {(first, second) for second, firsts in _SECOND_IN_ONSET.items() for first in firsts.split()}
_CLUSTERS = _PAIRS | {("S", second) for second in "PTKMN"} | {("S", *pair) for pair in _PAIRS if pair[0] in "PTK"}


def syllables(phones: Sequence[str]) -> list[Phones]:
    """Each syllable takes as many consonants before its vowel as could begin an English word."""
    vowels = [index for index, phone in enumerate(phones) if is_vowel(phone)]
    starts = [after - _onset_length(tuple(phones[before + 1 : after])) for before, after in pairwise(vowels)]
    return [tuple(phones[start:end]) for start, end in pairwise([0, *starts, len(phones)])]


def spoken_syllables(phones: Sequence[str], accent: Accent) -> list[Phones]:
    """A British `ER` has no r in it, so before a vowel the r is a consonant of its own."""
    said: list[str] = []
    for phone, following in pairwise([*phones, ""]):
        said += [phone, "R"] if accent == "gb" and unstressed(phone) == "ER" and is_vowel(following) else [phone]
    return syllables(said)


def stress_of(syllable: Phones) -> str:
    return next((phone[-1] for phone in syllable if is_vowel(phone)), "0")


def _onset_length(consonants: Phones) -> int:
    if not consonants or consonants[-1] == "NG":
        return 0
    return next((length for length in (3, 2) if len(consonants) >= length and consonants[-length:] in _CLUSTERS), 1)
