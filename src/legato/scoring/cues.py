"""What is measured over each phone's frames: goodness of pronunciation, pitch, loudness, length and spectrum."""

from functools import cache

import numpy as np
from numpy.typing import NDArray

from legato.acoustics.sounds import GLOTTAL, IS_VOWEL, IS_WEAK_VOWEL, MANNERS, SILENCE, SOUNDS, sound_of
from legato.acoustics.spectra import FRAME, MEL_BANDS, PERIODICITY, PITCH, Matrix

GOODNESS = ("gop", "log_probability", "probability", "peak", "gop_cost", "manner", "entropy", "silence", "weakness")
"""`gop` is the expected sound's mean log probability, and `gop_cost` how far that lies below the best sound's."""
VOICE = ("periodicity", "pitch", "pitch_slope", "loudness", "peak_loudness", "length", "relative_length")
"""Pitch is in octaves, and like loudness and relative length is measured from the stretch's usual value."""

FLOOR = 1e-4
VOICED = 0.55
"""The periodicity above which a frame's pitch is believed."""
PITCH_REACH = 0.7
"""Octaves from the median. A pitch beyond is an octave error or creak."""
LOUDNESS_BANDS = slice(8, 56)
"""About 300 to 3,000 Hz, which every microphone and telephone keeps."""
CEPSTRA, CEPSTRAL_BANDS = 12, 60


class Spans:
    """The frames of some phones, end to end, without the pauses between them."""

    def __init__(self, starts: NDArray[np.int64], ends: NDArray[np.int64]) -> None:
        self.lengths = ends - starts
        self.firsts = np.cumsum(self.lengths) - self.lengths
        self.phone = np.repeat(np.arange(len(starts)), self.lengths)
        self.frames = np.arange(len(self.phone)) + (starts - self.firsts)[self.phone]
        self._averages = ((self.phone == np.arange(len(starts))[:, None]) / self.lengths[:, None]).astype(np.float32)
        self._pairs, firsts = np.unique(self.frames // 2, return_index=True)
        self._pair_averages = np.add.reduceat(self._averages, firsts, axis=1)

    def mean(self, values: NDArray) -> Matrix:
        return self._averages @ values

    def max(self, values: NDArray) -> Matrix:
        return np.maximum.reduceat(values, self.firsts)

    def mean_of_pairs(self, states: NDArray[np.float16]) -> Matrix:
        """Of a whole recording's states, which have one row for two frames."""
        return self._pair_averages @ states[self._pairs].astype(np.float32)


def _accepted() -> Matrix:
    """Expected sounds by heard ones. The dictionary does not tell its weak vowels apart, and t may be glottal."""
    table = np.eye(len(SOUNDS), dtype=np.float32)
    schwas = [sound_of("AH0"), sound_of("IH0")]
    table[np.ix_(schwas, schwas)] = 1
    table[sound_of("T"), GLOTTAL] = 1
    return table


_ACCEPTED = _accepted()
_SAME_MANNER = (MANNERS.T @ MANNERS).astype(np.float32)


def goodness(heard: Matrix, sounds: NDArray[np.int64], spans: Spans) -> Matrix:
    """Phones by `GOODNESS` (Witt & Young 2000), from the probability of each sound in each of the frames."""
    expected = sounds[spans.phone]
    own = np.einsum("fs,fs->f", heard, _ACCEPTED[expected])
    log_own = np.log(own + FLOOR)
    by_frame = [
        log_own,
        own,
        (np.log(heard.max(axis=1) + FLOOR) - log_own).clip(0),
        np.einsum("fs,fs->f", heard, _SAME_MANNER[expected]),
        -np.einsum("fs,fs->f", heard, np.log(heard + FLOOR)),
        heard[:, SILENCE],
        heard[:, IS_WEAK_VOWEL].sum(axis=1),
    ]
    gop, probability, *others = spans.mean(np.column_stack(by_frame)).T
    return np.column_stack([gop, np.log(probability + FLOOR), probability, spans.max(own), *others])


def voice(spectra: Matrix, sounds: NDArray[np.int64], spans: Spans) -> Matrix:
    """Phones by `VOICE`."""
    vowels = IS_VOWEL[sounds]
    voiced = spectra[:, PERIODICITY] > VOICED
    pitch = spectra[:, PITCH] - (np.median(spectra[voiced, PITCH]) if voiced.any() else 0)
    believed = np.flatnonzero(voiced & (np.abs(pitch) < PITCH_REACH))
    contour = np.interp(np.arange(len(pitch)), believed, pitch[believed]) if len(believed) else np.zeros(len(pitch))
    slope = contour[spans.firsts + spans.lengths - 1] - contour[spans.firsts]
    loudness = spectra[:, LOUDNESS_BANDS].mean(axis=1)
    loudness -= loudness[vowels[spans.phone]].mean() if vowels.any() else loudness.mean()
    periodicity, level, mean_loudness = spans.mean(np.column_stack([spectra[:, PERIODICITY], contour, loudness])).T
    length = np.log(spans.lengths * FRAME)
    peak = spans.max(loudness)
    return np.column_stack([periodicity, level, slope, mean_loudness, peak, length, length - length.mean()])


def cepstral_moments(spectra: Matrix, spans: Spans) -> NDArray[np.float16]:
    cepstra = spectra[:, :MEL_BANDS][:, :CEPSTRAL_BANDS] @ _cosines()
    return np.stack([spans.mean(cepstra), spans.mean(cepstra**2)], axis=1).astype(np.float16)


@cache
def _cosines() -> Matrix:
    """Without the first coefficient, which is loudness."""
    angles = np.outer(np.arange(CEPSTRAL_BANDS) + 0.5, np.arange(1, CEPSTRA + 1)) * np.pi / CEPSTRAL_BANDS
    return (np.cos(angles) * np.sqrt(2 / CEPSTRAL_BANDS)).astype(np.float32)
