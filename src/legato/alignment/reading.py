"""A reading as it really comes: of any length, with words skipped, added and said badly."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from math import inf

from legato.acoustics.description import Costs
from legato.acoustics.sounds import ANY_SPEECH, IS_WEAK_VOWEL, SILENCE
from legato.acoustics.spectra import Matrix
from legato.alignment.aligner import AlignedPhone, Alignment, align, moved
from legato.alignment.anchors import Anchor, find_anchors
from legato.alignment.fit import frames_of_speech
from legato.alignment.neighbours import with_neighbours_restored
from legato.alignment.network import NO_WORD
from legato.text.words import Prompt, PromptWord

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
LONGEST_WEAK_VOWEL = 30
"""Frames. Speech that the model cannot make out is most like a weak vowel, so a longer one may hide other sounds."""


def align_reading(scores: Matrix, prompt: Prompt, costs: Costs) -> Alignment:
    if len(prompt.words) == 1:
        # Whatever was said is a try at the word. The evidence says whether it was near enough.
        return align(scores, prompt, every_word(costs), inf)
    anchors = find_anchors(scores, prompt) if len(prompt.words) > SHORT_TEXT else []
    segments: list[AlignedPhone] = []
    for start, stop in pairwise([Anchor(0, 0), *anchors, Anchor(len(scores), len(prompt.words))]):
        found = _with_swallowed(_between(scores, prompt, start, stop, costs), scores, prompt, start, stop, costs)
        for segment in _with_stumbles(found, scores, prompt, start, stop, costs):
            if segments and segment.sound == segments[-1].sound == SILENCE and segment.word == segments[-1].word:
                segment = segment._replace(start=segments.pop().start)
            segments.append(segment)
    return with_neighbours_restored(Alignment(tuple(segments)), scores, prompt, costs)


def every_word(costs: Costs) -> Costs:
    return replace(costs, skip=inf, early_stop=inf, unscripted=UNSCRIPTED_IN_ATTEMPT)


def _between(scores: Matrix, prompt: Prompt, start: Anchor, stop: Anchor, costs: Costs) -> list[AlignedPhone]:
    part, frames = prompt.part(start.word, stop.word), scores[start.frame : stop.frame]
    beam = WIDE_BEAM
    if 0 < len(frames) * len(part.words) <= WIDEST_SEARCH:
        costs, beam = replace(costs, skip_more=min(costs.skip_more, SKIPPING_ALL / len(part.words))), inf
    found = align(frames, part, costs, beam)
    if stop.word == len(prompt.words) and (reached := _broken_off(list(found.places), len(part.words))):
        found = align(frames, part.part(0, reached + LONGEST_STUMBLE), replace(costs, early_stop=0.0), beam)
    return moved(found, start.frame, range(start.word, stop.word))


def _broken_off(said: list[int], count: int) -> int | None:
    """How many words a reading got through, if it then seems to leap to a stray word or two and stop short."""
    if len(said) <= 2 * LONGEST_STRAY or said[-1] == count - 1:
        return None
    last_steps = pairwise(said[-LONGEST_STRAY - 1 :])
    return next((before + 1 for before, after in last_steps if after - before - 1 > LONGEST_STUMBLE), None)


def _with_swallowed(
    segments: list[AlignedPhone], scores: Matrix, prompt: Prompt, start: Anchor, stop: Anchor, costs: Costs
) -> list[AlignedPhone]:
    """A word or two are not skipped where a neighbour's weak vowel is so long that it must have swallowed them."""
    places = Alignment(tuple(segments)).places
    for before, after in pairwise([start.word - 1, *places, stop.word]):
        if not places or not 0 < after - before - 1 <= LONGEST_STUMBLE:
            continue
        words = range(max(before, start.word), min(after + 1, stop.word))
        rows = [row for row, segment in enumerate(segments) if segment.word in words]
        around = segments[rows[0] : rows[-1] + 1]
        # A neighbour that is one with the word beyond it cannot be aligned again by itself.
        if any(segment.blended or segment.contracted for segment in around):
            continue
        spare = sum(max(s.end - s.start - LONGEST_WEAK_VOWEL, 0) for s in around if s.phone and IS_WEAK_VOWEL[s.sound])
        if could_hold(spare, prompt.words[before + 1 : after]):
            segments = [
                *segments[: rows[0]],
                *_attempt(around, scores, prompt, words, costs),
                *segments[rows[-1] + 1 :],
            ]
    return segments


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
            unscripted = sum(_speech_in(segment, scores) for segment in gap)
            if could_hold(unscripted, prompt.words[first:last]):
                gap = _attempt(gap, scores, prompt, range(first, last), costs)
        yield from gap
        yield from segments[after : after + 1]


def _speech_in(segment: AlignedPhone, scores: Matrix) -> int:
    """Frames. Speech in which the encoder can make out no sound may have been taken for a pause."""
    if segment.sound == ANY_SPEECH:
        return segment.end - segment.start
    return frames_of_speech(scores[segment.start : segment.end])


def could_hold(frames: int, words: Sequence[PromptWord]) -> bool:
    return frames >= FRAMES_PER_ATTEMPTED_PHONE * sum(len(word.citation) for word in words)


def _attempt(
    segments: list[AlignedPhone], scores: Matrix, prompt: Prompt, words: range, costs: Costs
) -> list[AlignedPhone]:
    """The same frames, aligned again with none of these words skipped."""
    span = Anchor(segments[0].start, words.start), Anchor(segments[-1].end, words.stop)
    return _between(scores, prompt, *span, every_word(costs)) or segments
