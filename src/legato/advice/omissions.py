"""Words of the prompt that were not heard. Nothing else can be judged of them, so most come first."""

from itertools import groupby

from legato.advice.forms import full_form, is_known, written
from legato.advice.passage import Passage, listing
from legato.advice.ranking import Correction
from legato.assessment import Advice
from legato.text.word_classes import is_content_word

SHORTEST_STOP = 2
"""Words missing from the end before the reading counts as stopped."""
LONGEST_QUOTE = 4
"""Words."""
MOST_QUOTES = 3
SMALL_WORD_PRIORITY = 0.5
WORDS_PER_LOST_FORM = 25
SMALL_SHARE = 0.02
"""Of a text's words. So few that carry meaning count as small ones."""


def omissions(passage: Passage) -> list[Advice]:
    stop, runs = _runs(passage)
    stopped = [_stopped(passage, stop)] if stop else []
    return stopped if _are_small(passage, runs) else [*stopped, _skipped(passage, runs)]


def small_omissions(passage: Passage) -> list[Correction]:
    """A listener hardly misses a small word here and there, so such a point takes its turn among the others."""
    _, runs = _runs(passage)
    if not runs or not _are_small(passage, runs):
        return []
    first = runs[0][0]
    # A native's weak form can all but vanish, and in a long reading one of them will.
    is_weak = all(passage.typed[run[0]].has_weak_form and run[0] not in passage.bracketed for run in runs)
    if passage.is_near_native and is_weak and len(passage.typed) >= WORDS_PER_LOST_FORM * len(runs):
        return []
    words, is_taught = range(first, first + 1), first in passage.bracketed
    return [Correction(_skipped(passage, runs), "skipped", words, SMALL_WORD_PRIORITY, None, is_taught)]


def _runs(passage: Passage) -> tuple[list[int], list[list[int]]]:
    """The words left unread at the end, and the other runs of missing words."""
    order = sorted(passage.typed)
    by_status = groupby(order, key=lambda index: (passage.words[index].status, passage.words[index].lost))
    runs = [list(run) for (status, lost), run in by_status if status == "skipped" and not lost]
    has_stopped = runs and runs[-1][-1] == order[-1] and len(runs[-1]) >= SHORTEST_STOP
    return runs.pop() if has_stopped else [], runs


def _are_small(passage: Passage, runs: list[list[int]]) -> bool:
    content = sum(is_content_word(passage.typed[run[0]].spelling) for run in runs)
    return all(len(run) == 1 for run in runs) and content <= SMALL_SHARE * len(passage.typed)


def _stopped(passage: Passage, run: list[int]) -> Advice:
    finding = f"The last {len(run)} words were not heard, from {_quote(passage, run)}."
    return Advice("stopped", run[0], f"{finding} Read to the end before you stop recording.")


def _skipped(passage: Passage, runs: list[list[int]]) -> Advice:
    first, count = runs[0][0], sum(map(len, runs))
    if count == 1:
        word = passage.typed[first]
        say = written(full_form(passage, first), passage.accent) if is_known(word) and not word.has_weak_form else None
        place = f" after {passage.quote(first - 1)}" if first - 1 in passage.typed else ""
        message = f"{passage.quote(first)}{place} was not heard. Read it again with every word."
        return Advice("skipped", first, message, say=say)
    quotes = listing([_quote(passage, run) for run in runs[:MOST_QUOTES]])
    such = ", such as" if len(runs) > MOST_QUOTES else ":"
    return Advice("skipped", first, f"{count} words were not heard{such} {quotes}. Read it again with every word.")


def _quote(passage: Passage, run: list[int]) -> str:
    quote = passage.quote(run[0], run[:LONGEST_QUOTE][-1])
    return quote if len(run) <= LONGEST_QUOTE else f"{quote[:-1]}…”"
