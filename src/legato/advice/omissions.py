"""Words of the prompt that were not heard. Nothing else can be judged of them, so they come first."""

from itertools import groupby

from legato.advice.forms import is_known
from legato.advice.passage import Passage, listing
from legato.assessment import Advice
from legato.phonetics.notation import notate

SHORTEST_STOP = 2
"""Words missing from the end before the reading counts as stopped."""
LONGEST_QUOTE = 4
"""Words."""
MOST_QUOTES = 3


def omissions(passage: Passage) -> list[Advice]:
    order = sorted(passage.typed)
    by_status = groupby(order, key=lambda index: passage.words[index].status)
    runs = [list(run) for status, run in by_status if status == "skipped"]
    stopped = []
    if runs and runs[-1][-1] == order[-1] and len(runs[-1]) >= SHORTEST_STOP:
        stopped = [_stopped(passage, runs.pop())]
    return [*stopped, _skipped(passage, runs)] if runs else stopped


def _stopped(passage: Passage, run: list[int]) -> Advice:
    finding = f"The last {len(run)} words were not heard, from {_quote(passage, run)}."
    return Advice("stopped", run[0], f"{finding} Read to the end before you stop recording.")


def _skipped(passage: Passage, runs: list[list[int]]) -> Advice:
    first, count = runs[0][0], sum(map(len, runs))
    if count == 1:
        word = passage.typed[first]
        say = notate(word.citation) if is_known(word) and not word.has_weak_form else None
        place = f" after {passage.quote(first - 1)}" if first - 1 in passage.typed else ""
        message = f"{passage.quote(first)}{place} was not heard. Read it again with every word."
        return Advice("skipped", first, message, say=say)
    quotes = listing([_quote(passage, run) for run in runs[:MOST_QUOTES]])
    such = ", such as" if len(runs) > MOST_QUOTES else ":"
    return Advice("skipped", first, f"{count} words were not heard{such} {quotes}. Read it again with every word.")


def _quote(passage: Passage, run: list[int]) -> str:
    quote = passage.quote(run[0], run[:LONGEST_QUOTE][-1])
    return quote if len(run) <= LONGEST_QUOTE else f"{quote[:-1]}…”"
