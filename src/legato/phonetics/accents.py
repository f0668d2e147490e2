"""The two standards that Legato teaches: General American, and standard southern British.

The accent sets what is taught. Either standard is accepted from the speaker, whichever is taught.
"""

from typing import Literal

from legato.errors import InputError

Accent = Literal["us", "gb"]

ACCENTS: dict[Accent, str] = {"us": "American", "gb": "British"}
DEFAULT_ACCENT: Accent = "us"


def checked_accent(name: str) -> Accent:
    """
    >>> checked_accent("GB")
    'gb'
    """
    for accent in ACCENTS:
        if accent == str(name).strip().lower():
            return accent
    raise InputError(f"accent must be 'us' or 'gb', not {name!r}")
