"""A reading as it really comes: of any length, with words skipped, added and said badly."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise
from math import inf

from legato.acoustics.description import Costs
from legato.acoustics.sounds import ANY_SPEECH, SILENCE
from legato.acoustics.spectra import Matrix
from legato.alignment.aligner import AlignedPhone, Alignment, align
from legato.alignment.anchors import Anchor, find_anchors
from legato.alignment.network import NO_WORD
from legato.text.words import Prompt

SHORT_TEXT = 40
"""Words. The search holds all of so short a text in view at once, and needs no anchors."""
WIDEST_SEARCH = 20_000_000
"""Frames times words, up to which every path is tried, and skipping costs `SKIPPING_ALL` at most."""
SKIPPING_ALL = 80.0
WIDE_BEAM = 2500.0
"""For a larger search. While a speaker starts again, the true path falls far behind those that run on in the text."""
LONGEST_STUMBLE = 3
"""Words."""
LONGEST_STRAY = 2
"""Words. So few may match the last sounds of a broken-off reading by chance, somewhere further on in the text."""
FRAMES_PER_ATTEMPTED_PHONE = 3.5
UNSCRIPTED_IN_ATTEMPT = 100.0


def align_reading(scores: Matrix, prompt: Prompt, costs: Costs) -> Alignment:
    anchors = find_anchors(scores, prompt) if len(prompt.words) > SHORT_TEXT else []
    segments: list[AlignedPhone] = []
    for start, stop in pairwise([Anchor(0, 0), *anchors, Anchor(len(scores), len(prompt.words))]):
        found = _between(scores, prompt, start, stop, costs)
        for segment in _with_stumbles(found, scores, prompt, start, stop, costs):
            if segments and segment.sound == segments[-1].sound == SILENCE and segment.word == segments[-1].word:
                segment = segment._replace(start=segments.pop().start)
            segments.append(segment)
    return Alignment(tuple(segments))


def _between(scores: Matrix, prompt: Prompt, start: Anchor, stop: Anchor, costs: Costs) -> list[AlignedPhone]:
    part, frames = prompt.part(start.word, stop.word), scores[start.frame : stop.frame]
    beam = WIDE_BEAM
    if 0 < len(frames) * len(part.words) <= WIDEST_SEARCH:
        costs, beam = replace(costs, skip_more=min(costs.skip_more, SKIPPING_ALL / len(part.words))), inf
    found = align(frames, part, costs, beam)
    if stop.word == len(prompt.words) and (reached := _broken_off(list(found.places), len(part.words))):
        found = align(frames, part.part(0, reached + LONGEST_STUMBLE), replace(costs, early_stop=0.0), beam)
    return [
        segment._replace(
            start=segment.start + start.frame,
            end=segment.end + start.frame,
            word=segment.word if segment.word == NO_WORD else segment.word + start.word,
        )
        for segment in found.segments
    ]


def _broken_off(said: list[int], count: int) -> int | None:
    """How many words a reading got through, if it then seems to leap to a stray word or two and stop short."""
    if len(said) <= 2 * LONGEST_STRAY or said[-1] == count - 1:
        return None
    last_steps = pairwise(said[-LONGEST_STRAY - 1 :])
    return next((before + 1 for before, after in last_steps if after - before - 1 > LONGEST_STUMBLE), None)


def _with_stumbles(
    segments: list[AlignedPhone], scores: Matrix, prompt: Prompt, start: Anchor, stop: Anchor, costs: Costs
) -> Iterator[AlignedPhone]:
    """Other speech in the very place of a word or two is an attempt at them, to be scored, and not two slips."""
    said = [row for row, segment in enumerate(segments) if segment.word != NO_WORD]
    for before, after in pairwise([-1, *said, len(segments)]):
        gap = segments[before + 1 : after]
        first = segments[before].word + 1 if before >= 0 else start.word
        last = segments[after].word if after < len(segments) else stop.word
        if gap and 0 < last - first <= LONGEST_STUMBLE:
            unscripted = sum(segment.end - segment.start for segment in gap if segment.sound == ANY_SPEECH)
            if unscripted >= FRAMES_PER_ATTEMPTED_PHONE * sum(len(word.citation) for word in prompt.words[first:last]):
                span = Anchor(gap[0].start, first), Anchor(gap[-1].end, last)
                attempt = replace(costs, skip=inf, early_stop=inf, unscripted=UNSCRIPTED_IN_ATTEMPT)
                gap = _between(scores, prompt, *span, attempt) or gap
        yield from gap
        yield from segments[after : after + 1]
