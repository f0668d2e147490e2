"""Where to run the acoustic model: short windows placed by the speech, so that quiet around it changes nothing."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from legato.acoustics.spectra import HOP
from legato.audio import Samples

# Lengths are in frames.
LONGEST_WINDOW = 1000
OVERLAP = 50
MARGIN = 30
LONG_QUIET = 150
SMOOTHING = 5
SHORTEST_SOUND = 6
PEAK_FRAMES = 15

ABOVE_FLOOR_DB = 6.0
BELOW_PEAK_DB = 45.0
LOUD_DB = 30.0
PADDING_DB = 40.0
"""Quiet this far under the background, at either end, was not recorded with the speech, and is not heard with it."""
DIGITAL_SILENCE_DB = -120.0


@dataclass(frozen=True)
class Window:
    """The model hears the frames of `heard`, and answers for those of `kept`."""

    heard: slice
    kept: slice


def detect_voice_activity(samples: Samples) -> list[slice]:
    """The stretches of frames that rise above the background, with a margin. None for a steady sound."""
    frames = len(samples) // HOP
    if frames < PEAK_FRAMES:
        return []
    blocks = samples[: frames * HOP].reshape(frames, HOP)
    power = (np.einsum("ij,ij->i", blocks, blocks) / HOP - blocks.mean(axis=1) ** 2).clip(0)
    padded = np.pad(power, SMOOTHING // 2, "edge")
    level = 10 * np.log10(np.convolve(padded, np.full(SMOOTHING, 1 / SMOOTHING), "valid") + 1e-20)
    peak = np.partition(level, -PEAK_FRAMES)[-PEAK_FRAMES]
    # From between the loud frames alone, so that no length of quiet around them can move it.
    loud = np.flatnonzero(level >= peak - LOUD_DB)
    floor = np.percentile(level[loud[0] : loud[-1] + 1], 5)
    active = np.flatnonzero(level > max(floor + ABOVE_FLOOR_DB, peak - BELOW_PEAK_DB, DIGITAL_SILENCE_DB))
    if not len(active):
        return []
    recorded = np.flatnonzero(power > 10 ** (max(floor - PADDING_DB, DIGITAL_SILENCE_DB) / 10))
    # A frame that ends in a zero was completed by the padding.
    first, stop = int(recorded[0]), int(recorded[-1]) + bool(blocks[recorded[-1], -1])
    runs = np.split(active, np.flatnonzero(np.diff(active) > LONG_QUIET) + 1)
    return [
        slice(max(int(run[0]) - MARGIN, first), min(int(run[-1]) + 1 + MARGIN, stop))
        for run in runs
        if min(len(run), stop - first) >= SHORTEST_SOUND
    ]


def windows_over(stretch: slice) -> list[Window]:
    """Equal, overlapping windows that answer for each frame of the stretch once."""
    count = -(-(stretch.stop - stretch.start - 2 * OVERLAP) // (LONGEST_WINDOW - 2 * OVERLAP))
    cuts = np.linspace(stretch.start + OVERLAP, stretch.stop - OVERLAP, max(count, 1) + 1).astype(int).tolist()
    cuts[0], cuts[-1] = stretch.start, stretch.stop
    return [
        Window(slice(max(start - OVERLAP, stretch.start), min(stop + OVERLAP, stretch.stop)), slice(start, stop))
        for start, stop in pairwise(cuts)
    ]
