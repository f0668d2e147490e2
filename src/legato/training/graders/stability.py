"""How far scores move when the same recordings are degraded, or played faster or slower."""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from legato.assessor import Assessor
from legato.audio import Recording, Samples
from legato.corpus.audio import recording_of
from legato.corpus.entry import Entry, speaker_of
from legato.corpus.processing import LeftOut, Progress, process_entries
from legato.errors import InputError
from legato.evaluation.bootstrap import BootstrapEstimate, estimate_mean
from legato.evaluation.degradation import TRIALS
from legato.evaluation.tables import INTERVALS, Lines, figure, recording_lines, table
from legato.scoring.grader import MARKED


@dataclass(frozen=True)
class Movement:
    scored: int
    mean: dict[str, BootstrapEstimate]
    """The changed recording's score less the original's."""
    total_absolute: BootstrapEstimate


@dataclass(frozen=True)
class Stability:
    recordings: int
    conditions: dict[str, Movement]
    left_out: list[LeftOut]


def measure_stability(entries: Sequence[Entry], assessor: Assessor, progress: Progress) -> Stability:
    def movements(entry: Entry) -> NDArray:
        def scores(samples: Samples) -> NDArray:
            found = assessor.assess(Recording(samples.astype(np.float32)), entry.text or None).scores
            return np.array([getattr(found, name, np.nan) for name in MARKED])

        samples, rng = recording_of(entry).samples, np.random.default_rng(zlib.crc32(entry.id.encode()))
        if np.isnan(original := scores(samples)).any():
            raise InputError("it has no scores as it is")
        return np.array([scores(change(samples, rng)) - original for change in TRIALS.values()])

    found = process_entries(progress(entries, "assessing"), movements)
    speakers, conditions = np.array([speaker_of(entry) for entry, _ in found.done]), {}
    for name, moved in zip(TRIALS, np.stack([moved for _, moved in found.done], axis=1), strict=True):
        scored = ~np.isnan(moved[:, 0])
        means = {
            score: estimate_mean(own, speakers[scored]) for score, own in zip(MARKED, moved[scored].T, strict=True)
        }
        absolute = estimate_mean(np.abs(moved[scored, MARKED.index("total")]), speakers[scored])
        conditions[name] = Movement(int(scored.sum()), means, absolute)
    return Stability(len(found.done), conditions, found.left_out)


def stability_lines(stability: Stability) -> Lines:
    def cells(own: Movement) -> list[str]:
        return [str(own.scored), *(figure(each, 2) for each in (*own.mean.values(), own.total_absolute))]

    yield f"The mean change in the scores of {stability.recordings} recordings"
    yield from table(
        ["", "still scored", *MARKED, "total, either way"],
        *([name, *cells(own)] for name, own in stability.conditions.items()),
    )
    yield INTERVALS
    yield from recording_lines("Left out", stability.left_out)
