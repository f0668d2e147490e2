"""ARPAbet to the symbols that the Piper voices were trained on.

Every voice's training text went through espeak's British rules. So the American ones say *cat* for `kˈat` and supply
the r of *car* for `kˈɑː`, and they garble American IPA, which they never saw.
"""

from collections.abc import Iterator, Sequence

from legato.errors import InputError
from legato.phonetics.accents import DEFAULT_ACCENT, FLAP, Accent
from legato.phonetics.phones import is_vowel, unstressed

Script = Sequence[Sequence[str]]
"""Words, each a sequence of ARPAbet phones, and between them any of `PUNCTUATION` as a string.

A vowel with no stress digit keeps its full quality and gets no stress: `K AE1 N` is a stressed *can*, `K AE N` a full
one said in passing, and `K AH0 N` the weak form.
"""

PUNCTUATION = frozenset(",;:.?!")

_CONSONANTS = {phone: phone.lower() for phone in "BDFKLMNPSTVWZ"} | {
    "CH": "tʃ", "DH": "ð", "G": "ɡ", "HH": "h", "JH": "dʒ", "NG": "ŋ", "R": "ɹ", "SH": "ʃ", "TH": "θ", "Y": "j",
    "ZH": "ʒ", FLAP: "d",
}  # fmt: skip
_VOWELS = {
    "AA": "ɒ", "AE": "a", "AH": "ʌ", "AO": "ɔː", "AW": "aʊ", "AY": "aɪ", "EH": "ɛ", "ER": "ɜː", "EY": "eɪ", "IH": "ɪ",
    "IY": "iː", "OW": "əʊ", "OY": "ɔɪ", "UH": "ʊ", "UW": "uː", "AH0": "ə", "ER0": "ə", "IY0": "i",
}  # fmt: skip
_WITH_R = {"AA": "ɑː", "AO": "ɔː", "EH": "eə", "IH": "iə", "IY": "iə", "UH": "ʊə", "AY": "aɪə", "AW": "aʊə"}
"""A vowel and the r that closes its syllable."""
_STRESS_MARKS = {"1": "ˈ", "2": "ˌ"}
_AFTER_CLOTH_VOWEL = frozenset({"NG", "F", "S", "G"})
"""Before these, American `AO` is British `ɒ`: *long*, *off*, *lost*, *dog*."""


def espeak_symbols(script: Script, accent: Accent = DEFAULT_ACCENT) -> str:
    """
    >>> espeak_symbols([["G", "OW1"], ["F", "AA1", "R"], ",", ["AE1", "N"], "."])
    'ɡˈəʊ fˈɑː, ˈan.'
    """
    parts = []
    for previous, item, following in zip([".", *script], script, [*script[1:], "."], strict=False):
        if isinstance(item, str):
            if item not in PUNCTUATION:
                raise InputError(f"{item!r} is not punctuation: give a word as a list of phones")
            parts.append(item)
        elif item:
            next_phone = following[0] if following else ""
            # At a space the voices often start a vowel with a glottal stop, which is what a learner must unlearn.
            is_linked = is_vowel(item[0]) and not isinstance(previous, str)
            parts.append(("" if is_linked else " ") + "".join(_word(item, next_phone, accent)))
    return "".join(parts).strip()


def _word(phones: Sequence[str], next_phone: str, accent: Accent) -> Iterator[str]:
    padded = ["", *phones, next_phone]
    for index, phone in enumerate(phones, start=1):
        before, after = padded[index - 1], padded[index + 1]
        if is_vowel(phone):
            yield _STRESS_MARKS.get(phone[-1], "") + _vowel(phone, phones[index:], accent, opens_word=index == 1)
            if unstressed(phone) == "ER" and is_vowel(after):
                yield "ɹ"
        elif phone not in _CONSONANTS:
            raise InputError(f"{phone!r} is not an ARPAbet phone")
        elif not (phone == "R" and unstressed(before) in _WITH_R and not is_vowel(after)):
            yield _CONSONANTS[phone]


def _vowel(phone: str, rest: Sequence[str], accent: Accent, opens_word: bool) -> str:
    quality, after = unstressed(phone), rest[0] if rest else ""
    closed_by_r = after == "R" and not (len(rest) > 1 and is_vowel(rest[1]))
    if closed_by_r and quality in _WITH_R:
        return _WITH_R[quality]
    if opens_word and not rest and phone == "ER0":
        return _VOWELS[quality]  # Alone, the short symbol of *her* comes out as the article.
    if phone == "AH0" and opens_word and (not rest or any(map(is_vowel, rest))):
        return "ɐ"
    if accent == "us" and quality == "AO" and after in _AFTER_CLOTH_VOWEL:
        return "ɒ"
    if quality == "AA" and not rest:
        return "ɑː"
    return _VOWELS.get(phone) or _VOWELS[quality]
