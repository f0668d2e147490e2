"""A teacher's marks: `*asterisks*` stress words, arrows name tunes, and `[brackets]` choose what is judged."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace

from legato.phonetics.links import liaison_kind
from legato.phonetics.tunes import NamedTune
from legato.text.scanner import BLANK_LINE, FALLING_ARROWS, TUNE_ARROWS, Typed
from legato.text.words import Prompt

_ARROWS = re.compile(f"[{TUNE_ARROWS}](?: ?[{TUNE_ARROWS}])*")
_LEADING_ARROWS = re.compile(rf"(?<=[\s\"'(\[*_])[{TUNE_ARROWS}]+[*\[]{{0,3}}\Z")


def stressed_words(words: Sequence[Typed]) -> set[int]:
    """The words between a pair of asterisks. One that has no partner in its paragraph is mere punctuation."""
    stressed: set[int] = set()
    opened = None
    for index, word in enumerate(words):
        if BLANK_LINE.search(word.before):
            opened = None
        # An asterisk must touch its word, so that a bullet or "2 * 3" stresses nothing.
        if "*" in re.split(r"[\s—–]|--", word.before)[-1]:
            opened = index
        if opened is not None and "*" in re.split(r"[\s—–]|--", word.after)[0]:
            stressed.update(range(opened, index + 1))
            opened = None
    return stressed


def named_tunes(words: Sequence[Typed], ends: Sequence[bool]) -> dict[int, NamedTune]:
    """By the last word of each phrase that has an arrow. `ends` are the ends of phrases that the text has without them.

    An arrow follows its phrase. One that touches only the next word, as in "Is it ↗tea?", lies within its phrase.
    """
    tunes: dict[int, NamedTune] = {}
    pending: tuple[int, NamedTune] | None = None
    for index, word in enumerate(words):
        if leading := _leading_arrows(word.before if index else " " + word.before):
            tunes.update([pending] if pending else [])
            pending = index, _tune_of(leading)
        gap = word.after.removesuffix(_leading_arrows(word.after) if index + 1 < len(words) else "")
        if arrows := _ARROWS.search(gap):
            tunes[index], pending = _tune_of(arrows[0]), None
        elif pending and ends[index]:
            tunes[index], pending = pending[1], None
    return tunes


def _leading_arrows(gap: str) -> str:
    found = _LEADING_ARROWS.search(gap)
    return found[0] if found else ""


def _tune_of(arrows: str) -> NamedTune:
    """A rise-fall counts as a fall, and a rise-fall-rise as a fall-rise."""
    falls = [arrow in FALLING_ARROWS for arrow in arrows if arrow in TUNE_ARROWS]
    return "fall" if falls[-1] else "fall-rise" if any(falls) else "rise"


def bracketed_words(words: Sequence[Typed]) -> tuple[dict[int, int], list[str]]:
    """For each word in brackets, the first word of its outermost pair; and a warning if a bracket has no partner."""
    opened: list[int] = []
    pairs: list[range] = []
    has_stray = False
    for index, gap in enumerate([words[0].before, *(word.after for word in words)]):
        for bracket in re.findall(r"[\[\]]", gap):
            if bracket == "[":
                opened.append(index)
            elif opened:
                first = opened.pop()
                while pairs and pairs[-1].start >= first:
                    pairs.pop()
                pairs.append(range(first, index))
            else:
                has_stray = True
    warnings = ["In the prompt, a square bracket has no partner, and is ignored"] if has_stray or opened else []
    return {index: pair.start for pair in pairs for index in pair}, warnings


def judging_only(prompt: Prompt, brackets: Mapping[int, int]) -> Prompt:
    """`brackets` are from `bracketed_words`. If they hold no weak form, link or blend, they switch nothing off."""
    paired = {index for index, first in brackets.items() if brackets.get(index + 1) == first}
    words = tuple(
        replace(word, bracketed=index in brackets, pair_bracketed=index in paired)
        for index, word in enumerate(prompt.words)
    )
    across = {blend.first for blend in prompt.blends} | {contraction.first for contraction in prompt.contractions}
    has_link = any(liaison_kind(words[index].citation[-1], words[index + 1].citation[0]) for index in paired)
    if not (has_link or paired & across or any(words[index].has_weak_form for index in brackets)):
        return replace(prompt, words=words)
    chosen = (replace(word, judged=index in brackets, pair_judged=index in paired) for index, word in enumerate(words))
    return replace(prompt, words=tuple(chosen))
