"""What the paper's raters listened for (§3): how the pronunciation varies, duration, and energy.

Every cue is scaled to lie around -2 to 2.
"""

import numpy as np

from legato.acoustics.sounds import IS_VOWEL, SILENCE
from legato.acoustics.spectra import DB_PER_UNIT, FINE_BANDS, MEL_BANDS, PERIODICITY, Matrix
from legato.alignment.speech import AlignedSpeech
from legato.connected.sites import Site

CUES = ("network", "focus", "length", "tempo", "energy", "pause before", "pause after", "dip", "creak", "burst", "y")
"""The last marks a t or d before y, where the question is not whether the words touch, but whether the sounds merge."""

# Lengths are in frames.
NEARBY = 200
TYPICAL_PHONE = 8
ONSET_REACH = 3

STRONG_EVIDENCE = 6.0
"""Log odds beyond this count for less and less: the frames of a long sound are not independent witnesses."""


def network_odds(speech: AlignedSpeech, site: Site) -> float:
    """The recognition network's log odds (§4.1) that the site was reduced, or linked, squeezed where they are great."""
    odds = speech.likelihood(*site.heard, site.yes) - speech.likelihood(*site.heard, site.no)
    return float(np.arcsinh(np.clip(odds, -200, 200) / STRONG_EVIDENCE * 2))


def measure_cues(speech: AlignedSpeech, sites: list[Site]) -> Matrix:
    """Sites by `CUES`."""
    bands = _fine_bands(speech)
    loudness, hiss = bands[:, :5].mean(axis=1), bands[:, 6:9].mean(axis=1)
    periodicity = speech.frames.spectra[:, PERIODICITY].astype(np.float32)
    starts, ends, sounds = speech.alignment.columns
    phones = np.array([bool(segment.phone) for segment in speech.alignment.segments])
    vowels = np.append(IS_VOWEL, False)[sounds]
    peaks = np.maximum.reduceat(loudness, np.minimum(2 * starts, len(loudness) - 1))
    rows = []
    for site in sites:
        first, last = site.focus
        near = slice(np.searchsorted(ends, site.start - NEARBY), np.searchsorted(starts, site.end + NEARBY))
        tempo = np.log((ends[near] - starts[near])[phones[near]] / TYPICAL_PHONE).mean()
        vowel_level = np.median(peaks[near][vowels[near]] if vowels[near].any() else peaks[near])
        before, after = np.searchsorted(ends, site.start), np.searchsorted(ends, site.end, "right")
        onset = slice(max(min(first, last - ONSET_REACH), 0), last + ONSET_REACH)
        trough = loudness[2 * onset.start : 2 * onset.stop].min()
        sides = (
            loudness[2 * site.start : 2 * first + 1].max(),
            loudness[2 * last - 1 : 2 * site.end].max(initial=trough),
        )
        rows.append(
            (
                network_odds(speech, site),
                2 * np.log((last - first + 2) / TYPICAL_PHONE),
                2 * np.log((site.end - site.start) / (2 * TYPICAL_PHONE)),
                3 * tempo,
                (loudness[2 * first : 2 * last + 1].max() - vowel_level) / 8,
                sounds[before] == SILENCE,
                after == len(sounds) or sounds[after] == SILENCE,
                (min(sides) - trough) / 10,
                3 * (0.7 - periodicity[onset].min()),
                _burst(hiss[2 * site.start : 2 * min(last + ONSET_REACH, site.end)]) / 10,
                2 * (site.kind == "coalescence"),
            )
        )
    return np.array(rows, np.float32).reshape(len(sites), len(CUES)).clip(-5, 5)


def _fine_bands(speech: AlignedSpeech) -> Matrix:
    """Levels in dB, every 5 ms."""
    return speech.frames.spectra[:, MEL_BANDS:PERIODICITY].reshape(-1, FINE_BANDS).astype(np.float32) * DB_PER_UNIT


def _burst(levels: Matrix) -> float:
    """The height in dB of the tallest peak that has a trough on both sides, as a stop's release does."""
    rise = levels - np.minimum.accumulate(levels)
    fall = levels - np.minimum.accumulate(levels[::-1])[::-1]
    return float(np.minimum(rise, fall).max())
