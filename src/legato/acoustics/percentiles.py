"""Percentiles of a row of numbers. NumPy's own take many times longer to set up than a sentence's frames to sort."""

import numpy as np
from numpy.typing import NDArray


def percentile(values: NDArray[np.floating], percent: float) -> float:
    """As `np.percentile`, for one or more finite values.

    >>> percentile(np.array([4.0, 1.0, 2.0]), 75)
    3.0
    """
    ordered = np.sort(values)
    below, share = divmod((len(ordered) - 1) * percent / 100, 1)
    low, high = ordered.item(int(below)), ordered.item(int(below) + (share > 0))
    return low + share * (high - low)


def median(values: NDArray[np.floating]) -> float:
    return percentile(values, 50)
