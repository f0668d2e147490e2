"""Pairs of words that were said apart where a fluent speaker links them."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from legato.advice.contrasts import CLOSURES
from legato.advice.forms import full_form, taught_form, written
from legato.advice.passage import Passage
from legato.advice.ranking import Correction, priority
from legato.assessment import Advice, LiaisonKind, Sound
from legato.phonetics.accents import FLAP, Accent, with_flaps
from legato.phonetics.links import MERGED_WITH_Y, liaison_kind
from legato.phonetics.notation import Phones, notate, respell, tied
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
NO_RELEASE = "\N{COMBINING LEFT ANGLE ABOVE}"


@dataclass(frozen=True)
class _Pair:
    left: Phones
    right: Phones
    accent: Accent

    def word(self, phones: Phones) -> Sound:
        return written(phones, self.accent, lone_stress=False)

    def through(self, link: str) -> Sound:
        return tied(self.word(self.left), self.word((link,)), self.word(self.right))


_Instruction = tuple[str, Sound]


def link_corrections(passage: Passage) -> Iterator[Correction]:
    for index in passage.said:
        word, liaison = passage.typed[index], passage.words[index].liaison
        if not (liaison and liaison.fault):
            continue
        pair = _Pair(taught_form(passage, index), taught_form(passage, index + 1), passage.accent)
        # The weak form may have lost the sound that links, as "and" loses its d. It must not be taught back.
        kind = liaison_kind(pair.left[-1], pair.right[0])
        how, say = (_INSTRUCTIONS[kind] if kind else _join_without_break)(pair)
        first, second = passage.quote(index), passage.quote(index + 1)
        finding = f"There was a break between {first} and {second}"
        if liaison.kind == "coalescence":
            finding = f"{first} and {second} were said apart"
        yield Correction(
            Advice("link", index, f"{finding}. {how}: {say.respelling}.", _heard(passage, index), say),
            f"glide {GLIDES.get(unstressed(word.citation[-1]))}" if kind == "glide" else kind or "no break",
            range(index, index + 2),
            priority(1 - liaison.probability, liaison.native_rate, IMPORTANCE[liaison.kind]),
            passage.quote(index, index + 1),
            silences=pair.left[-1] if kind in ("unreleased-stop", "same-consonant") else None,
        )


def _heard(passage: Passage, index: int) -> Sound:
    def form(at: int) -> Sound:
        reduction = passage.words[at].reduction
        is_weak = reduction and reduction.verdict != "full"
        return written((taught_form if is_weak else full_form)(passage, at), passage.accent, lone_stress=False)

    return tied(form(index), form(index + 1), between=" | ")


def _resyllabify(pair: _Pair) -> _Instruction:
    left = with_flaps(pair.left, pair.accent, pair.right[0])
    say = tied(notate(left, pair.accent, lone_stress=False), pair.word(pair.right))
    if left[-1] == "NG":  # No English syllable opens with it, and a learner who tried would add a g.
        return _join_without_break(pair)
    if left[-1] == FLAP:
        return "Do not stop on the t: tap it like a quick d, and go straight into the vowel", say
    return f"Let the {respell(left[-1:])} sound begin the next word, with no catch in your throat", say


def _link_r(pair: _Pair) -> _Instruction:
    if pair.accent == "gb":
        return "Before a vowel the r is said, so let it begin the next word", pair.through("R")
    return "Let the r begin the next word, with no catch in your throat", _tied(pair)


def _join_without_break(pair: _Pair) -> _Instruction:
    return "Keep your voice going from one into the other", _tied(pair)


def _tied(pair: _Pair) -> Sound:
    return tied(pair.word(pair.left), pair.word(pair.right))


def _add_glide(pair: _Pair) -> _Instruction:
    if (glide := GLIDES.get(unstressed(pair.left[-1]))) is None:
        return _join_without_break(pair)
    return f"Keep your voice going, and join them with a light {respell([glide])}", pair.through(glide)


def _held(pair: _Pair) -> Sound:
    """The last consonant of the first word in brackets, since it is not said by itself."""
    word, last = pair.word(pair.left), respell(pair.left[-1:])
    mark = NO_RELEASE if pair.left[-1] in STOPS else ""
    cut = word.respelling.lower().rfind("ss" if word.respelling.lower().endswith("ss") else last)
    ending = word.respelling[cut:]
    # The e of "like" shows its vowel, so the word stays whole.
    letters = f"{word.respelling[:cut]}({ending})" if cut > 0 and ending[-1] not in "eE" else word.respelling
    return tied(Sound(word.ipa + mark, letters), pair.word(pair.right))


def _geminate(pair: _Pair) -> _Instruction:
    return f"Say the {respell(pair.left[-1:])} sound only once, and hold it a little", _held(pair)


def _leave_unreleased(pair: _Pair) -> _Instruction:
    stop = pair.left[-1]
    return f"{CLOSURES[stop]} for the {stop.lower()}, but go on with no puff of air and no vowel", _held(pair)


def _coalesce(pair: _Pair) -> _Instruction:
    merged = MERGED_WITH_Y[pair.left[-1]]
    left, right = pair.left[:-1], pair.right[1:]
    how = f"Let the {pair.left[-1].lower()} and the y melt into one {respell([merged])} sound"
    if not any(map(is_vowel, left)):
        return how, pair.word((*left, merged, *right))
    return how, tied(pair.word(left), pair.word((merged, *right)))


_INSTRUCTIONS: dict[LiaisonKind, Callable[[_Pair], _Instruction]] = {
    "consonant-vowel": _resyllabify,
    "linking-r": _link_r,
    "glide": _add_glide,
    "same-consonant": _geminate,
    "unreleased-stop": _leave_unreleased,
    "coalescence": _coalesce,
}
