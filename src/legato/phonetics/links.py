"""How the last sound of one word can join the first of the next."""

from typing import Literal

from legato.phonetics.phones import STOPS, is_vowel, unstressed

LiaisonKind = Literal["consonant-vowel", "glide", "linking-r", "same-consonant", "unreleased-stop", "coalescence"]

MERGED_WITH_Y = {"T": "CH", "D": "JH"}


def liaison_kind(ending: str, opening: str) -> LiaisonKind | None:
    """How a word that ends in one phone can link to a word that opens with another, if it can.

    >>> liaison_kind("K", "IH1"), liaison_kind("OW1", "AA1"), liaison_kind("G", "L"), liaison_kind("N", "B")
    ('consonant-vowel', 'glide', 'unreleased-stop', None)
    """
    if is_vowel(opening):
        return "linking-r" if unstressed(ending) in ("R", "ER") else "glide" if is_vowel(ending) else "consonant-vowel"
    if ending in MERGED_WITH_Y and opening == "Y":
        return "coalescence"
    if ending == opening and ending not in MERGED_WITH_Y.values():
        return "same-consonant"
    return "unreleased-stop" if ending in STOPS and opening not in ("HH", "Y") else None
