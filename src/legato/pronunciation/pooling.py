"""One token is weak evidence, and a speaker's other tokens make it stronger. This is a hierarchical Bayesian model.

A speaker has an accent: none, mild or strong. For each pair of a target and a substitute, they have either a habit,
which takes some share of that target's tokens, or only the odd slip. Each token's `Rival` gives its likelihood ratio.
"""

from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from legato.pronunciation.priors import (
    ACCENTS,
    COMMON,
    DROPPED,
    HABIT_RATES,
    HABIT_STRENGTHS,
    KINDS,
    SENTENCE_TOKENS,
    SLIP_RATES,
    STRENGTH_WEIGHTS,
)

LEAST_HABIT = 0.25
"""The share of its tokens from which a substitution is reported as a habit."""
OTHER_RIVAL_ODDS = -1.5
"""A token with another best rival speaks at least this much against a habit."""

Floats = NDArray[np.float64]

_LOG_PRIORS = np.log([[[1 - habit, *(habit * STRENGTH_WEIGHTS)] for habit in by_accent] for by_accent in HABIT_RATES.T])
"""Kinds of mistake by accents by (no habit, each strength)."""
_COLUMNS = np.array([[accent, *len(ACCENTS) + np.arange(len(HABIT_STRENGTHS))] for accent in range(len(ACCENTS))])
"""For the last two of those axes, the column of `_rates`."""


class Pooled(NamedTuple):
    mistaken: Floats
    """For each token, the probability that it was said as its rival."""
    habitual: Floats
    """For each token, the probability that saying its rival is a habit."""


def pool(targets: NDArray[np.intp], rivals: NDArray[np.intp], odds: Floats) -> Pooled:
    """For one speaker's tokens. Targets and rivals are numbered as in `KINDS`."""
    if not len(odds):
        return Pooled(odds, odds)
    numbers: dict[tuple[int, int], int] = {}
    tokens = zip(targets.tolist(), rivals.tolist(), strict=True)
    pair_of = np.array([numbers.setdefault(pair, len(numbers)) for pair in tokens])
    pair_targets, pair_rivals = np.array(list(numbers)).T
    kinds = KINDS[pair_targets, pair_rivals]
    ratios, against = np.exp(odds)[:, None], np.exp(np.minimum(odds, OTHER_RIVAL_ODDS))[:, None]
    rates = _rates(min(len(odds), SENTENCE_TOKENS))[kinds]
    gains = rates[pair_of] * (ratios - 1)
    own, others = np.log1p(gains), np.log1p(HABIT_STRENGTHS * (against - 1))
    own[:, len(ACCENTS) :] -= others
    fits = _sums(pair_of, own, len(kinds))
    fits[:, len(ACCENTS) :] += _sums(targets, others, DROPPED)[pair_targets]

    # Pairs by accents by (no habit, each strength).
    joint = _LOG_PRIORS[kinds] + fits[:, _COLUMNS]
    by_accent = np.logaddexp.reduce(joint, axis=2)
    accent = np.log(ACCENTS) + by_accent.sum(axis=0)
    posterior = np.exp(joint - by_accent[:, :, None] + (accent - np.logaddexp.reduce(accent))[:, None])
    weights = np.concatenate([posterior[:, :, 0], posterior[:, :, 1:].sum(axis=1)], axis=1)

    mistaken = ((weights * rates)[pair_of] * ratios / (1 + gains)).sum(axis=1)
    return Pooled(mistaken, (weights * (rates >= LEAST_HABIT)).sum(axis=1)[pair_of])


@cache
def _rates(tokens: int) -> Floats:
    """By the kind of mistake: the slip rate under each accent, and then the strengths of a habit."""
    slip_rates = SLIP_RATES * np.where(np.arange(SLIP_RATES.shape[1]) == COMMON, 1, SENTENCE_TOKENS / tokens)
    return np.array([[*slips, *HABIT_STRENGTHS] for slips in slip_rates.T.clip(max=HABIT_STRENGTHS[0])])


def _sums(groups: NDArray[np.intp], values: Floats, count: int) -> Floats:
    sums = np.zeros((count, values.shape[1]))
    np.add.at(sums, groups, values)
    return sums
