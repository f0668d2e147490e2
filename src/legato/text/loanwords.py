"""Words whose accents matter: *rosé* is not *rose*, which is all that the dictionary knows."""

import re
import unicodedata
from dataclasses import replace

from legato.text.characters import fold
from legato.text.inflections import attach
from legato.text.lexicon import Phones
from legato.text.pronunciation import known_forms, pronounce
from legato.text.word_classes import word_set
from legato.text.words import Form, Token

_TABLE = {
    "açaí": "AA2 S AA0 IY1|AA2 S AY0 IY1",
    "blasé": "B L AA0 Z EY1|B L AA1 Z EY2",
    "brûlée": "B R UW0 L EY1|B R UW1 L EY2",
    "consommé": "K AA2 N S AH0 M EY1|K AH0 N S AA1 M EY2",
    "crème": "K R EH1 M|K R IY1 M",
    "crêpe": "K R EY1 P|K R EH1 P",
    "curé": "K Y UH0 R EY1|K Y UH1 R EY2",
    "déjà": "D EY2 ZH AA1|D EY1 ZH AA2",
    "exposé": "EH2 K S P OW0 Z EY1|EH0 K S P OW1 Z EY2",
    "fiancé": "F IY2 AA0 N S EY1|F IY0 AA1 N S EY2",
    "fiancée": "F IY2 AA0 N S EY1|F IY0 AA1 N S EY2",
    "flambé": "F L AA0 M B EY1|F L AA1 M B EY2",
    "frappé": "F R AE0 P EY1|F R AE1 P EY2",
    "glacé": "G L AE0 S EY1|G L AE1 S EY2",
    "lamé": "L AA0 M EY1|L AE0 M EY1|L AA1 M EY2",
    "mañana": "M AA0 N Y AA1 N AH0|M AH0 N Y AA1 N AH0",
    "maté": "M AA1 T EY2|M AE1 T EY2",
    "mâché": "M AH0 SH EY1|M AE1 SH EY2",
    "née": "N EY1",
    "outré": "UW0 T R EY1|UW1 T R EY2",
    "pâté": "P AA0 T EY1|P AE0 T EY1|P AE1 T EY2",
    "piñata": "P IY0 N Y AA1 T AH0|P IH0 N Y AA1 T AH0",
    "résumé": "R EH1 Z AH0 M EY2|R EH2 Z AH0 M EY1|R EY1 Z AH0 M EY2|R EH1 Z Y UW0 M EY2",
    "rosé": "R OW0 Z EY1|R OW1 Z EY2",
    "saké": "S AA1 K IY0|S AA1 K EY2|S AE1 K EY2",
    "señor": "S EY0 N Y AO1 R|S EH0 N Y AO1 R",
    "touché": "T UW0 SH EY1|T UW1 SH EY2",
    "über": "UW1 B ER0|Y UW1 B ER0|UW1 B AH0",
    "voilà": "V W AA0 L AA1|W AA0 L AA1",
}
_OTHER_WORDS = frozenset({"cure", "expose", "lame", "mate", "resume", "rose", "sake"})
"""Without its accents, each of these is a commoner word. Any other is the loanword still."""
_RESPELLINGS = dict(
    pair.split("=") for pair in word_set("cée=say cé=say gé=zhay ée=ay é=ay ñ=ny ç=s š=sh č=ch ž=zh ł=w ü=oo")
)
_RESPELT = re.compile("|".join(sorted(_RESPELLINGS, key=len, reverse=True)))
_ENGLISH_ACCENTS = frozenset("àâæçèéêëîïôöœû")
"""English may leave these out with no change of word: *naïve*, *rôle*, *élite*."""


def _bare(spelling: str) -> str:
    return fold(spelling).plain


_FORMS = {_bare(word): tuple(tuple(form.split()) for form in forms.split("|")) for word, forms in _TABLE.items()}


def with_accents(token: Token, typed: str) -> Token:
    """`token` is what the dictionary makes of one part of `typed` without its accents."""
    written = token.spelling if typed.isascii() else _as_written(token.spelling, typed)
    stem, ending = _split_ending(token.spelling)
    listed = tuple(attach(form, ending) if ending else form for form in _FORMS.get(stem, ()))
    if written.isascii():
        is_other_word = stem in _OTHER_WORDS or token.spelling in ("need", "touched", "touches")
        return _with(token, listed) if listed and not is_other_word else token
    if listed:
        return Token(token.spelling, tuple(map(Form, listed)))
    if written.endswith("èd") and (stems := known_forms(token.spelling)):  # "Belovèd."
        return Token(token.spelling, tuple(Form((*_less_ed(form), "IH0", "D")) for form in stems[:1]))
    if re.search(r"ée?(?:'?s|e?d)?$", written):
        fitting = tuple(form for form in token.forms if re.search(r"EY\d( [ZD])?$", " ".join(form.phones)))
        return replace(token, forms=fitting) if fitting else _guessed(token.spelling, written, ())
    accents = {letter for letter in unicodedata.normalize("NFKC", written) if not letter.isascii()}
    if accents <= _ENGLISH_ACCENTS and not token.predicted:
        return token
    return _guessed(token.spelling, written, token.forms)


def _as_written(spelling: str, typed: str) -> str:
    parts = re.findall(r"[^\W\d_]+(?:'s)?", unicodedata.normalize("NFC", typed.lower().replace("’", "'")))
    return next((part for part in parts if _bare(part) == spelling), spelling)


def _split_ending(spelling: str) -> tuple[str, str]:
    for ending, letters in (("'s", "'s"), ("s", "s"), ("ed", "ed"), ("ed", "d")):
        if spelling.endswith(letters) and spelling.removesuffix(letters) in _FORMS:
            return spelling.removesuffix(letters), ending
    return spelling, ""


def _with(token: Token, listed: tuple[Phones, ...]) -> Token:
    own = () if token.predicted else tuple(form for form in token.forms if form.phones not in listed)
    return Token(token.spelling, (*map(Form, listed), *own))


def _less_ed(phones: Phones) -> Phones:
    return phones[:-2] if phones[-2:] in (("IH0", "D"), ("AH0", "D")) else phones[:-1]


def _guessed(spelling: str, written: str, others: tuple[Form, ...]) -> Token:
    """A guess from an English respelling. As for any predicted form, no correction rests on it."""
    respelt = _bare(_RESPELT.sub(lambda match: _RESPELLINGS[match[0]], written)) or spelling
    return Token(spelling, tuple(dict.fromkeys((*pronounce(respelt).forms, *others))), predicted=True)
