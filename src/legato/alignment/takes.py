"""Which part of a recording is the reading to be graded: the last whole one, without the talk around it."""

from dataclasses import dataclass, replace
from itertools import groupby, pairwise
from math import inf
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from legato.acoustics.description import EncoderDescription
from legato.acoustics.sounds import ANY_SPEECH, SILENCE, STATES_PER_PHONE
from legato.acoustics.spectra import Matrix
from legato.alignment.aligner import Alignment, align, moved
from legato.alignment.fit import gop_cost, phone_credits
from legato.alignment.network import NO_WORD
from legato.alignment.reading import LONGEST_STUMBLE, SHORT_TEXT, SKIPPING_ALL, align_reading, every_word
from legato.alignment.script import ScriptFit, reading_fit
from legato.text.words import Prompt

TALK = ANY_SPEECH + 1
"""One more sound for the search: whatever is heard before and after the reading."""
INTERRUPTION = 1.0
"""What a frame of other speech costs more within the reading than outside it."""

# Lengths are in frames.
SHORTEST_TALK, SHORTEST_READING = 20, 40
PAUSE = 25
"""Quiet this long parts two bursts of speech."""
EDGE_SLIP = 100
"""So much other speech, running straight into the reading or on from it, is a slip of the reader's."""
LONGEST_HALT = 200
"""Before a try at a first or last word that was not made out."""
LONGEST_INTERRUPTION = 3000
"""Of speech. A word or two beyond it are there by chance, however well they fit."""
MARGIN, SHORTEST_GAP = 50, 3

STRAY_PHONES, STRAY_SHARE = 10.0, 0.6
"""Words apart from the rest are there by chance if they earn less credit, and explain less of their burst."""
MOST_TRIED, SLOW_TRY = 6, 2.0
"""So many words that are missing at an edge may each have taken this many times as long as the reader's others."""
LONGEST_REPEAT, SLIP_SHARE = 250, 1 / 3
"""Fewer frames of speech than this, and a smaller share, outside the words, is too little to be a second reading."""
WHOLE = 0.7
"""A later reading must get this far, as a share of the earlier one's words or of its time."""
FIRST_TRY_WORDS, FIRST_TRY_PHONES, FIRST_TRY_SHARE = 3, 5.0, 0.7
"""A start that was given up counts as a reading with these words and this credit, and this share of its speech."""


@dataclass(frozen=True)
class ReadingTake:
    start: int
    end: int
    is_repeat: bool = False
    """The text was read, or begun, before this."""


class _Span(NamedTuple):
    """A reading's frames, with the slips at its edges and some quiet, and those of its words alone."""

    start: int
    words_start: int
    words_end: int
    end: int


class _Burst(NamedTuple):
    start: int
    end: int


def find_take(
    scores: Matrix, speaking: NDArray[np.bool_], found: Alignment, prompt: Prompt, encoder: EncoderDescription
) -> ReadingTake | None:
    """`found` aligns the whole recording. None where all the speech is the one reading, or where none stands out."""
    finder, total = _Finder(scores, speaking, prompt, encoder), len(scores)
    if not (stretches := finder.unscripted(found)) or sum(stretches) < SHORTEST_TALK:
        return None
    whole = found
    if max(stretches) >= SHORTEST_READING or sum(stretches) >= EDGE_SLIP:
        best = finder.best_reading(0, total, found)
        found = found if finder.resumes(found, best) else best
    if not found.places:
        return None
    span = first = finder.extent(found, 0, total)
    is_repeat = finder.has_a_try(span.words_start)
    while finder.may_begin(span.words_end) and (later := finder.best_reading(span.words_end, total)).places:
        again = finder.extent(later, span.words_end, total)
        is_slower = WHOLE * finder.spoken(again.start, again.end) >= finder.spoken(span.start, span.end)
        if not (is_slower or _reach(later) >= WHOLE * _reach(found)) or not finder.stands_out(again):
            break
        found, span, is_repeat = later, again, True
    start = (
        pause_before(speaking, span.words_start)
        if is_repeat and finder.has_a_try(span.words_start, span.start)
        else span.start
    )
    kept = [word for word in found.places if found.segments[found.places[word].start].start >= start]
    is_little = sum(stretches) < min(LONGEST_REPEAT, SLIP_SHARE * finder.spoken(0, total))
    if is_little and kept and min(whole.places, default=0) < kept[0]:
        return None  # The reader went back a few words, but not to the top.
    is_amid_speech = finder.spoken(0, total) - finder.spoken(start, span.end) >= SHORTEST_TALK
    # Asked last, since it takes another search, and most slips have been ruled out by now.
    return ReadingTake(start, span.end, is_repeat) if is_amid_speech and finder.stands_out(first) else None


def best_fit(scores: Matrix, speaking: NDArray[np.bool_], prompt: Prompt, encoder: EncoderDescription) -> ScriptFit:
    """Of the stretch that is most like a reading. This is what a reading amid talk is judged by."""
    finder = _Finder(scores, speaking, prompt, encoder)
    best = finder.best_reading(0, len(scores))
    return finder.fit(finder.extent(best, 0, len(scores)) if best.places else _Span(0, 0, len(scores), len(scores)))


def pause_before(speaking: NDArray[np.bool_], frame: int) -> int:
    """Where to cut the sound before a word that starts at this frame."""
    spoken = np.flatnonzero(speaking[: max(frame - SHORTEST_GAP, 0)])
    return frame - min((frame - int(spoken[-1])) // 2 if len(spoken) else frame, MARGIN)


def pause_after(speaking: NDArray[np.bool_], frame: int) -> int:
    return len(speaking) - pause_before(speaking[::-1], len(speaking) - frame)


def _reach(found: Alignment) -> int:
    return max(found.places) - min(found.places) + 1


class _Finder:
    """Its alignments count frames from the start of the recording, but may leave out those before some `start`."""

    def __init__(
        self, scores: Matrix, speaking: NDArray[np.bool_], prompt: Prompt, encoder: EncoderDescription
    ) -> None:
        self._scores, self._prompt, self._encoder = scores, prompt, encoder
        self._speaking = speaking
        self._spoken_by = np.concatenate([[0], speaking.cumsum()])

    def unscripted(self, found: Alignment) -> list[int]:
        """The frames of speech in each stretch between words. The search may have taken some for pauses."""
        runs = groupby(found.segments, key=lambda segment: segment.word == NO_WORD)
        return [sum(self.spoken(s.start, s.end) for s in run) for is_between, run in runs if is_between]

    def best_reading(self, start: int, stop: int, found: Alignment | None = None) -> Alignment:
        """The words as one reading. Left to itself, the search takes each from whichever voice or talk fits it best."""
        words, costs, scores = self._prompt.words, self._encoder.costs, self._scores[start:stop]
        if self.spoken(start, stop) < SHORTEST_TALK:
            return Alignment(())
        if len(words) > SHORT_TEXT:
            best = self._of_long_text(scores, start, found)
        else:
            loose = replace(costs, skip_more=min(costs.skip_more, SKIPPING_ALL / len(words)), early_stop=inf)
            tried = every_word(costs) if len(words) == 1 else loose
            best = align(_with_talk(scores, self._speaking[start:stop]), self._prompt, tried, inf, TALK)
        return Alignment(tuple(moved(best, start, range(len(words)))))

    def _of_long_text(self, scores: Matrix, start: int, found: Alignment | None) -> Alignment:
        """Anchors keep it out of other talk. Two readings are told apart by showing the search the text twice over."""
        words, costs = self._prompt.words, self._encoder.costs
        found = found or align_reading(scores, self._prompt, costs)
        if not self._is_interrupted(Alignment(tuple(moved(found, start, range(len(words)))))):
            return found
        twice = align_reading(scores, Prompt("", words * 2), costs)
        earlier = [word for word in twice.places if word < len(words)]
        cut = twice.segments[twice.places[earlier[-1]][-1]].end if earlier else 0
        parts = [
            (align_reading(scores[a:b], self._prompt, costs), a) for a, b in ((0, cut), (cut, len(scores))) if a < b
        ]
        part, offset = max(parts, key=lambda part: len(part[0].places))
        is_whole = len(part.places) >= len(found.places) - LONGEST_STUMBLE
        return Alignment(tuple(moved(part, offset, range(len(words))))) if is_whole else found

    def _is_interrupted(self, found: Alignment) -> bool:
        """Whether much other speech lies between its words, leaving aside those that were taken from talk."""
        if not found.places:
            return False
        words = self._without_strays(found, self._bursts(found.segments[0].start, found.segments[-1].end))
        within = found.segments[found.places[words[0]].start : found.places[words[-1]].stop]
        return max(self.unscripted(Alignment(within)), default=0) >= EDGE_SLIP

    def resumes(self, found: Alignment, best: Alignment) -> bool:
        """Whether `found` is the same reading as `best`, with more of it beyond an interruption."""
        words = self._without_strays(found, self._bursts(0, len(self._scores))) if found.places else []
        if not best.places or not set(words) > best.places.keys():
            return False
        return all(abs(found.phones(word)[0].start - best.phones(word)[0].start) < PAUSE for word in best.places)

    def extent(self, found: Alignment, start: int, stop: int) -> _Span:
        bursts = self._bursts(start, stop)
        words = self._without_strays(found, bursts)
        first, last = found.segments[found.places[words[0]][0]].start, found.segments[found.places[words[-1]][-1]].end
        # The start is found as the end is, with time running backwards.
        backwards = [_Burst(-burst.end, -burst.start) for burst in reversed(bursts)]
        missing = self._prompt.words[: words[0]][::-1], self._prompt.words[words[-1] + 1 :]
        pace = np.mean([phone.end - phone.start for word in words for phone in found.phones(word)])
        before, after = (SLOW_TRY * pace * sum(len(w.citation) for w in some[:MOST_TRIED]) for some in missing)
        pauses = (b.start - a.end for a, b in pairwise(bursts) if first < a.end and b.start < last)
        halt = min(max(pauses, default=0), LONGEST_HALT)
        return _Span(
            -_edge(-first, backwards, before, halt, -start), first, last, _edge(last, bursts, after, halt, stop)
        )

    def fit(self, span: _Span) -> ScriptFit:
        scores, spoken = self._scores[span.start : span.end], self.spoken(span.start, span.end)
        found = align_reading(scores, self._prompt, self._encoder.costs)
        # Some words of any sentence are like some of another's. Speech that runs on from them counts against them.
        before, after = max(span.start - EDGE_SLIP, 0), min(span.end + EDGE_SLIP, len(self._scores))
        running_on = self.spoken(before, span.start) * (span.words_start - span.start < PAUSE // 2)
        running_on += self.spoken(span.end, after) * (span.end - span.words_end < PAUSE // 2)
        fit = reading_fit(scores, found, self._prompt, spoken + running_on, self._encoder)
        return replace(fit, chances=self.spoken(0, len(self._scores)) / max(spoken, 1))

    def stands_out(self, span: _Span) -> bool:
        return self.fit(span).is_on_script(self._encoder.evidence)

    def may_begin(self, start: int) -> bool:
        """Whether a reading is worth looking for after this frame."""
        return len(self._prompt.words) <= SHORT_TEXT or self.has_a_try(len(self._scores), start)

    def has_a_try(self, stop: int, start: int = 0) -> bool:
        """Whether these frames hold a reading, or a start at one that was given up."""
        if len(self._prompt.words) > SHORT_TEXT:
            # To look for all of a long text in talk would take the product of their lengths.
            opening = _Finder(self._scores, self._speaking, self._prompt.part(0, SHORT_TEXT), self._encoder)
            return opening.has_a_try(stop, start)
        if len((best := self.best_reading(start, stop)).places) < min(FIRST_TRY_WORDS, len(self._prompt.words)):
            return False
        fit = self.fit(self.extent(best, start, stop))
        is_start = fit.match.phones >= FIRST_TRY_PHONES and fit.match.of_speech >= FIRST_TRY_SHARE
        return is_start or fit.is_on_script(self._encoder.evidence)

    def _without_strays(self, found: Alignment, bursts: list[_Burst]) -> list[int]:
        """The words that were said, but for those at either end that the search took from other talk."""
        own = Alignment(tuple(moved(found, -found.segments[0].start, range(len(self._prompt.words)))))
        credits = phone_credits(gop_cost(self._scores[found.segments[0].start : found.segments[-1].end], own), own)
        explained = credits * [segment.end - segment.start for segment in found.segments]
        groups: list[list[int]] = []
        latest, between = NO_WORD, 0
        for segment in found.segments:
            if segment.word == NO_WORD:
                between += self.spoken(segment.start, segment.end)
            elif segment.word != latest:
                if not groups or between > EDGE_SLIP:
                    groups.append([])
                groups[-1].append(segment.word)
                latest, between = segment.word, 0
        rows = [slice(found.places[group[0]].start, found.places[group[-1]].stop) for group in groups]
        spans = [(found.segments[row.start].start, found.segments[row.stop - 1].end) for row in rows]
        best = max(range(len(groups)), key=lambda number: credits[rows[number]].sum())

        def is_read(number: int) -> bool:
            start, end = spans[number]
            around = sum(self.spoken(*burst) for burst in bursts if burst.end > start and burst.start < end)
            between = self.spoken(min(end, spans[best][1]), max(start, spans[best][0]))
            fills_burst = explained[rows[number]].sum() >= STRAY_SHARE * around and between <= LONGEST_INTERRUPTION
            return fills_burst or credits[rows[number]].sum() >= STRAY_PHONES

        kept = [number for number in range(len(groups)) if number == best or is_read(number)]
        return [word for group in groups[kept[0] : kept[-1] + 1] for word in group]

    def _bursts(self, start: int, stop: int) -> list[_Burst]:
        rows = start + np.flatnonzero(self._speaking[start:stop])
        runs = np.split(rows, np.flatnonzero(np.diff(rows) > PAUSE) + 1)
        return [_Burst(int(run[0]), int(run[-1]) + 1) for run in runs if len(run)]

    def spoken(self, start: int, stop: int) -> int:
        return int(self._spoken_by[stop] - self._spoken_by[start])


def _with_talk(scores: Matrix, speaking: NDArray[np.bool_]) -> Matrix:
    """With columns for `TALK`, which is any speech or quiet. Other speech within the reading then costs more."""
    by_sound = scores.reshape(len(scores), -1, STATES_PER_PHONE)
    both = np.concatenate([by_sound, by_sound[:, [SILENCE, ANY_SPEECH]].max(axis=1, keepdims=True)], axis=1)
    both[:, [SILENCE, ANY_SPEECH]] -= (INTERRUPTION * speaking)[:, None, None].astype(np.float32)
    return both.reshape(len(scores), -1)


def _edge(end: int, bursts: list[_Burst], for_missing: float, halt: int, limit: int) -> int:
    """Where a reading ends whose last word ends at `end`. `halt` is the reader's own longest pause.

    A little speech after it is kept as a slip, and more if it may be a try at the words that are missing.
    """
    allowed, halt = max(EDGE_SLIP, for_missing), LONGEST_HALT if for_missing else halt
    for burst in (burst for burst in bursts if burst.end > end):
        allowed -= burst.end - max(burst.start, end)
        if burst.start - end > halt or allowed < 0:
            return end + min(max(burst.start - end, 0) // 2, MARGIN)
        end = burst.end
    return min(end + MARGIN, limit)
