"""Deep rhythm features (Kyriakopoulos, Knill & Gales 2019, §3): what the network is shown, and what it answers.

A pause is one more segment of a consonantal interval, as in the paper, whatever `--pauses` does to the plain measures.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from legato.acoustics.sounds import SOUNDS, sound_of
from legato.assessment import DeepRhythm, WeighedInterval
from legato.phonetics.phones import Seconds
from legato.rhythm.intervals import Segment, group_intervals
from legato.runtime import SmallModel

WEIGHTS = "rhythm.onnx"
PADDING = 0
"""Silence is never a segment's phone, so its number is free."""
UNNAMED = {"vowel": len(SOUNDS), "consonant": len(SOUNDS) + 1, "pause": len(SOUNDS) + 2}
SYMBOLS = len(SOUNDS) + len(UNNAMED)
USUAL_SEGMENT: Seconds = 0.1
LONGEST_SEGMENT: Seconds = 2.0
"""A longer pause counts as this long: the network has met none."""
KINDS = ("vocalic", "consonantal")
DECIMALS = 4

Inputs = dict[str, np.ndarray]


def rhythm_inputs(spoken: Sequence[Segment]) -> Inputs:
    """For each kind, intervals by segments: `symbols`, and `values`, which are duration and stress."""
    inputs: Inputs = {}
    for kind, intervals in zip(KINDS, group_intervals(spoken, "join"), strict=True):
        shape = max(len(intervals), 1), max(map(len, intervals), default=1)
        symbols, values = np.full(shape, PADDING, np.int64), np.zeros((*shape, 2), np.float32)
        for row, interval in enumerate(intervals):
            for column, segment in enumerate(interval):
                symbols[row, column] = sound_of(segment.phone) if segment.phone else UNNAMED[segment.kind]
                stress = 0 if segment.stressed is None else 2 * segment.stressed - 1
                values[row, column] = min(segment.duration, LONGEST_SEGMENT) / USUAL_SEGMENT, stress
        inputs |= {f"{kind}_symbols": symbols, f"{kind}_values": values}
    return inputs


@dataclass(frozen=True)
class RhythmAnswer:
    outputs: NDArray[np.float32]
    embedding: NDArray[np.float32]
    intervals: list[WeighedInterval]


class RhythmModel(SmallModel):
    def __init__(self, folder: Path) -> None:
        super().__init__(folder / WEIGHTS)

    def answer(self, spoken: Sequence[Segment]) -> RhythmAnswer:
        outputs, embedding, *attentions = self(**rhythm_inputs(spoken))
        intervals = [
            WeighedInterval("vocalic" if kind == KINDS[0] else "consonantal", group[0].start, group[-1].end, weight)
            for kind, groups, weights in zip(KINDS, group_intervals(spoken, "join"), attentions, strict=True)
            for group, weight in zip(groups, weights.tolist(), strict=False)
        ]
        return RhythmAnswer(outputs, embedding, intervals)


def pooled(answers: Sequence[RhythmAnswer], weights: Sequence[float]) -> DeepRhythm:
    """A whole recording's features, from those of its stretches."""
    weighed = [
        (interval, interval.attention * weight)
        for answer, weight in zip(answers, weights, strict=True)
        for interval in answer.intervals
    ]
    totals = {kind: math.fsum(share for i, share in weighed if i.kind == kind) for kind in KINDS}
    intervals = [
        WeighedInterval(i.kind, i.start, i.end, float(f"{share / totals[i.kind]:.{DECIMALS}g}")) for i, share in weighed
    ]
    embedding = np.average([answer.embedding for answer in answers], axis=0, weights=weights).tolist()
    return DeepRhythm(
        tuple(round(value, DECIMALS) for value in embedding), tuple(sorted(intervals, key=lambda i: i.start))
    )
