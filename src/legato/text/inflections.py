"""The pronunciation of an inflected or derived word, from that of its stem."""

from collections.abc import Callable, Iterator

from legato.text.lexicon import Phones

Lookup = Callable[[str], tuple[Phones, ...]]

CLITICS = ("'s", "'d", "'ll", "'ve", "'re", "'m", "'st", "n't")
MIN_STEM_LETTERS = 3
"""Nearly any two letters are in the dictionary, as a name or an abbreviation."""

_SIBILANTS = frozenset({"S", "Z", "SH", "ZH", "CH", "JH"})
_VOICELESS = frozenset({"P", "T", "K", "F", "TH", "S", "SH", "CH"})
_FIXED_ENDINGS = {
    "'re": "ER0",
    "'st": "S T",
    "n't": "AH0 N T",
    "ing": "IH0 NG",
    "ness": "N AH0 S",
    "less": "L AH0 S",
    "ment": "M AH0 N T",
    "ful": "F AH0 L",
    "est": "AH0 S T",
    "eth": "AH0 TH",
    "ish": "IH0 SH",
    "er": "ER0",
    "ly": "L IY0",
}
_SUFFIXES = ("ing", "ness", "less", "ment", "ful", "est", "eth", "ish", "er", "ly", "ed", "s", "es")
_PREFIXES = {"under": "AH2 N D ER0", "over": "OW2 V ER0", "non": "N AA2 N", "un": "AH0 N"}


def derive(spelling: str, lookup: Lookup) -> tuple[Phones, ...]:
    """Forms built on the first stem that `lookup` knows; none if it knows none."""
    for suffix in _SUFFIXES:
        for stem in _stems(spelling, suffix):
            if len(stem) >= MIN_STEM_LETTERS and (forms := lookup(stem)):
                return tuple(attach(form, suffix) for form in forms)
    for prefix, phones in _PREFIXES.items():
        stem = spelling.removeprefix(prefix)
        if stem != spelling and len(stem) > MIN_STEM_LETTERS and (forms := lookup(stem)):
            return tuple((*phones.split(), *form) for form in forms)
    return ()


def attach(stem: Phones, ending: str) -> Phones:
    """The stem with a suffix or one of `CLITICS`, in the shape that its last phone calls for.

    >>> attach(("K", "AE1", "T"), "'s")
    ('K', 'AE1', 'T', 'S')
    """
    last = stem[-1]
    match ending:
        case "s" | "es" | "'s":
            phones = "IH0 Z" if last in _SIBILANTS else "S" if last in _VOICELESS else "Z"
        case "ed" | "'d":
            phones = "IH0 D" if last in ("T", "D") else "T" if last in _VOICELESS else "D"
        case "'ll" | "'ve" | "'m":
            consonant = ending[1].upper()
            phones = consonant if last[-1].isdigit() else f"AH0 {consonant}"
        case "ly" if last == "L":
            phones = "IY0"
        case "ly" if last == "IY0":
            return (*stem[:-1], "AH0", "L", "IY0")
        case _:
            phones = _FIXED_ENDINGS[ending]
    return (*stem, *phones.split())


def _stems(spelling: str, suffix: str) -> Iterator[str]:
    base = spelling.removesuffix(suffix)
    if base == spelling or len(base) < 2 or (suffix == "s" and base.endswith("s")):
        return
    if base.endswith("i") and suffix != "s":
        yield base[:-1] + "y"
    if suffix == "es":
        if base.endswith(("s", "x", "z", "ch", "sh", "o")):
            yield base
    elif suffix[0] not in "ei":
        yield base
    elif base[-1] == base[-2]:
        yield from (base, base[:-1]) if base[-1] in "lsfz" else (base[:-1], base)
    elif base[-2] in "aeiouy" or base[-1] in "cglsuvz":
        yield from (base + "e", base)  # "Hoping" is from "hope": "hop" would have doubled its p.
    else:
        yield from (base, base + "e")
