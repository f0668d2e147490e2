"""Listen and repeat: each line of the text is read by a model, and then by the learner."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from legato.acoustics.description import Costs, EncoderDescription
from legato.acoustics.sounds import SILENCE, STATES_PER_PHONE
from legato.acoustics.spectra import Matrix
from legato.alignment.aligner import Alignment
from legato.alignment.emissions import FLOOR
from legato.alignment.reading import align_reading
from legato.alignment.script import align_learner, reading_fit
from legato.alignment.takes import WHOLE, pause_after, pause_before
from legato.text.words import Prompt

LEAST_UNSCRIPTED = 0.3
"""The share of the speech that one reading must leave over, for a second to be looked for."""
SHORTEST_ANSWER = 0.5
"""A repetition has this share of the speech of the line that it repeats, at least."""
_LINE_ENDS = (re.compile(r"\n"), re.compile(r"[\n.?!…]"), re.compile(r"[\n.?!…,;:—–]"))


class ModelTurn(NamedTuple):
    words: range
    frames: slice


def find_model_turns(
    scores: Matrix, speaking: NDArray[np.bool_], found: Alignment, prompt: Prompt, encoder: EncoderDescription
) -> list[ModelTurn]:
    """The first reading of each line, where what follows those readings is another reading of the text.

    `found` aligns the whole recording. The lines may be those of the page, sentences, or phrases.
    """
    starts, ends, _ = found.columns
    in_words = speaking[found.is_phone.repeat(ends - starts)].sum() if found.places else speaking.sum()
    if in_words >= (1 - LEAST_UNSCRIPTED) * speaking.sum():
        return []
    best, most = list[ModelTurn](), 0.0
    for lines in dict.fromkeys(_lines(prompt, ending) for ending in _LINE_ENDS):
        turns = list(_answered(scores, speaking, prompt, lines, encoder.costs)) if len(lines) > 1 else []
        if len(turns) < 2 or sum(len(turn.words) for turn in turns) < WHOLE * len(prompt.words):
            continue
        rest, spoken = _without(scores, turns), int(speaking.sum() - sum(speaking[t.frames].sum() for t in turns))
        again = align_learner(rest, prompt, spoken, encoder)
        fit = reading_fit(rest, again, prompt, spoken, encoder)
        is_whole = len(again.places) >= WHOLE * len(prompt.words) and fit.is_on_script(encoder.evidence)
        if is_whole and fit.match.mutual > most:
            best, most = turns, fit.match.mutual
    return best


def _lines(prompt: Prompt, ending: re.Pattern[str]) -> tuple[range, ...]:
    cuts = [
        index
        for index, (word, following) in enumerate(pairwise(prompt.words), 1)
        if ending.search(between := prompt.text[word.offset[1] : following.offset[0]])
        and (word.ends_phrase or "\n" in between)
    ]
    return tuple(range(first, stop) for first, stop in pairwise([0, *cuts, len(prompt.words)]))


def _answered(
    scores: Matrix, speaking: NDArray[np.bool_], prompt: Prompt, lines: Sequence[range], costs: Costs
) -> Iterator[ModelTurn]:
    """The search is shown each line twice. It need not make out the second reading, which may be a poor one."""
    twice = align_reading(scores, Prompt("", tuple(prompt.words[w] for line in lines for w in (*line, *line))), costs)
    firsts = []
    for line in lines:
        copies = [
            [w for w in range(line.start + at, line.stop + at) if w in twice.places] for at in (line.start, line.stop)
        ]
        if said := next((copy for copy in copies if len(copy) >= WHOLE * len(line)), None):
            firsts.append((line, twice.phones(said[0])[0].start, twice.phones(said[-1])[-1].end))
    for (line, start, end), (_, following, _) in pairwise([*firsts, (range(0), len(scores), 0)]):
        if speaking[end:following].sum() >= SHORTEST_ANSWER * speaking[start:end].sum():
            yield ModelTurn(line, slice(pause_before(speaking, start), pause_after(speaking, end)))


def _without(scores: Matrix, turns: Sequence[ModelTurn]) -> Matrix:
    rest = scores.copy()
    for turn in turns:
        rest[turn.frames] = np.log(FLOOR)
        rest[turn.frames, STATES_PER_PHONE * SILENCE : STATES_PER_PHONE * (SILENCE + 1)] = 0
    return rest
