"""A stretch of speech as a few dozen plain measures. One that the stretch is too short for is NaN."""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from legato.acoustics.sounds import IS_VOWEL
from legato.rhythm.intervals import Segment
from legato.rhythm.measures import BASELINE, Rhythm, measure_rhythm
from legato.rhythm.tuned_pvi import Tunings
from legato.scoring.phones import COLUMN, Phones
from legato.scoring.stretches import SHORTEST, USUAL

Vector = NDArray[np.float32]

ISOCHRONY = (
    *("stressed_mean", "stressed_delta", "unstressed_mean", "unstressed_delta"),
    *("stress_mean_ratio", "stress_delta_ratio"),
)
TIMING = (*BASELINE, *ISOCHRONY, "tuned_pvi_v", "tuned_pvi_c", "articulation_rate")
LONG_PAUSE = 0.25
"""Seconds."""
MOST_HESITATION = 1.0
"""Seconds. One long interruption does not make a halting speaker."""
UNHEARD = 0.05
"""The peak probability below which a phone was not there at all."""

_FITS = [COLUMN[name] for name in ("gop", "log_probability", "probability", "gop_cost", "manner", "entropy")]
_PROMINENCE = [COLUMN[name] for name in ("length", "peak_loudness", "pitch", "weakness")]
_MELODY = [COLUMN[name] for name in ("pitch", "pitch_slope", "peak_loudness", "length")]


def summarise(table: Phones, tunings: Tunings) -> Vector:
    parts = pronunciation_measures(table), pitch_measures(table), timing_measures(table.spoken, tunings)
    return np.concatenate(parts, dtype=np.float32)


def pronunciation_measures(table: Phones) -> Vector:
    """Goodness of pronunciation, over the phones that are not excused."""
    judged, vowels = ~table.excused, IS_VOWEL[table.sounds]
    groups = np.array([judged, judged & vowels, judged & ~vowels, judged & (table.cue("word_last") > 0)])
    fits = np.concatenate([table.cues[:, _FITS], table.cue("peak")[:, None] < UNHEARD], axis=1)
    return _means(groups, fits).ravel()


def pitch_measures(table: Phones) -> Vector:
    """How far the vowels' pitch, loudness and length move, and how far stress and function words set them apart."""
    vowels, function = IS_VOWEL[table.sounds], table.cue("function_word") > 0
    stressed = (table.cue("main_stress") > 0) & ~function
    groups = np.array([stressed, (table.cue("unstressed") > 0) & ~function, vowels & function])
    main, unstressed, small_words = _means(groups, table.cues[:, _PROMINENCE])
    melody = table.cues[vowels][:, _MELODY]
    if (count := len(melody)) > 1:
        spread = np.sqrt(((melody - melody.sum(axis=0) / count) ** 2).sum(axis=0) / count)
        moves = [spread, np.abs(melody[1:] - melody[:-1]).sum(axis=0) / (count - 1), melody[-1]]
    else:
        moves = [np.full(3 * len(_MELODY), np.nan)]
    return np.concatenate([main - unstressed, main - small_words, *moves])


def timing_measures(spoken: Sequence[Segment], tunings: Tunings) -> Vector:
    """Rhythm, tempo and the pauses that `spoken` lists."""
    rhythm = measure_rhythm(spoken, "exclude", tunings)
    pauses = [segment.duration for segment in spoken if segment.kind == "pause"]
    syllables = max(sum(segment.kind == "vowel" for segment in spoken), 1)
    hesitation = [
        math.log(max(sum(segment.duration for segment in spoken), 0.01) / syllables),
        math.sqrt(sum(pauses) / syllables),
        math.sqrt(max(pauses, default=0)),
        len(pauses) / syllables,
        sum(pause >= LONG_PAUSE for pause in pauses) / syllables,
    ]
    return np.concatenate([rhythm_measures(rhythm, TIMING), hesitation], dtype=np.float32)


def hesitancy(table: Phones) -> float:
    """Seconds of hesitation in a stretch of the usual length, less the first `LONG_PAUSE` of each."""
    lost = (segment.duration - LONG_PAUSE for segment in table.spoken if segment.kind == "pause")
    return sum(min(max(seconds, 0), MOST_HESITATION) for seconds in lost) * USUAL / max(len(table), SHORTEST)


def rhythm_measures(rhythm: Rhythm, names: Sequence[str] = BASELINE) -> Vector:
    """As logarithms, since durations have long tails."""
    return np.log1p(np.array([getattr(rhythm, name) for name in names], np.float32))


def _means(groups: NDArray[np.bool_], values: NDArray) -> Vector:
    counts = groups.sum(axis=1, keepdims=True)
    return groups @ values / np.where(counts, counts, np.nan)


def mean_states(table: Phones) -> Vector:
    return table.states.mean(axis=0, dtype=np.float32)
