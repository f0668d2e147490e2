"""What the paper's raters listened for (§3): how the pronunciation varies, duration, and energy.

Every cue is scaled to lie around -2 to 2.
"""

import math
from bisect import bisect_left, bisect_right
from statistics import fmean, median

import numpy as np

from legato.acoustics.means import band_means
from legato.acoustics.sounds import SILENCE
from legato.acoustics.spectra import DB_PER_UNIT, FINE_BANDS, MEL_BANDS, PERIODICITY, Matrix
from legato.alignment.speech import AlignedSpeech
from legato.connected.sites import Site
from legato.phonetics.phones import is_vowel

CUES = ("network", "focus", "length", "tempo", "energy", "pause before", "pause after", "dip", "creak", "burst", "y")
"""The last marks a t or d before y, where the question is not whether the words touch, but whether the sounds merge."""

# Lengths are in frames.
NEARBY = 200
TYPICAL_PHONE = 8
ONSET_REACH = 3

VOWEL_BANDS, HISS_BANDS = range(5), range(6, 9)
"""Of the fine bands."""

STRONG_EVIDENCE = 6.0
"""Log odds beyond this count for less and less: the frames of a long sound are not independent witnesses."""


def network_odds(speech: AlignedSpeech, site: Site) -> float:
    """The recognition network's log odds (§4.1) that the site was reduced, or linked, squeezed where they are great."""
    odds = speech.likelihood(*site.heard, site.yes) - speech.likelihood(*site.heard, site.no)
    return math.asinh(min(max(odds, -200), 200) / STRONG_EVIDENCE * 2)


def measure_cues(speech: AlignedSpeech, sites: list[Site]) -> Matrix:
    """Sites by `CUES`."""
    loudness, hiss = fine_levels(speech, VOWEL_BANDS), fine_levels(speech, HISS_BANDS)
    periodicity = speech.frames.spectra[:, PERIODICITY]
    segments, columns = speech.alignment.segments, speech.alignment.columns
    starts, ends, sounds = columns.tolist()
    peaks = np.maximum.reduceat(loudness, np.minimum(2 * columns[0], len(loudness) - 1)).tolist()
    rows = []
    for site in sites:
        first, last = site.focus
        near = range(bisect_left(ends, site.start - NEARBY), bisect_left(starts, site.end + NEARBY))
        tempo = fmean([math.log((ends[row] - starts[row]) / TYPICAL_PHONE) for row in near if segments[row].phone])
        vowels = [row for row in near if is_vowel(segments[row].phone)]
        vowel_level = median([peaks[row] for row in vowels or near])
        before, after = bisect_left(ends, site.start), bisect_right(ends, site.end)
        onset = slice(max(min(first, last - ONSET_REACH), 0), last + ONSET_REACH)
        trough = min(loudness[2 * onset.start : 2 * onset.stop].tolist())
        sides = (
            max(loudness[2 * site.start : 2 * first + 1].tolist()),
            max([trough, *loudness[2 * last - 1 : 2 * site.end].tolist()]),
        )
        rows.append(
            (
                network_odds(speech, site),
                2 * math.log((last - first + 2) / TYPICAL_PHONE),
                2 * math.log((site.end - site.start) / (2 * TYPICAL_PHONE)),
                3 * tempo,
                (max(loudness[2 * first : 2 * last + 1].tolist()) - vowel_level) / 8,
                sounds[before] == SILENCE,
                after == len(sounds) or sounds[after] == SILENCE,
                (min(sides) - trough) / 10,
                3 * (0.7 - min(periodicity[onset].tolist())),
                _burst(hiss[2 * site.start : 2 * min(last + ONSET_REACH, site.end)]) / 10,
                2 * (site.kind == "coalescence"),
            )
        )
    return np.array(rows, np.float32).reshape(len(sites), len(CUES)).clip(-5, 5)


def fine_levels(speech: AlignedSpeech, bands: range) -> Matrix:
    """The mean level in dB of some of the fine bands, every 5 ms."""
    halves = (slice(first + bands.start, first + bands.stop) for first in (MEL_BANDS, MEL_BANDS + FINE_BANDS))
    return band_means(speech.frames.spectra, *halves).ravel() * DB_PER_UNIT


def _burst(levels: Matrix) -> float:
    """The height in dB of the tallest peak that has a trough on both sides, as a stop's release does."""
    rise = levels - np.minimum.accumulate(levels)
    fall = levels - np.minimum.accumulate(levels[::-1])[::-1]
    return float(np.minimum(rise, fall).max())
