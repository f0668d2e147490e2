"""Means over parts of `Frames`, as float32.

They are compiled, since NumPy converts float16 one number at a time, and adds up short spans one column at a time.
"""

import numpy as np
from numpy.typing import NDArray

from legato.acoustics.sounds import SOUNDS, STATES_PER_PHONE
from legato.acoustics.spectra import Matrix
from legato.runtime.compilation import compiled

Halves = NDArray[np.float16]


def span_means(values: Halves, starts: NDArray[np.intp], ends: NDArray[np.intp], frames_per_row: int = 1) -> Matrix:
    """For each span of frames, the mean of its frames' rows."""
    _check_reach(ends, len(values) * frames_per_row)
    means = np.zeros((len(starts), values.shape[1]), np.float32)
    _add_span_means(_bits(values), np.ascontiguousarray(starts), np.ascontiguousarray(ends), frames_per_row, means)
    return means


def sound_means(probabilities: Matrix, starts: NDArray[np.intp], ends: NDArray[np.intp]) -> Matrix:
    """For each span of frames, the mean probability of each sound, from those of the states."""
    _check_reach(ends, len(probabilities))
    means = np.zeros((len(starts), len(SOUNDS)), np.float32)
    _add_sound_means(probabilities, np.ascontiguousarray(starts), np.ascontiguousarray(ends), means)
    return means


def band_means(values: Halves, *bands: slice) -> Matrix:
    """For each row, the mean of each band of its columns."""
    means = np.empty((len(values), len(bands)), np.float32)
    _set_band_means(_bits(values), np.array([band.indices(values.shape[1]) for band in bands]), means)
    return means


def _check_reach(ends: NDArray[np.intp], frames: int) -> None:
    """Compiled code does not check its indices. Spans come in order."""
    if len(ends) and ends[-1] > frames:
        raise IndexError(f"a span ends at frame {ends[-1]} of {frames}")


def _bits(values: Halves) -> NDArray[np.uint16]:
    """Numba has no float16."""
    return np.ascontiguousarray(values, np.float16).view(np.uint16)


@compiled
def _number(bits: np.uint16) -> np.float32:
    """A finite float16. Its fields go to their places in a float32, whose exponent's bias is greater by 112."""
    return np.uint32((bits & 0x8000) << 16 | (bits & 0x7FFF) << 13).view(np.float32) * np.float32(2.0**112)


@compiled
def _add_span_means(bits: NDArray, starts: NDArray, ends: NDArray, frames_per_row: int, means: Matrix) -> None:
    for span in range(len(starts)):
        start, end = starts[span], ends[span]
        for row in range(start // frames_per_row, (end - 1) // frames_per_row + 1):
            frames = min((row + 1) * frames_per_row, end) - max(row * frames_per_row, start)
            weight = np.float32(frames / (end - start))
            for column in range(bits.shape[1]):
                means[span, column] += weight * _number(bits[row, column])


@compiled
def _add_sound_means(probabilities: Matrix, starts: NDArray, ends: NDArray, means: Matrix) -> None:
    for span in range(len(starts)):
        weight = np.float32(1 / (ends[span] - starts[span]))
        for frame in range(starts[span], ends[span]):
            for sound in range(means.shape[1]):
                for state in range(STATES_PER_PHONE):
                    means[span, sound] += weight * probabilities[frame, STATES_PER_PHONE * sound + state]


@compiled
def _set_band_means(bits: NDArray, bands: NDArray, means: Matrix) -> None:
    for row in range(len(bits)):
        for band in range(len(bands)):
            total = 0.0
            for column in range(bands[band, 0], bands[band, 1]):
                total += _number(bits[row, column])
            means[row, band] = total / (bands[band, 1] - bands[band, 0])
