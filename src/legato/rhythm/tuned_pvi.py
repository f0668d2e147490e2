"""A pairwise variability index with parameters that are fitted to a task.

Kyriakopoulos et al. (2019, §2) cite the idea without a formula. This family is ours, and holds both rPVI and nPVI.
"""

import json
import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from itertools import pairwise

from legato.files import DATA

TUNINGS = "tunings.json"
PACKAGED = DATA / "grader" / TUNINGS
REFERENCE_MS = 100.0


@dataclass(frozen=True)
class Tuning:
    """The defaults give nPVI. With a `normalisation` of 0 they give rPVI."""

    balance: float = 1.0
    """The weight of a pair's first interval, from 0 to 2. The second has the rest."""
    normalisation: float = 1.0
    """The power of the pair's mean by which its difference is divided."""
    power: float = 1.0
    """Above 1 the largest differences count most, and below 1 the smallest."""


@dataclass(frozen=True)
class Tunings:
    vocalic: Tuning = Tuning()
    consonantal: Tuning = Tuning()


def tuned_pvi(durations_ms: Sequence[float], tuning: Tuning) -> float | None:
    """None for fewer than two intervals.

    >>> round(tuned_pvi([100, 200, 300], Tuning()), 2), tuned_pvi([100, 200, 300], Tuning(normalisation=0))
    (53.33, 100.0)
    """
    terms = [
        (abs(tuning.balance * a - (2 - tuning.balance) * b) / ((a + b) / 2 / REFERENCE_MS) ** tuning.normalisation)
        ** tuning.power
        for a, b in pairwise(durations_ms)
    ]
    return (math.fsum(terms) / len(terms)) ** (1 / tuning.power) if terms else None


@cache
def packaged_tunings() -> Tunings:
    stored = json.loads(PACKAGED.read_bytes())
    return Tunings(Tuning(**stored["vocalic"]), Tuning(**stored["consonantal"]))
