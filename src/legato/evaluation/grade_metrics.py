"""How close grades are to marks, and guessed first languages to true ones."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from legato.evaluation.bootstrap import BootstrapEstimate, estimate_of
from legato.evaluation.metrics import mean


def pearson(marks: NDArray, grades: NDArray) -> float:
    """
    >>> round(pearson(np.array([1, 2, 3]), np.array([1, 3, 2])), 2)
    0.5
    """
    x, y = marks - marks.mean(), grades - grades.mean()
    size = math.sqrt((x @ x) * (y @ y))
    return float(x @ y / size) if size > 1e-12 else math.nan


def mean_squared_error(marks: NDArray, grades: NDArray) -> float:
    return mean((marks - grades) ** 2)


def balanced_accuracy(true: NDArray, guessed: NDArray) -> float:
    """The mean over the classes, which are numbered, of the share that was guessed rightly.

    >>> balanced_accuracy(np.array([0, 0, 0, 1]), np.array([0, 0, 0, 0]))
    0.5
    """
    counts = np.bincount(true)
    return mean(np.bincount(true, true == guessed)[counts > 0] / counts[counts > 0])


@dataclass(frozen=True)
class GradeAccuracy:
    items: int
    pcc: BootstrapEstimate
    mse: BootstrapEstimate
    speaker_pcc: BootstrapEstimate
    """Between each speaker's mean mark and mean grade."""


def grade_accuracy(marks: ArrayLike, grades: ArrayLike, speakers: Sequence[str]) -> GradeAccuracy:
    columns = np.asarray(marks, float), np.asarray(grades, float)
    names, numbers = np.unique(np.asarray(speakers), return_inverse=True)
    means = (np.bincount(numbers, column) / np.bincount(numbers) for column in columns)
    return GradeAccuracy(
        len(speakers),
        estimate_of(pearson, numbers, *columns),
        estimate_of(mean_squared_error, numbers, *columns),
        estimate_of(pearson, names, *means),
    )


@dataclass(frozen=True)
class ClassificationAccuracy:
    accuracy: BootstrapEstimate
    balanced_accuracy: BootstrapEstimate
    confusions: dict[str, dict[str, int]]
    """For each true language, how often each was guessed."""


def classification_accuracy(
    true: NDArray, guessed: NDArray, languages: Sequence[str], speakers: Sequence[str]
) -> ClassificationAccuracy:
    """`true` and `guessed` index `languages`."""
    return ClassificationAccuracy(
        estimate_of(mean, speakers, true == guessed),
        estimate_of(balanced_accuracy, speakers, true, guessed),
        {
            languages[own]: dict(
                zip(languages, np.bincount(guessed[true == own], None, len(languages)).tolist(), strict=True)
            )
            for own in np.unique(true)
        },
    )
