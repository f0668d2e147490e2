"""Boundaries beside a word that was said wrongly.

The sounds of another word fit the prompt's word no better than they fit its neighbours, so the search shares them out
by chance, and a well said neighbour is marked down for them. Here each neighbour keeps just the frames that fit it.
"""

from collections.abc import Sequence
from dataclasses import replace
from math import inf

import numpy as np

from legato.acoustics.description import Costs
from legato.acoustics.sounds import ANY_SPEECH, STATES_PER_PHONE
from legato.acoustics.spectra import Matrix
from legato.alignment.aligner import AlignedPhone, Alignment, align, moved
from legato.alignment.fit import NO_LIKENESS, gop_cost, mean_costs
from legato.text.words import Prompt

WRONG_WORD = 0.5
"""The share of a word's phones that must have no likeness to what was said, for it to count as another word."""
GAP_BONUS = 1.5
"""For each frame of the speech between the neighbours, so that neither reaches into it for a sound like its own."""


def with_neighbours_restored(alignment: Alignment, scores: Matrix, prompt: Prompt, costs: Costs) -> Alignment:
    if len(alignment.places) < 2:
        return alignment
    gop_costs, places = gop_cost(scores, alignment), alignment.places
    segments, copied = list[AlignedPhone](), 0
    if not (unlike := mean_costs(gop_costs, alignment) > NO_LIKENESS).any():
        return alignment
    wrong = {word for word, place in places.items() if unlike[place][alignment.is_phone[place]].mean() >= WRONG_WORD}
    for word in sorted(wrong):
        if wrong & {word - 1, word + 1}:
            continue
        beside = [other for other in (word - 1, word + 1) if other in places]
        words = [word, *beside]
        segments += alignment.segments[copied : (copied := places[max(words)].stop)]
        first = next(row for row in reversed(range(len(segments))) if _opens(segments, row, min(words)))
        if beside and not any(s.blended or s.contracted or s.sound == ANY_SPEECH for s in segments[first:]):
            segments[first:] = _around_a_gap(segments[first:], word, beside, scores, prompt, costs)
    restored = Alignment((*segments, *alignment.segments[copied:]))
    return _trimmed(restored, gop_cost(scores, restored) if wrong else gop_costs)


def _opens(segments: Sequence[AlignedPhone], row: int, word: int) -> bool:
    return segments[row].word == word and (not row or segments[row - 1].word != word)


def _around_a_gap(
    segments: list[AlignedPhone], word: int, beside: list[int], scores: Matrix, prompt: Prompt, costs: Costs
) -> list[AlignedPhone]:
    """The neighbours are aligned with any speech between them, and then the word in the place of that speech."""
    start, end = segments[0].start, segments[-1].end
    every_word = replace(costs, skip=inf, early_stop=inf, first_try=inf, unscripted=inf)
    alone = Prompt("", tuple(prompt.words[other] for other in beside))
    keen = scores[start:end].copy()
    keen[:, STATES_PER_PHONE * ANY_SPEECH :] += GAP_BONUS
    found = moved(align(keen, alone, replace(every_word, unscripted=0.0), inf), start, beside)
    before, after = ([segment for segment in found if segment.word == other] for other in (word - 1, word + 1))
    first, stop = before[-1].end if before else start, after[0].start if after else end
    if not found or (before and before[0].start != start) or (after and after[-1].end != end):
        return segments
    own = moved(align(scores[first:stop], prompt.part(word, word + 1), every_word, inf), first, [word])
    return [*before, *own, *after] if own else segments


def _trimmed(alignment: Alignment, gop_costs: Matrix) -> Alignment:
    """Where one of two words meets the other with a wrong phone, that phone takes the frames that fit neither."""
    segments, excess = list(alignment.segments), gop_costs - NO_LIKENESS
    for row in range(len(segments) - 1):
        left, right = segments[row : row + 2]
        if left.word == right.word or not left.phone or not right.phone:
            continue
        ending, opening = excess[left.start : left.end], excess[right.start : right.end]
        if ending[-1] > 0 > ending.min() and opening.mean() > 0:
            edge = left.end - _spare(ending[::-1])
        elif opening[0] > 0 > opening.min() and ending.mean() > 0:
            edge = right.start + _spare(opening)
        else:
            continue
        segments[row : row + 2] = left._replace(end=edge), right._replace(start=edge)
    return Alignment(tuple(segments))


def _spare(excess: Matrix) -> int:
    """How many of a phone's frames, from this end, are not its own. It keeps its best one, and two at least."""
    most = max(min(int(excess.argmin()), len(excess) - 2), 0)
    return int(np.concatenate([[0], excess[:most].cumsum()]).argmax())
