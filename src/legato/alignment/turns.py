"""Listen and repeat: each line of the text is read by a model, and then by the learner."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from legato.acoustics.description import Costs, EncoderDescription
from legato.acoustics.spectra import Matrix
from legato.alignment.aligner import Alignment
from legato.alignment.reading import align_reading
from legato.alignment.script import is_a_reading
from legato.alignment.takes import WHOLE, find_take, pause_after, pause_before
from legato.text.words import Prompt

LEAST_UNSCRIPTED = 0.2
"""The share of the speech that one reading must leave over, for a second to be looked for."""
SHORTEST_ANSWER = 0.4
"""A repetition has this share of the speech of the line that it repeats, at least."""
LEAST_REPEATED = 0.5
"""The share of the lines that must be heard again, and two at least, for the recording to be one of turns."""
CLEARLY_MORE = 0.05
"""As a share of the text's words."""
_LINE_ENDS = (re.compile(r"\n"), re.compile(r"[\n.?!…]"), re.compile(r"[\n.?!…,;:—–]"))


class _Exchange(NamedTuple):
    line: range
    first: range
    """The frames of its first reading."""
    answer: range
    """The frames of the learner's turn, which are none where the line was not answered."""
    is_repeated: bool
    """The answer was made out to be the line. One that was not may be a poor try at it."""


def find_model_turns(
    scores: Matrix, speaking: NDArray[np.bool_], found: Alignment, prompt: Prompt, encoder: EncoderDescription
) -> list[range]:
    """The frames between the learner's turns. There are none unless the text was read in turns.

    `found` aligns the whole recording. The lines may be those of the page, sentences, or phrases.
    """
    starts, ends, _ = found.columns
    in_words = speaking[found.is_phone.repeat(ends - starts)].sum() if found.places else speaking.sum()
    if in_words >= (1 - LEAST_UNSCRIPTED) * speaking.sum():
        return []
    splits = dict.fromkeys(_lines(prompt, ending) for ending in _LINE_ENDS)
    lessons = (_lesson(scores, speaking, prompt, lines, encoder) for lines in splits if len(lines) > 1)
    best = max(lessons, key=_repeated_words, default=[])
    if not _repeated_words(best) or _is_read_twice_over(scores, prompt, best, encoder.costs):
        return []
    answers = [edge for each in best if each.answer for edge in (each.answer.start, each.answer.stop)]
    edges = [0, *answers, len(scores)]
    return [range(start, stop) for start, stop in zip(edges[::2], edges[1::2], strict=True) if start < stop]


def _is_read_twice_over(scores: Matrix, prompt: Prompt, exchanges: Sequence[_Exchange], costs: Costs) -> bool:
    """Two whole readings repeat some lines too. They are the better account if they hold clearly more words."""
    in_turns = sum(len(exchange.line) for exchange in exchanges) + _repeated_words(exchanges)
    twice = align_reading(scores, Prompt("", prompt.words * 2), costs)
    return len(twice.places) > in_turns + CLEARLY_MORE * len(prompt.words)


def _lines(prompt: Prompt, ending: re.Pattern[str]) -> tuple[range, ...]:
    cuts = [
        index
        for index, (word, following) in enumerate(pairwise(prompt.words), 1)
        if ending.search(between := prompt.text[word.offset[1] : following.offset[0]])
        and (word.ends_phrase or "\n" in between)
    ]
    return tuple(range(first, stop) for first, stop in pairwise([0, *cuts, len(prompt.words)]))


def _lesson(
    scores: Matrix, speaking: NDArray[np.bool_], prompt: Prompt, lines: Sequence[range], encoder: EncoderDescription
) -> list[_Exchange]:
    """A model may read the whole text first. Its lines then seem to have no answer, and the lesson begins later."""
    exchanges = list(_exchanges(scores, speaking, prompt, lines, encoder))
    if not exchanges or exchanges[0].is_repeated or not _repeated_words(exchanges):
        return exchanges
    start = next(exchange for exchange in exchanges if exchange.is_repeated).first.stop
    return max(exchanges, list(_exchanges(scores, speaking, prompt, lines, encoder, start)), key=_repeated_words)


def _repeated_words(exchanges: Sequence[_Exchange]) -> int:
    """Zero, if too few of the lines were repeated."""
    sizes = [len(exchange.line) for exchange in exchanges if exchange.is_repeated]
    return sum(sizes) if len(sizes) >= max(LEAST_REPEATED * len(exchanges), 2) else 0


def _exchanges(
    scores: Matrix,
    speaking: NDArray[np.bool_],
    prompt: Prompt,
    lines: Sequence[range],
    encoder: EncoderDescription,
    begin: int = 0,
) -> Iterator[_Exchange]:
    """An answer is the last reading of its line, without the talk around it."""
    found_firsts = _first_readings(scores[begin:], speaking[begin:], prompt, lines, encoder.costs)
    firsts = [(line, range(begin + frames.start, begin + frames.stop)) for line, frames in found_firsts]
    stops = [frames.start for _, frames in firsts[1:]] + [len(scores)]
    for (line, first), stop in zip(firsts, stops, strict=False):
        text = prompt.part(line.start, line.stop)
        has_answer = speaking[first.stop : stop].sum() > SHORTEST_ANSWER * speaking[first.start : first.stop].sum()
        # Where little follows, the search may have pieced the first reading together from both.
        start = first.stop if has_answer else min(first.start, stop - 1)
        heard, spoken = scores[start:stop], speaking[start:stop]
        found = align_reading(heard, text, encoder.costs)
        take = find_take(heard, spoken, found, text, encoder)
        if take and (has_answer or take.is_repeat):
            yield _Exchange(line, first, range(start + take.start, start + take.end), True)
        elif has_answer:
            yield _Exchange(
                line, first, range(start, stop), is_a_reading(heard, found, text, int(spoken.sum()), encoder)
            )
        else:
            yield _Exchange(line, first, range(0), False)


def _first_readings(
    scores: Matrix, speaking: NDArray[np.bool_], prompt: Prompt, lines: Sequence[range], costs: Costs
) -> Iterator[tuple[range, range]]:
    """Each line that is heard, with its frames. The search is shown each line twice, and may find either or both."""
    twice = align_reading(scores, Prompt("", tuple(prompt.words[w] for line in lines for w in (*line, *line))), costs)
    for line in lines:
        copies = range(2 * line.start, line.start + line.stop), range(line.start + line.stop, 2 * line.stop)
        heard = ([word for word in copy if word in twice.places] for copy in copies)
        if words := next((words for words in heard if len(words) >= WHOLE * len(line)), None):
            start, end = twice.phones(words[0])[0].start, twice.phones(words[-1])[-1].end
            yield line, range(pause_before(speaking, start), pause_after(speaking, end))
