"""The phones of General American, in ARPAbet.

A vowel carries its stress as CMUdict writes it: 0 none, 1 primary, 2 secondary. `AH0` is schwa.
"""

from functools import lru_cache
from typing import Literal

Seconds = float

ROUNDING_GAP: Seconds = 0.001
"""A gap between two segments that is shorter than this comes from rounded times, and is no pause."""

Kind = Literal["vowel", "consonant", "pause", "unknown"]
"""`unknown` is speech whose phones are not known, such as MFA's `spn`: it ends an interval, and is not a pause."""

VOWELS = frozenset({"AA", "AE", "AH", "AO", "AW", "AY", "EH", "ER", "EY", "IH", "IY", "OW", "OY", "UH", "UW"})
STOPS = frozenset({"P", "T", "K", "B", "D", "G"})
AFFRICATES = frozenset({"CH", "JH"})
FRICATIVES = frozenset({"F", "TH", "S", "SH", "HH", "V", "DH", "Z", "ZH"})
NASALS = frozenset({"M", "N", "NG"})
APPROXIMANTS = frozenset({"L", "R", "W", "Y"})
CONSONANTS = STOPS | AFFRICATES | FRICATIVES | NASALS | APPROXIMANTS
WEAK_VOWELS = frozenset({"AH0", "IH0", "ER0"})


@lru_cache
def unstressed(phone: str) -> str:
    """The phone without its stress digit.

    >>> unstressed("AH0"), unstressed("T")
    ('AH', 'T')
    """
    return phone.rstrip("012")


@lru_cache
def is_vowel(phone: str) -> bool:
    return unstressed(phone) in VOWELS
