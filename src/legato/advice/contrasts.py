"""How each sound is made, and a minimal pair for each contrast, as `contrasts.toml` holds them."""

import tomllib
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import msgspec

from legato.phonetics.accents import Accent
from legato.phonetics.keywords import keyword
from legato.phonetics.substitutions import SUBSTITUTES

Pair = tuple[str, str]

PALM = "AR"
"""The British vowel of *palm* and *start*, which ARPAbet does not tell from that of *lot*."""
VOICELESS = {"B": "P", "D": "T", "G": "K", "V": "F", "DH": "TH", "Z": "S", "ZH": "SH", "JH": "CH"}
WITHOUT_A_VOWEL = {
    "before": "Start on the consonant itself, and hold it a little. Compare “state” with “estate”.",
    "inside": "Go straight from one consonant to the next, with no voice between. Compare “sport” with “support”.",
    "after": "Stop your voice on the last consonant, and keep your mouth still. Compare “soup” with “super”.",
}
"""By where in a word a vowel was added."""
CLOSURES = {
    **dict.fromkeys("PB", "Close your lips"),
    **dict.fromkeys("TD", "Put the tip of your tongue behind your top teeth"),
    **dict.fromkeys("KG", "Lift the back of your tongue"),
}
"""How each stop is begun."""
_SOFT_ENDING = "Make the vowel before it longer, and end softly, with your voice still on."
_FULL_AND_WEAK = "Compare “man” with the end of “woman”."


@dataclass(frozen=True)
class _Handbook:
    rows: list[str]
    last_rows: list[str]
    dropped: dict[str, Pair]
    sounds: dict[str, Pair]
    british: dict[str, Pair]
    changes: dict[str, str]


def sound_name(sound: str, accent: Accent) -> str:
    return _entry(sound, accent)[0]


def how_to_say(sound: str, heard: str | None, accent: Accent, *, ends_word: bool = False) -> str:
    """What the tongue, lips or voice do, for a learner who said `heard`.

    >>> how_to_say("TH", None, "us")
    'Put the tip of your tongue lightly between your teeth, and blow.'
    """
    if ends_word and heard and VOICELESS.get(sound) == heard:
        return _SOFT_ENDING
    return _handbook().changes.get(f"{sound} {heard}") or _entry(sound, accent)[1]


def minimal_pair(sound: str, other: str, *, ends_word: bool = False) -> Pair | None:
    """A word with each sound. English has none for some contrasts.

    >>> minimal_pair("L", "R"), minimal_pair("G", "K", ends_word=True)
    (('light', 'right'), ('bag', 'back'))
    """
    book = _handbook()
    for row in [*book.last_rows, *book.rows] if ends_word else [*book.rows, *book.last_rows]:
        words = dict(item.split(":") for item in row.split())
        if sound != other and sound in words and other in words:
            return words[sound], words[other]
    return None


def comparison(sound: str, heard: str | None, *, ends_word: bool = False) -> str:
    """Two words to practise with. Where no pair has the substitute, it is the one that learners use most."""
    if sound.endswith("0"):
        return _FULL_AND_WEAK
    rivals = [*filter(None, [heard]), *SUBSTITUTES["AA" if sound == PALM else sound]]
    pair = next(filter(None, (minimal_pair(sound, rival, ends_word=ends_word) for rival in rivals)), None)
    own, other = pair or (keyword("AA" if sound == PALM else sound), keyword(rivals[0]))
    return f"Compare “{own}” with “{other}”."


def comparison_with_none(sound: str) -> str:
    with_it, without = _handbook().dropped[sound]
    return f"Compare “{with_it}” with “{without}”."


def _entry(sound: str, accent: Accent) -> Pair:
    book = _handbook()
    return book.british[sound] if accent == "gb" and sound in book.british else book.sounds[sound]


@cache
def _handbook() -> _Handbook:
    return msgspec.convert(tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8")), _Handbook)
