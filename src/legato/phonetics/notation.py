"""ARPAbet as a learner reads it: General American IPA, and a respelling in plain letters.

A respelling parts syllables with hyphens. Schwa is always `uh`, and a stressed syllable may be set in capitals.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from legato.phonetics.phones import is_vowel, unstressed

Phones = tuple[str, ...]

_IPA = {phone: phone.lower() for phone in "BDFKLMNPRSTVWZ"} | {
    "CH": "tʃ", "DH": "ð", "G": "ɡ", "HH": "h", "JH": "dʒ", "NG": "ŋ", "SH": "ʃ", "TH": "θ", "Y": "j", "ZH": "ʒ",
    "AA": "ɑ", "AE": "æ", "AH": "ʌ", "AO": "ɔ", "AW": "aʊ", "AY": "aɪ", "EH": "ɛ", "ER": "ɝ", "EY": "eɪ", "IH": "ɪ",
    "IY": "i", "OW": "oʊ", "OY": "ɔɪ", "UH": "ʊ", "UW": "u", "AH0": "ə", "ER0": "ɚ",
}  # fmt: skip
_LETTERS = {phone: phone.lower() for phone in [*"BDFGKLMNPRSTVWYZ", "CH", "NG", "SH", "TH", "ZH"]} | {
    "DH": "th", "HH": "h", "JH": "j",
    "AA": "o", "AE": "a", "AH": "u", "AO": "aw", "AW": "ow", "AY": "y", "EH": "e", "ER": "ur", "EY": "ay", "IH": "i",
    "IY": "ee", "OW": "oh", "OY": "oy", "UH": "uu", "UW": "oo", "AH0": "uh", "ER0": "er",
}  # fmt: skip
_LETTERS_ENDING_SYLLABLE = {"AA": "ah", "AH": "uh", "EH": "eh"}
_LETTERS_BEFORE_R = {"AA": "a", "AO": "o", "EH": "ai", "IH": "ee", "UH": "oo"}
_STRESS_MARKS = {"1": "ˈ", "2": "ˌ"}

_SECOND_IN_ONSET = {"R": "P T K B D G F TH SH", "L": "P K B G F S", "W": "T K D G S", "Y": "P K B G F V M HH"}
_PAIRS = {(first, second) for second, firsts in _SECOND_IN_ONSET.items() for first in firsts.split()}
_CLUSTERS = _PAIRS | {("S", second) for second in "PTKMN"} | {("S", *pair) for pair in _PAIRS if pair[0] in "PTK"}


@dataclass(frozen=True)
class Sound:
    ipa: str
    respelling: str


def notate(phones: Sequence[str]) -> Sound:
    """One word, with its stress shown even if it has one syllable.

    >>> notate(["K", "AE1", "N"]), notate(["K", "AH0", "N"])
    (Sound(ipa='ˈkæn', respelling='KAN'), Sound(ipa='kən', respelling='kuhn'))
    """
    return Sound(ipa(phones, lone_stress=True), respell(phones, capitals=True))


def ipa(phones: Sequence[str], *, lone_stress: bool = False) -> str:
    """A word of one syllable gets a stress mark only with `lone_stress`.

    >>> ipa("AH0 G R IY1".split()), ipa("JH AH1 JH".split())
    ('əˈɡri', 'dʒʌdʒ')
    """
    parts = syllables(phones)
    marks = _STRESS_MARKS if lone_stress or len(parts) > 1 else {}
    return "".join(marks.get(_stress(part), "") + "".join(_look_up(_IPA, phone) for phone in part) for part in parts)


def respell(phones: Sequence[str], *, capitals: bool = False) -> str:
    """
    >>> respell("B AH0 N AE1 N AH0".split(), capitals=True)
    'buh-NA-nuh'
    """
    spelt = ((_spell(part), _stress(part)) for part in syllables(phones))
    return "-".join(letters.upper() if capitals and stress == "1" else letters for letters, stress in spelt)


def syllables(phones: Sequence[str]) -> list[Phones]:
    """Each syllable takes as many consonants before its vowel as could begin an English word."""
    vowels = [index for index, phone in enumerate(phones) if is_vowel(phone)]
    starts = [after - _onset_length(tuple(phones[before + 1 : after])) for before, after in pairwise(vowels)]
    return [tuple(phones[start:end]) for start, end in pairwise([0, *starts, len(phones)])]


def _onset_length(consonants: Phones) -> int:
    if not consonants or consonants[-1] == "NG":
        return 0
    return next((length for length in (3, 2) if len(consonants) >= length and consonants[-length:] in _CLUSTERS), 1)


def _stress(syllable: Phones) -> str:
    return next((phone[-1] for phone in syllable if is_vowel(phone)), "0")


def _look_up(table: dict[str, str], phone: str) -> str:
    return table.get(phone) or table[unstressed(phone)]


def _spell(syllable: Phones) -> str:
    padded = ["", *syllable, ""]
    return "".join(map(_letters, padded, syllable, padded[2:]))


def _letters(before: str, phone: str, after: str) -> str:
    quality = unstressed(phone)
    if quality == "AY":
        return "eye" if not before else "igh" if after or before == "Y" else "y"
    if phone == "S" and is_vowel(before) and not after:
        return "ss"  # "Us" and "is" would otherwise look as if they ended alike.
    if phone == "G" and unstressed(after) in ("IH", "IY", "EH"):
        return "gh"
    in_place = _LETTERS_BEFORE_R if after == "R" else {} if after else _LETTERS_ENDING_SYLLABLE
    return in_place.get(quality) or _look_up(_LETTERS, phone)
