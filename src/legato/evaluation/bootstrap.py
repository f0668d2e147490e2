"""95% intervals, by resampling whole speakers: one speaker's items are not independent of each other."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from legato.evaluation.metrics import mean

RESAMPLES = 1000
PERCENTILES = 2.5, 97.5
DECIMALS = 4

Rows = NDArray[np.intp]


@dataclass(frozen=True)
class BootstrapEstimate:
    value: float | None
    """None where the items leave it undefined."""
    low: float | None = None
    high: float | None = None
    """None for a single speaker."""


def estimate(statistic: Callable[[Rows], float], speakers: ArrayLike) -> BootstrapEstimate:
    """`statistic` scores the items at some rows. `speakers` has each item's speaker. The draws are always the same."""
    numbers = np.unique(np.asarray(speakers), return_inverse=True)[1]
    if not len(numbers) or math.isnan(value := statistic(np.arange(len(numbers)))):
        return BootstrapEstimate(None)
    rows = np.split(np.argsort(numbers, kind="stable"), np.bincount(numbers).cumsum()[:-1])
    if len(rows) < 2:
        return BootstrapEstimate(round(value, DECIMALS))
    draws = np.random.default_rng(0).integers(len(rows), size=(RESAMPLES, len(rows)))
    values = [statistic(np.concatenate([rows[speaker] for speaker in draw])) for draw in draws.tolist()]
    low, high = np.nanpercentile(values, PERCENTILES).tolist()
    return BootstrapEstimate(round(value, DECIMALS), round(low, DECIMALS), round(high, DECIMALS))


def estimate_of(metric: Callable[..., float], speakers: ArrayLike, *columns: ArrayLike) -> BootstrapEstimate:
    """For a metric that takes one array for each of `columns`."""
    arrays = [np.asarray(column) for column in columns]
    return estimate(lambda rows: metric(*(array[rows] for array in arrays)), speakers)


def estimate_mean(values: ArrayLike, speakers: ArrayLike) -> BootstrapEstimate:
    return estimate_of(mean, speakers, values)
