"""Fundamental frequency, by normalised cross-correlation and a Viterbi search (after Talkin's RAPT, 1995).

Frame `i` is centred on `i * STEP` seconds. The search runs twice: the first pass finds the speaker's register, and the
second is wary of pitches far from it. Creak, whose pulses come at half the rate or at none, so counts as unvoiced.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from legato.audio import SAMPLE_RATE, Samples
from legato.phonetics.phones import Seconds
from legato.runtime.compilation import compiled

Floats = NDArray[np.float32]
Mask = NDArray[np.bool_]

STEP: Seconds = 0.01
FLOOR_HZ, CEILING_HZ = 55, 700
DECIMATION = 4
RATE = SAMPLE_RATE // DECIMATION
HOP = round(RATE * STEP)
CUTOFF_HZ = 1000
RUMBLE_TAPS = 49
"""At `RATE`. Taking away a mean of this length removes rumble and most of the mains hum."""
SHORTEST_LAG, LONGEST_LAG = RATE // CEILING_HZ, RATE // FLOOR_HZ + 1
BETTER_SIDE = 0.75
"""Its weight. In a fast glide, or at the edge of a vowel, only one side of a frame is like it."""
CANDIDATES = 5
CHUNK = 2000
"""Frames that are correlated at once, which bounds the memory."""

# The search's costs are in units of correlation. Those with a distance are for each octave.
VOICED_FROM = 0.63
OCTAVE_COST = 0.04
JUMP_COST = 0.9
VOICING_COST = 0.3
QUIET_DB, QUIET_COST = 22.0, 0.03
"""Each decibel by which a frame lies further than this below the speech adds this much to the case for no voice."""
LOUD_PERCENTILE, BACKGROUND_PERCENTILE = 95, 5
BACKGROUND_DB, BACKGROUND_COST = 8.0, 0.08
"""The same for each decibel by which it fails to clear the background by this much, since hum has a pitch too."""
LEAST_BACKGROUND_DB = 18.0
"""A recording whose quietest frames are nearer than this to its loudest has no background to tell by."""
VOWEL_BONUS = 0.15
REGISTER_OCTAVES = -0.55, 0.9
"""Around the median pitch. A voice rises further than it falls."""
OUT_OF_REGISTER_COST = 1.0, 0.35


@dataclass(frozen=True)
class Track:
    hz: Floats
    """NaN where there is no voice."""
    level: Floats
    """Decibels, below `CUTOFF_HZ`, where 0 is the loud part of the speech."""


def semitones(hz: NDArray | float, reference_hz: float) -> NDArray:
    """
    >>> semitones(np.array([110.0, 440.0]), 220).tolist()
    [-12.0, 12.0]
    """
    return 12 * np.log2(np.divide(hz, reference_hz))


def frame_at(time: Seconds) -> int:
    return round(time / STEP)


def track_pitch(samples: Samples, speech: Mask | None = None, vowels: Mask | None = None) -> Track:
    """`speech` marks which of the `frame_count` frames to track. The others have no voice, and set no register.

    In the frames that `vowels` marks, less periodicity is enough.
    """
    count = frame_count(samples)
    chunks = [_candidates(samples, first, min(CHUNK, count - first)) for first in range(0, count, CHUNK)]
    octaves, strengths, power = (np.concatenate(parts) for parts in zip(*chunks, strict=True))
    if speech is None or not speech.any():
        speech = np.full(count, speech is None)
    level = 10 * np.log10(power + np.float32(1e-14))
    level -= np.percentile(level[speech] if speech.any() else level, LOUD_PERCENTILE)
    no_voice = (VOICED_FROM + QUIET_COST * (-level - QUIET_DB).clip(0)).astype(np.float32)
    if (background := np.percentile(level, BACKGROUND_PERCENTILE)) < -LEAST_BACKGROUND_DB:
        no_voice += BACKGROUND_COST * (background + BACKGROUND_DB - level).clip(0)
    if vowels is not None:
        no_voice[vowels] -= VOWEL_BONUS
    strengths[~speech] = -np.inf
    path = _best_path(octaves, strengths, no_voice)
    if (voiced := np.isfinite(path)).any():
        above = octaves - np.median(path[voiced])
        (lowest, highest), (low_cost, high_cost) = REGISTER_OCTAVES, OUT_OF_REGISTER_COST
        strengths -= low_cost * (lowest - above).clip(0) + high_cost * (above - highest).clip(0)
        path = _best_path(octaves, strengths, no_voice)
    return Track(np.exp2(path), level)


def frame_count(samples: Samples) -> int:
    return len(samples) // (HOP * DECIMATION) + 1


def runs_of(mask: Mask) -> Iterator[slice]:
    """
    >>> list(runs_of(np.array([True, False, True, True])))
    [slice(0, 1, None), slice(2, 4, None)]
    """
    edges = np.flatnonzero(np.diff(mask, prepend=False, append=False)).tolist()
    return map(slice, edges[::2], edges[1::2])


def _candidates(samples: Samples, first: int, count: int) -> tuple[Floats, Floats, Floats]:
    """For each frame, the log2 of the likeliest pitches and their strengths, and its power."""
    reach = LONGEST_LAG + 1
    low = _low_band(samples, (first - 1) * HOP - reach, (first + count) * HOP + reach)
    # A frame is two hops long. It is compared with what lies both before and after it, which keeps it centred.
    shifted = sliding_window_view(sliding_window_view(low, HOP), 2 * reach + 1, axis=0)[::HOP]
    products = np.einsum("fh,fhl->fl", shifted[:, :, reach], shifted)
    products = products[:-1] + products[1:]
    total = np.concatenate([[0], np.cumsum(np.square(low, dtype=np.float64))])
    sizes = np.sqrt((total[2 * HOP :] - total[: -2 * HOP]).clip(1e-14)).astype(np.float32)
    sizes = sliding_window_view(sizes, 2 * reach + 1)[::HOP]
    later, earlier = np.s_[:, reach:], np.s_[:, reach::-1]
    products /= sizes[:, reach, None] * sizes
    both = products[later], products[earlier]
    correlation = BETTER_SIDE * np.maximum(*both) + (1 - BETTER_SIDE) * np.minimum(*both)
    return *_peaks(correlation), np.square(sizes[:, reach])


def _low_band(samples: Samples, start: int, stop: int) -> Floats:
    """The samples at `RATE` from `start` to `stop`, with silence beyond the recording."""
    low_pass, high_pass = _filters()
    margin = len(low_pass) // 2 + RUMBLE_TAPS // 2 * DECIMATION
    first, last = start * DECIMATION - margin, (stop - 1) * DECIMATION + margin + 1
    part = np.zeros(last - first, np.float32)
    inside = samples[max(first, 0) : last]
    part[max(-first, 0) :][: len(inside)] = inside
    low = np.einsum("st,t->s", sliding_window_view(part, len(low_pass))[::DECIMATION], low_pass)
    return np.convolve(low, high_pass, "valid")


@cache
def _filters() -> tuple[Floats, Floats]:
    low_pass = np.sinc(np.arange(-16, 17) * 2 * CUTOFF_HZ / SAMPLE_RATE) * np.hanning(33)
    high_pass = -np.hanning(RUMBLE_TAPS) / np.hanning(RUMBLE_TAPS).sum()
    high_pass[RUMBLE_TAPS // 2] += 1
    return (low_pass / low_pass.sum()).astype(np.float32), high_pass.astype(np.float32)


@compiled
def _peaks(correlation: Floats) -> tuple[Floats, Floats]:
    """A child's period is only a few samples, so each peak is placed on the cosine through its three points."""
    octaves = np.empty((len(correlation), CANDIDATES), np.float32)
    strengths = np.empty((len(correlation), CANDIDATES), np.float32)
    for frame in range(len(correlation)):
        for place in range(CANDIDATES):
            octaves[frame, place], strengths[frame, place] = 0, -np.inf
        for lag in range(SHORTEST_LAG, LONGEST_LAG + 1):
            before, at, after = correlation[frame, lag - 1], correlation[frame, lag], correlation[frame, lag + 1]
            if at < 0.2 or at <= before or at < after:
                continue
            turn = np.arccos(min(max((before + after) / (2 * at), -0.9), 0.9999))
            phase = np.arctan((after - before) / (2 * at * np.sin(turn)))
            period = lag + phase / turn
            strength = min(at / np.cos(phase), 1.0) - OCTAVE_COST * np.log2(period * 200 / RATE)
            weakest = 0
            for place in range(CANDIDATES):
                if strengths[frame, place] < strengths[frame, weakest]:
                    weakest = place
            if strength > strengths[frame, weakest]:
                octaves[frame, weakest], strengths[frame, weakest] = np.log2(RATE / period), strength
    return octaves, strengths


@compiled
def _best_path(octaves: Floats, strengths: Floats, no_voice: Floats) -> Floats:
    """The log2 of each frame's pitch, or NaN. The last state is that of no voice."""
    count = len(octaves)
    totals = np.empty((count, CANDIDATES + 1))
    came_from = np.empty((count, CANDIDATES + 1), np.uint8)
    for frame in range(count):
        for state in range(CANDIDATES + 1):
            best = -np.inf if frame else 0.0
            came_from[frame, state] = CANDIDATES
            for previous in range(CANDIDATES + 1 if frame else 0):
                if state < CANDIDATES and previous < CANDIDATES:
                    cost = JUMP_COST * abs(octaves[frame, state] - octaves[frame - 1, previous])
                else:
                    cost = VOICING_COST * (state != previous)
                if totals[frame - 1, previous] - cost > best:
                    best, came_from[frame, state] = totals[frame - 1, previous] - cost, previous
            totals[frame, state] = best + (strengths[frame, state] if state < CANDIDATES else no_voice[frame])
    path = np.empty(count, np.float32)
    state = CANDIDATES
    for last in range(CANDIDATES):
        if totals[count - 1, last] > totals[count - 1, state]:
            state = last
    for frame in range(count - 1, -1, -1):
        path[frame] = octaves[frame, state] if state < CANDIDATES else np.nan
        state = came_from[frame, state]
    return path
