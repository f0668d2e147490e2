"""ARPAbet as a learner reads it: in IPA, and respelt in plain letters.

British forms are written as `legato.text.british` teaches them: an `R` with no vowel after it is silent, and shows
which vowel comes before it.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from legato.phonetics.accents import DEFAULT_ACCENT, FLAP, Accent
from legato.phonetics.phones import is_vowel, unstressed
from legato.phonetics.respelling import respell
from legato.phonetics.syllables import Phones, spoken_syllables, stress_of, syllables

__all__ = ["TIE", "Phones", "Sound", "ipa", "notate", "phone_symbols", "respell", "syllables", "tied"]

TIE = "‿"
"""Stands between two words that are linked, in IPA and in a respelling."""

_AMERICAN = {phone: phone.lower() for phone in "BDFKLMNPRSTVWZ"} | {
    "CH": "tʃ", "DH": "ð", "G": "ɡ", "HH": "h", "JH": "dʒ", "NG": "ŋ", "SH": "ʃ", "TH": "θ", "Y": "j", "ZH": "ʒ",
    "AA": "ɑ", "AE": "æ", "AH": "ʌ", "AO": "ɔ", "AW": "aʊ", "AY": "aɪ", "EH": "ɛ", "ER": "ɝ", "EY": "eɪ", "IH": "ɪ",
    "IY": "i", "OW": "oʊ", "OY": "ɔɪ", "UH": "ʊ", "UW": "u", "AH0": "ə", "ER0": "ɚ", FLAP: "ɾ",
}  # fmt: skip
_BRITISH = _AMERICAN | {
    "AA": "ɒ", "AO": "ɔː", "EH": "e", "ER": "ɜː", "IY": "iː", "OW": "əʊ", "UW": "uː", "ER0": "ə",
    "IY0": "i", "UW0": "u",
}  # fmt: skip
_BEFORE_SILENT_R = {"AA": "ɑː", "EH": "eə", "IH": "ɪə", "IY": "ɪə", "UH": "ʊə", "UW": "ʊə", "AY": "aɪə", "AW": "aʊə"}
_SYMBOLS: dict[Accent, dict[str, str]] = {"us": _AMERICAN, "gb": _BRITISH}
_STRESS_MARKS = {"1": "ˈ", "2": "ˌ"}


@dataclass(frozen=True)
class Sound:
    ipa: str
    respelling: str


def notate(phones: Sequence[str], accent: Accent = DEFAULT_ACCENT, *, lone_stress: bool = True) -> Sound:
    """One word. With `lone_stress`, its stress is shown even if it has one syllable.

    >>> notate(["K", "AE1", "N"]), notate(["F", "AA1", "R"], "gb")
    (Sound(ipa='ˈkæn', respelling='KAN'), Sound(ipa='ˈfɑː', respelling='FAH'))
    """
    capitals = lone_stress or sum(map(is_vowel, phones)) > 1
    return Sound(ipa(phones, accent, lone_stress=lone_stress), respell(phones, accent, capitals=capitals))


def tied(*sounds: Sound, between: str = TIE) -> Sound:
    """Words stay apart, since letters run together are hard to read, and may spell something rude."""
    return Sound(between.join(sound.ipa for sound in sounds), between.join(sound.respelling for sound in sounds))


def ipa(phones: Sequence[str], accent: Accent = DEFAULT_ACCENT, *, lone_stress: bool = False) -> str:
    """A word of one syllable gets a stress mark only with `lone_stress`.

    >>> ipa("AH0 G R IY1".split()), ipa("JH AH1 JH".split()), ipa("HH IH1 R R OW0".split(), "gb")
    ('əˈɡri', 'dʒʌdʒ', 'ˈhɪərəʊ')
    """
    parts = spoken_syllables(phones, accent)
    marks = _STRESS_MARKS if lone_stress or len(parts) > 1 else {}
    return "".join(
        marks.get(stress_of(part), "") + "".join(_symbols(part, accent, ends_word=number == len(parts)))
        for number, part in enumerate(parts, 1)
    )


def phone_symbols(phones: Sequence[str], accent: Accent, long_a: bool) -> list[str]:
    """One for each phone of a word as it was said. `long_a` says that its `AA` is the British one of *palm*."""
    return [_BEFORE_SILENT_R["AA"] if long_a and unstressed(p) == "AA" else _symbol(p, accent) for p in phones]


def _symbols(syllable: Phones, accent: Accent, ends_word: bool) -> list[str]:
    symbols = [_symbol(phone, accent) for phone in syllable]
    vowel = next((place for place, phone in enumerate(syllable) if is_vowel(phone)), None)
    if accent == "gb" and vowel is not None:
        quality, coda = unstressed(syllable[vowel]), syllable[vowel + 1 :]
        if coda[:1] == ("R",):
            symbols[vowel : vowel + 2] = [_BEFORE_SILENT_R.get(quality, symbols[vowel])]
        elif quality == "AA" and vowel and ends_word and not coda:
            symbols[vowel] = _BEFORE_SILENT_R["AA"]
    return symbols


def _symbol(phone: str, accent: Accent) -> str:
    return _SYMBOLS[accent].get(phone) or _SYMBOLS[accent][unstressed(phone)]
