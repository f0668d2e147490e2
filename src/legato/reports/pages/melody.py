"""The pitch line over the words. Each word has a small picture of its own, so the line wraps as the text does."""

import math
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby

import numpy as np

from legato.assessment import Assessment, Pause, Phrase, Word
from legato.phonetics.phones import Seconds, is_vowel
from legato.phonetics.tunes import ARROWS
from legato.reports.intonation import median_hz, pitch_points

REACH = 12.0
"""Semitones above and below the speaker's median. Each picture is twice this high, and `WIDTH` wide."""
WIDTH = 100
EMS_PER_SECOND, WIDEST_EMS = 11.0, 14.0
BEAT_FROM = 0.5
"""The prominence from which a word's stressed vowel is marked as a beat."""

Point = tuple[Seconds, float]


@dataclass(frozen=True)
class PitchCell:
    text: str
    ems: float
    own: str
    model: str
    """SVG paths."""
    beat: tuple[float, float] | None
    """Its left edge and its width."""
    is_focus: bool
    ends_phrase: bool
    arrow: str
    pause: Pause | None


class PitchPicture:
    """`other` is another reading of the text, whose pitch then stands in the place of the result's model line."""

    def __init__(self, result: Assessment, other: Assessment | None = None) -> None:
        self._result, self._other = result, other
        self._median, self._other_median = median_hz(result.pitch), median_hz(other.pitch if other else None)
        self._foci = {phrase.focus for phrase in result.phrases if phrase.first < phrase.last}
        self._ends: Mapping[int, Phrase] = {phrase.last: phrase for phrase in result.phrases}
        self.has_pitch, self.has_other = self._median is not None, self._other_median is not None

    def cell(self, index: int, counterpart: Word | None = None) -> PitchCell | None:
        """None for a word that takes no time."""
        word, phrase = self._result.words[index], self._ends.get(index)
        if word.start is None or word.end is None or word.end <= word.start:
            return None
        if self._other and self.has_other:
            model = _voice_path(self._other, counterpart, self._other_median) if counterpart else ""
        else:
            model = self._model_path(word.start, word.end) if word.status == "said" else ""
        return PitchCell(
            word.text or "…",
            min((word.end - word.start) * EMS_PER_SECOND, WIDEST_EMS),
            _voice_path(self._result, word, self._median),
            model,
            _beat(word, word.start, word.end) if index in self._foci or (word.prominence or 0) >= BEAT_FROM else None,
            index in self._foci,
            phrase is not None,
            ARROWS[phrase.tune] if phrase and word.ends_phrase else "",
            word.pause,
        )

    def _model_path(self, start: Seconds, end: Seconds) -> str:
        corners = self._result.pitch.model if self._result.pitch else ()
        first, stop = bisect_left(corners, (start,)), bisect_right(corners, (end,))
        if not (near := corners[max(first - 1, 0) : stop + 1]):
            return ""
        times = [start, *(time for time, _ in corners[first:stop]), end]
        tones = np.interp(times, [time for time, _ in near], [tone for _, tone in near]).tolist()
        return _path([zip(times, tones, strict=True)], start, end)


def _voice_path(result: Assessment, word: Word, median: float | None) -> str:
    """The line is broken where there is no voice."""
    if result.pitch is None or median is None or word.start is None or word.end is None:
        return ""
    points, step = pitch_points(result.pitch, word.start, word.end), result.pitch.step
    runs = groupby(enumerate(points), lambda item: round(item[1][0] / step) - item[0])
    tones = ([(time, 12 * math.log2(hz / median)) for _, (time, hz) in run] for _, run in runs)
    return _path([run for run in tones if len(run) > 1], word.start, word.end)


def _path(runs: Sequence[Iterable[Point]], start: Seconds, end: Seconds) -> str:
    def place(time: Seconds, tone: float) -> str:
        across = min(max((time - start) / max(end - start, 0.01), 0), 1)
        return f"{WIDTH * across:.0f} {min(max(REACH - tone, 0), 2 * REACH):.1f}"

    return "".join("M" + "L".join(place(*point) for point in run) for run in runs)


def _beat(word: Word, start: Seconds, end: Seconds) -> tuple[float, float] | None:
    vowels = [phone for phone in word.phones if is_vowel(phone.phone)]
    if not (stressed := [vowel for vowel in vowels if vowel.phone.endswith("1")] or vowels[:1]):
        return None
    scale = WIDTH / (end - start)
    return round((stressed[-1].start - start) * scale, 1), round((stressed[-1].end - stressed[-1].start) * scale, 1)
