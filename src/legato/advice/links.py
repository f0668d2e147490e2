"""Pairs of words that were said apart where a fluent speaker links them."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import product

from legato.advice.forms import heard_form, taught_form, weak_forms
from legato.advice.passage import Passage
from legato.advice.ranking import Correction, priority
from legato.assessment import Advice, LiaisonKind, Sound
from legato.connected.sites import MERGED_WITH_Y, liaison_kind
from legato.phonetics.notation import Phones, ipa, respell
from legato.phonetics.phones import STOPS, is_vowel, unstressed

IMPORTANCE: dict[LiaisonKind, float] = {
    "consonant-vowel": 1.0,
    "linking-r": 0.9,
    "glide": 0.8,
    "same-consonant": 0.8,
    "unreleased-stop": 0.6,
    "coalescence": 0.5,
}
"""A break before a vowel makes speech sound chopped, where a released stop only makes it sound careful."""

GLIDES = dict.fromkeys(("IY", "EY", "AY", "OY"), "Y") | dict.fromkeys(("UW", "OW", "AW"), "W")
"""A vowel that does not end high in the mouth has no glide."""
TIE, NO_RELEASE = "‿", "\N{COMBINING LEFT ANGLE ABOVE}"


@dataclass(frozen=True)
class _Pair:
    first: str
    second: str
    """The two words, quoted."""
    left: Phones
    right: Phones


_Instruction = tuple[str, Sound]


def link_corrections(passage: Passage) -> Iterator[Correction]:
    for index in passage.said:
        word, liaison = passage.typed[index], passage.words[index].liaison
        if not (liaison and liaison.fault):
            continue
        instruction, say = _instruction(passage, index, liaison.kind)
        yield Correction(
            Advice("link", index, f"{instruction}: {say.respelling}.", _heard(passage, index, liaison.kind), say),
            liaison.kind if liaison.kind != "glide" else f"glide {GLIDES.get(unstressed(word.citation[-1]))}",
            range(index, index + 2),
            priority(1 - liaison.probability, liaison.native_rate, IMPORTANCE[liaison.kind]),
            passage.quote(index, index + 1),
        )


def _instruction(passage: Passage, index: int, kind: LiaisonKind) -> _Instruction:
    """With the best forms of the two words that still have the sounds which link."""
    quotes = passage.quote(index), passage.quote(index + 1)
    lefts, rights = _forms_to_teach(passage, index), _forms_to_teach(passage, index + 1)
    word = passage.typed[index]
    heard = heard_form(passage.words[index], word)
    drops_stop = word.has_weak_form and word.citation[-1] in STOPS and heard[-1] not in STOPS
    # The d of "and" was rightly dropped, and must not be taught back.
    if drops_stop and kind in ("unreleased-stop", "same-consonant"):
        return _join_without_break(_Pair(*quotes, heard, rights[0]))
    for left, right in product(lefts, rights):
        if liaison_kind(left[-1], right[0]) == kind:
            return _INSTRUCTIONS[kind](_Pair(*quotes, left, right))
    return _join_without_break(_Pair(*quotes, lefts[0], rights[0]))


def _forms_to_teach(passage: Passage, index: int) -> list[Phones]:
    said, word = passage.words[index], passage.typed[index]
    best = taught_form(said, word, passage.before(index), passage.after(index))
    is_weak = said.reduction and (said.reduction.expected or said.reduction.verdict == "reduced")
    return [best, *(weak_forms(word) if is_weak else []), word.citation]


def _heard(passage: Passage, index: int, kind: LiaisonKind) -> Sound:
    left, right = (heard_form(passage.words[at], passage.typed[at]) for at in (index, index + 1))
    if kind == "coalescence" and not set(MERGED_WITH_Y.values()).isdisjoint((left[-1], right[0])):
        # The aligner took the merged consonant, and the detector has overruled it.
        left, right = passage.typed[index].citation, passage.typed[index + 1].citation
    return Sound(f"{ipa(left)} | {ipa(right)}", f"{respell(left)} | {respell(right)}")


def _tied(pair: _Pair) -> str:
    return ipa(pair.left) + TIE + ipa(pair.right)


def _hyphenated(left: Phones, right: Phones) -> str:
    return "-".join(respell(part) for part in (left, right) if part)


def _resyllabify(pair: _Pair) -> _Instruction:
    # No English syllable opens with ng, and a learner who saw it there would add a g.
    cut = len(pair.left) - (pair.left[-1] != "NG")
    letters = _hyphenated(pair.left[:cut], pair.left[cut:] + pair.right)
    return f"Run {pair.first} into {pair.second}", Sound(_tied(pair), letters)


def _link_r(pair: _Pair) -> _Instruction:
    say = Sound(_tied(pair), _hyphenated(pair.left, ("R", *pair.right)))
    return f"Carry the r of {pair.first} into {pair.second}", say


def _join_without_break(pair: _Pair) -> _Instruction:
    say = Sound(_tied(pair), _hyphenated(pair.left, pair.right))
    return f"Keep your voice going from {pair.first} into {pair.second}, with no break", say


def _add_glide(pair: _Pair) -> _Instruction:
    if (glide := GLIDES.get(unstressed(pair.left[-1]))) is None:
        return _join_without_break(pair)
    right = (glide, *pair.right)
    say = Sound(ipa(pair.left) + TIE + ipa(right), _hyphenated(pair.left, right))
    return f"Join {pair.first} to {pair.second} with a light {respell([glide])}", say


def _unreleased(pair: _Pair) -> Sound:
    """The last consonant of the first word in brackets, since it is not said by itself."""
    letters = respell(pair.left)
    last = "ss" if letters.endswith("ss") else respell(pair.left[-1:])
    mark = NO_RELEASE if pair.left[-1] in STOPS else ""
    return Sound(
        ipa(pair.left) + mark + TIE + ipa(pair.right), f"{letters.removesuffix(last)}({last})-{respell(pair.right)}"
    )


def _geminate(pair: _Pair) -> _Instruction:
    sound = respell(pair.left[-1:])
    return f"Say the {sound} sound only once from {pair.first} to {pair.second}, and hold it a little", _unreleased(
        pair
    )


def _leave_unreleased(pair: _Pair) -> _Instruction:
    sound = respell(pair.left[-1:])
    return (
        f"Start the last {sound} sound of {pair.first}, but go straight to {pair.second} without a puff",
        _unreleased(pair),
    )


def _coalesce(pair: _Pair) -> _Instruction:
    merged = MERGED_WITH_Y[pair.left[-1]]
    left, right = pair.left[:-1], (merged, *pair.right[1:])
    letters = _hyphenated(left, right) if any(map(is_vowel, left)) else respell(left + right)
    instruction = f"Let {pair.first} and {pair.second} meet in one {respell([merged])} sound"
    return instruction, Sound(ipa(left) + TIE + ipa(right), letters)


_INSTRUCTIONS: dict[LiaisonKind, Callable[[_Pair], _Instruction]] = {
    "consonant-vowel": _resyllabify,
    "linking-r": _link_r,
    "glide": _add_glide,
    "same-consonant": _geminate,
    "unreleased-stop": _leave_unreleased,
    "coalescence": _coalesce,
}
