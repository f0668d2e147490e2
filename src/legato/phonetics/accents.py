"""The two standards that Legato teaches: General American, and standard southern British.

The accent sets what is taught. Either standard is accepted from the speaker, whichever is taught.
"""

from collections.abc import Sequence
from typing import Literal

from legato.errors import InputError
from legato.phonetics.phones import is_vowel

Accent = Literal["us", "gb"]

ACCENTS: dict[Accent, str] = {"us": "American", "gb": "British"}
DEFAULT_ACCENT: Accent = "us"
FLAP = "DX"
"""ARPAbet's symbol for the American t of *water*. It is taught and written, but never aligned."""


def checked_accent(name: str) -> Accent:
    """
    >>> checked_accent("GB")
    'gb'
    """
    for accent in ACCENTS:
        if accent == str(name).strip().lower():
            return accent
    raise InputError(f"accent must be 'us' or 'gb', not {name!r}")


def with_flaps(phones: Sequence[str], accent: Accent, following: str = "") -> tuple[str, ...]:
    """A word with each t that Americans say as a quick d. `following` is the next word's first phone, if it is linked.

    >>> with_flaps(["W", "AO1", "T", "ER0"], "us"), with_flaps(["G", "EH1", "T"], "us", "AW1")
    (('W', 'AO1', 'DX', 'ER0'), ('G', 'EH1', 'DX'))
    """
    return tuple(
        FLAP if accent == "us" and _is_flapped(phones, place, following) else phone
        for place, phone in enumerate(phones)
    )


def _is_flapped(phones: Sequence[str], place: int, following: str) -> bool:
    before, after = phones[place - 1] if place else "", tuple(phones[place + 1 : place + 3])
    if phones[place] != "T" or not (is_vowel(before) or before == "R"):
        return False
    if not after:
        return is_vowel(following)
    # The t of "button" is a catch in the throat. CMUdict gives the last vowel of "photo" and "city" a stress by chance.
    is_weak = after[0].endswith("0") or (after in (("OW2",), ("IY2",)) and before.endswith("1"))
    return is_weak and after != ("AH0", "N")
