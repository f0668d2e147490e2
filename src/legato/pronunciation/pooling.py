"""One token is weak evidence, and a speaker's other tokens make it stronger. This is a hierarchical Bayesian model.

A speaker has an accent: none, mild or strong. For each pair of a target and a substitute, they have either a habit,
which takes some share of that target's tokens, or only the odd slip. Each token's `Rival` gives its likelihood ratio.
"""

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


class Pooled(NamedTuple):
    mistaken: Floats
    """For each token, the probability that it was said as its rival."""
    habitual: Floats
    """For each token, the probability that saying its rival is a habit."""


def pool(targets: NDArray[np.intp], rivals: NDArray[np.intp], odds: Floats) -> Pooled:
    """For one speaker's tokens. Targets and rivals are numbered as in `KINDS`."""
    if not len(odds):
        return Pooled(odds, odds)
    pairs, pair_of = np.unique(targets * (DROPPED + 1) + rivals, return_inverse=True)
    pair_targets, kinds = pairs // (DROPPED + 1), KINDS.ravel()[pairs]
    ratios, against = np.exp(odds), np.exp(np.minimum(odds, OTHER_RIVAL_ODDS))
    # The columns are the slip rate under each accent, and then the strengths of a habit.
    slip_rates = SLIP_RATES * np.where(np.arange(SLIP_RATES.shape[1]) == COMMON, 1, max(SENTENCE_TOKENS / len(odds), 1))
    rates = np.hstack([slip_rates.T[kinds].clip(max=HABIT_STRENGTHS[0]), np.tile(HABIT_STRENGTHS, (len(pairs), 1))])
    own = np.log1p(rates[pair_of] * (ratios[:, None] - 1))
    fits = _sums(pair_of, own, len(pairs))
    others = np.log1p(HABIT_STRENGTHS * (against[:, None] - 1))
    fits[:, len(ACCENTS) :] += _sums(targets, others, DROPPED)[pair_targets] - _sums(pair_of, others, len(pairs))

    # Pairs by accents by (no habit, each strength).
    habit = HABIT_RATES.T[kinds][:, :, None]
    slips = np.log1p(-habit) + fits[:, : len(ACCENTS), None]
    joint = np.concatenate([slips, np.log(habit * STRENGTH_WEIGHTS) + fits[:, None, len(ACCENTS) :]], axis=2)
    by_accent = np.logaddexp.reduce(joint, axis=2)
    accent = np.log(ACCENTS) + by_accent.sum(axis=0)
    posterior = np.exp(joint - by_accent[:, :, None] + (accent - np.logaddexp.reduce(accent))[:, None])
    weights = np.hstack([posterior[:, :, 0], posterior[:, :, 1:].sum(axis=1)])

    mistaken = (weights[pair_of] * rates[pair_of] * ratios[:, None] / np.exp(own)).sum(axis=1)
    return Pooled(mistaken, (weights * (rates >= LEAST_HABIT)).sum(axis=1)[pair_of])


def _sums(groups: NDArray[np.intp], values: Floats, count: int) -> Floats:
    sums = np.zeros((count, values.shape[1]))
    np.add.at(sums, groups, values)
    return sums
