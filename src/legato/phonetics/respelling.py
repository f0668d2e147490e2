"""ARPAbet in plain letters, which can be read aloud by the habits of English spelling.

Hyphens part syllables, schwa is always `uh`, and a stressed syllable may be set in capitals. Nothing rude is printed.
"""

import re
from collections.abc import Sequence

from legato.phonetics.accents import DEFAULT_ACCENT, FLAP, Accent
from legato.phonetics.phones import is_vowel, unstressed
from legato.phonetics.syllables import Phones, spoken_syllables, stress_of

_CONSONANTS = {phone: phone.lower() for phone in [*"BDFGKLMNPRSTVWYZ", "CH", "NG", "SH", "TH", "ZH"]} | {
    "DH": "th", "HH": "h", "JH": "j", FLAP: "d",
}  # fmt: skip
_VOWELS = {
    "AA": "o", "AE": "a", "AH": "u", "AO": "aw", "AW": "ow", "AY": "y", "EH": "e", "ER": "ur", "EY": "ay", "IH": "i",
    "IY": "ee", "OW": "oh", "OY": "oy", "UH": "uu", "UW": "oo", "AH0": "uh", "ER0": "er",
}  # fmt: skip
_ENDING_SYLLABLE = {"AA": "ah", "AH": "uh", "EH": "eh", "IH": "ih", "AY": "igh"}
_WITH_R = {"AA": "ar", "AO": "or", "EH": "air", "IH": "eer", "UH": "oor", "AY": "ire", "AE": "arr"}
_WITH_SILENT_R = _WITH_R | {"AA": "ah", "AO": "aw"}
_LONG_I_RHYMES = {"t": "ight", "s": "ice"} | {coda: f"i{coda}e" for coda in "bdfklmnpvz"}
_CHECKED = frozenset({"AE", "AH", "EH", "IH", "UH"})
"""A reader knows these vowels by the consonant after them: *fin-ish*, where *fi-nish* could begin like *fine*."""

_RUDE = re.compile(
    r"shit|fuk|kunt|piss|bich|slut|twat|wangk|jiz|nig-?(?:er|uh|ur)\b|\b(?:ass|tit|kok|dik|prik|fag|nig|kum|spik|wop|wog"
    r"|jap|kike|dike|koon|gook|chingk|krap|turd|fart|porn|hor|dam|nob|vag|kawk|terd|wang|dong|nad|tard|klan|puss|shiz)[sz]?\b"
)
"""Rude words and slurs, as they would be respelt."""


def respell(phones: Sequence[str], accent: Accent = DEFAULT_ACCENT, *, capitals: bool = False) -> str:
    """
    >>> respell("B AH0 N AE1 N AH0".split(), capitals=True), respell("T AY1 M".split()), respell("AE1 S EH2 T".split())
    ('buh-NAN-uh', 'time', 'a-set')
    """
    parts = _closed(spoken_syllables(phones, accent), accent)
    spelt = [_spell(part, accent, is_alone=len(parts) == 1) for part in parts]
    spelt = [_made_polite(letters) if _RUDE.search(letters) else letters for letters in spelt]
    return "-".join(
        letters.upper() if capitals and stress_of(part) == "1" else letters
        for letters, part in zip(spelt, parts, strict=True)
    )


def sounds_rude(phones: Sequence[str], accent: Accent) -> bool:
    """As *sheet* and *beach* do with a short vowel."""
    return _RUDE.search("".join(_spell(part, accent) for part in spoken_syllables(phones, accent))) is not None


def _closed(parts: list[Phones], accent: Accent) -> list[Phones]:
    checked = _CHECKED | {"AA"} if accent == "gb" else _CHECKED
    for place in range(len(parts) - 1):
        own, following = parts[place : place + 2]
        takes_consonant = unstressed(own[-1]) in checked and own[-1][-1] != "0" and stress_of(following) != "1"
        if takes_consonant and not is_vowel(following[0]) and following[0] not in ("HH", "W", "Y", "R"):
            closed = (*own, following[0])
            if not _RUDE.search(_spell(closed, accent)):
                parts[place : place + 2] = closed, following[1:]
    return parts


def _spell(syllable: Phones, accent: Accent, *, is_alone: bool = False) -> str:
    place = next((place for place, phone in enumerate(syllable) if is_vowel(phone)), None)
    if place is None:
        return _consonants(syllable)
    onset, vowel, coda = _consonants(syllable[:place]), syllable[place], syllable[place + 1 :]
    quality = unstressed(vowel)
    letters = "uh" if vowel == "ER0" and accent == "gb" else _VOWELS.get(vowel) or _VOWELS[quality]
    if coda[:1] == ("R",) and quality in _WITH_R:
        return onset + (_WITH_SILENT_R if accent == "gb" else _WITH_R)[quality] + _consonants(coda[1:])
    if quality == "AY":
        return onset + _long_i(onset, _consonants(coda), is_alone)
    if not coda:
        is_lot = quality == "AA" and accent == "gb" and not (is_alone and onset)
        return onset + (letters if is_lot else _ENDING_SYLLABLE.get(quality, letters))
    # "Us" and "is" would otherwise look as if they ended alike.
    return onset + letters + ("ss" if coda == ("S",) else _consonants(coda))


def _long_i(onset: str, coda: str, is_alone: bool) -> str:
    if not onset:
        return "ice" if coda == "s" else "eye" + coda
    if not coda:
        return "y" if is_alone and not onset.endswith("y") else "igh"
    if coda[1:] in ("s", "z") and coda[0] in _LONG_I_RHYMES:
        return _LONG_I_RHYMES[coda[0]] + coda[1:]
    return _LONG_I_RHYMES.get(coda, "y" + coda)


def _consonants(phones: Phones) -> str:
    return "".join(_CONSONANTS[phone] for phone in phones)


def _made_polite(letters: str) -> str:
    """Another spelling of the same vowel."""
    for old, new in (
        ("ike", "ighk"),
        ("oo", "ew"),
        ("ur", "ir"),
        ("er", "ir"),
        ("aw", "au"),
        ("ar", "ahr"),
        ("or", "awr"),
        ("o", "ah"),
    ):
        if old in letters:
            return letters.replace(old, new, 1)
    return re.sub("[iu]", r"\g<0>h", letters.replace("a", "aa"), count=1).replace("ss", "s")
