"""Forms across words, such as *gonna*: where a prompt allows them, and what it means when it types one."""

from collections.abc import Callable, Sequence
from itertools import product
from typing import NamedTuple

from legato.phonetics.phones import unstressed
from legato.text import word_classes as classes
from legato.text.lexicon import Phones
from legato.text.phrases import Spot
from legato.text.pronunciation import pronounce
from legato.text.words import Blend, Form, PromptWord, Reading, Token

_PLACES_OR_VERBS = classes.word_set("work practice practise")


def _before_verb(spot: Spot) -> bool:
    """For a pair that ends in "to"."""
    after = spot.past_adverbs(2)
    if spot[0] == "going" and after in _PLACES_OR_VERBS:
        return spot[3] in ("on", "out", "hard")
    return after in classes.VERBS


def _before_verb_or_gap(spot: Spot) -> bool:
    """After "have to" and "ought to", any content word is a verb."""
    return not spot[2] or _before_verb(spot) or classes.is_content_word(spot[2])


def _is_wish(spot: Spot) -> bool:
    """Not "who do you want to win?", where "who" is understood between the two words."""
    return _before_verb_or_gap(spot) and not spot.preceding(4) & {"who", "whom"}


def _is_habit(spot: Spot) -> bool:
    """Not "a knife is used to cut"."""
    is_passive = spot[-1] in classes.BE or (classes.is_mid_adverb(spot[-1]) and spot[-2] in classes.BE)
    return not _before_verb(spot) if is_passive else bool(spot.preceding(2) & classes.SUBJECTS)


def _is_hedge(spot: Spot) -> bool:
    """Not "that is kind of you"."""
    return bool(spot[2]) and spot[2] not in classes.OBJECTS


def _is_perfect(spot: Spot) -> bool:
    return classes.is_participle(spot.past_adverbs(2))


def _has_sequel(spot: Spot) -> bool:
    return bool(spot[2])


def _always(_: Spot) -> bool:
    return True


class _Pattern(NamedTuple):
    name: str
    forms: str
    """Alternatives parted by `|`, each with a `/` between the phones of the two words."""
    fits: Callable[[Spot], bool]


# "Sorta", "outta" and "lotta" are not here: they are no more than the weak form of "of".
_PATTERNS = {
    "going to": _Pattern("gonna", "G AH1 N/AH0|G AA1 N/AH0|G AO1 N/AH0|G AH0 N/AH0", _before_verb),
    "want to": _Pattern("wanna", "W AA1 N/AH0|W AH1 N/AH0|W AO1 N/AH0", _is_wish),
    "got to": _Pattern("gotta", "G AA1 T/AH0|G AA1 D/AH0", _before_verb),
    "ought to": _Pattern("oughta", "AO1 T/AH0|AA1 T/AH0|AO1 D/AH0", _before_verb_or_gap),
    "have to": _Pattern("hafta", "HH AE1 F/T AH0", _before_verb_or_gap),
    "has to": _Pattern("hasta", "HH AE1 S/T AH0", _before_verb_or_gap),
    "used to": _Pattern("useta", "Y UW1 S/T AH0", _is_habit),
    "supposed to": _Pattern("supposta", "S AH0 P OW1 S/T AH0|S P OW1 S/T AH0", _before_verb_or_gap),
    "trying to": _Pattern("tryna", "T R AY1 N/AH0|T R AY1 AH0 N/AH0", _before_verb),
    "kind of": _Pattern("kinda", "K AY1 N/AH0", _is_hedge),
    "let me": _Pattern("lemme", "L EH1/M IY0", _has_sequel),
    "give me": _Pattern("gimme", "G IH1/M IY0", _has_sequel),
    "don't know": _Pattern("dunno", "D AH0/N OW1|D OW0/N OW1", _always),
    "got you": _Pattern("gotcha", "G AA1/CH AH0|G AA1/CH UW0", _always),
    "get you": _Pattern("getcha", "G EH1/CH AH0|G EH1/CH UW0", _always),
    "bet you": _Pattern("betcha", "B EH1/CH AH0|B EH1/CH UW0", _always),
    "what you": _Pattern("whatcha", "W AH1/CH AH0|W AH1/CH UW0", _has_sequel),
    "don't you": _Pattern("dontcha", "D OW1 N/CH AH0|D OW1 N/CH UW0", _always),
    "won't you": _Pattern("wontcha", "W OW1 N/CH AH0|W OW1 N/CH UW0", _always),
    "can't you": _Pattern("cantcha", "K AE1 N/CH AH0|K AE1 N/CH UW0|K AA1 N/CH UW0", _always),
    "did you": _Pattern("didja", "D IH1/JH AH0|D IH1/JH UW0", _always),
    "would you": _Pattern("wouldja", "W UH1/JH AH0|W UH1/JH UW0", _always),
    "could you": _Pattern("couldja", "K UH1/JH AH0|K UH1/JH UW0", _always),
    "should have": _Pattern("shoulda", "SH UH1 D/AH0", _is_perfect),
    "would have": _Pattern("woulda", "W UH1 D/AH0", _is_perfect),
    "could have": _Pattern("coulda", "K UH1 D/AH0", _is_perfect),
    "must have": _Pattern("musta", "M AH1 S T/AH0", _is_perfect),
    "might have": _Pattern("mighta", "M AY1 T/AH0", _is_perfect),
}
_TYPED = {pattern.name: (words, pattern.forms) for words, pattern in _PATTERNS.items()} | {
    "kinda": ("kind of", "K AY1 N D AH0|K AY1 N AH0"),
    "sorta": ("sort of", "S AO1 R T AH0|S AO1 T AH0"),
    "outta": ("out of", "AW1 T AH0"),
    "lotta": ("lot of", "L AA1 T AH0"),
    "lotsa": ("lots of", "L AA1 T S AH0"),
    "whaddya": ("what do you", "W AH1 D AH0 Y AH0"),
    "c'mon": ("come on", "K AH0 M AA1 N"),
}


def find_blends(words: Sequence[PromptWord], spots: Sequence[Spot]) -> tuple[Blend, ...]:
    """Blends inside phrases, in order. Of two that overlap, one that fits is kept, and otherwise the earlier."""
    blends: list[Blend] = []
    for first, spot in enumerate(spots):
        pair = words[first : first + 2]
        pattern = _PATTERNS.get(f"{spot[0]} {spot[1]}")
        if not pattern or not (forms := _distinct_forms(pattern, pair)):
            continue
        fits = pattern.fits(spot) and not any(word.stressed for word in pair)
        if blends and blends[-1].last == first:
            if blends[-1].fits or not fits:
                continue
            blends.pop()
        blends.append(Blend(pattern.name, first, first + 1, forms, fits))
    return tuple(blends)


def typed_blend(spelling: str) -> tuple[Reading, ...]:
    """For a word such as "gonna", the blend and then the full words; nothing for any other word."""
    if spelling not in _TYPED:
        return ()
    words, forms = _TYPED[spelling]
    weak = tuple(Form(tuple(form.replace("/", " ").split()), weak=True) for form in forms.split("|"))
    return (Token(spelling, weak),), tuple(map(pronounce, words.split()))


def _distinct_forms(pattern: _Pattern, pair: Sequence[PromptWord]) -> tuple[tuple[Phones, ...], ...]:
    """The forms that the words could not make by themselves. No ear could tell the others from the plain words."""
    own = {_heard([form.phones for form in forms]) for forms in product(*(word.readings[0][0].forms for word in pair))}
    forms = (tuple(tuple(part.split()) for part in form.split("/")) for form in pattern.forms.split("|"))
    return tuple(form for form in forms if _heard(form) not in own)


def _heard(parts: Sequence[Phones]) -> Phones:
    return tuple(phone if phone == "AH0" else unstressed(phone) for part in parts for phone in part)
