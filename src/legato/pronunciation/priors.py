"""How likely each mistake is before it is heard. These are alike for every first language, and set by judgement."""

import numpy as np

from legato.acoustics.sounds import IS_COMMON_SUBSTITUTE, IS_CONSONANT, IS_SUBSTITUTE, IS_VOWEL, SOUNDS, sound_of

DROPPED = len(SOUNDS)
"""The column, after those of the sounds, for saying nothing."""
COMMON, RARE, UNUSUAL, IMPOSSIBLE = range(4)

SLIP_RATES = np.array([[0.002, 0.0007, 1.5e-4, 1e-9], [0.02, 0.003, 2e-4, 1e-9], [0.06, 0.01, 4e-4, 1e-9]])
"""Accents by kinds of mistake: the share of tokens that a speaker without the habit says so."""
HABIT_RATES = np.array([[0.002, 0.0003, 3e-6, 1e-9], [0.08, 0.006, 3e-5, 1e-9], [0.25, 0.025, 1e-4, 1e-9]])
"""The same, for the share of speakers who have it as a habit."""
SENTENCE_TOKENS = 25
"""A shorter recording, such as a word drilled alone, is as likely as a sentence to hold an uncommon slip."""
ACCENTS = np.array([0.3, 0.35, 0.35])
"""The shares of speakers with hardly any accent, a mild one and a strong one."""
HABIT_STRENGTHS, STRENGTH_WEIGHTS = np.array([0.12, 0.3, 0.55, 0.85]), np.array([0.35, 0.3, 0.2, 0.15])
"""The shares of its tokens that a habit may take, and how often it takes each."""


def _kinds() -> np.ndarray:
    kinds = np.full((len(SOUNDS), DROPPED + 1), IMPOSSIBLE)
    kinds[:, :DROPPED][:, IS_VOWEL | IS_CONSONANT] = UNUSUAL
    kinds[:, :DROPPED][IS_SUBSTITUTE] = RARE
    kinds[:, :DROPPED][IS_COMMON_SUBSTITUTE] = COMMON
    kinds[IS_CONSONANT, DROPPED] = RARE
    kinds[[sound_of(phone) for phone in ("T", "D", "HH")], DROPPED] = COMMON
    return kinds


KINDS = _kinds()
"""Target sounds by what is said for them."""
LOG_PRIORS = np.log(ACCENTS @ (SLIP_RATES + HABIT_RATES * (HABIT_STRENGTHS @ STRENGTH_WEIGHTS)))[KINDS]
"""The same, as the log share of all learners' tokens."""
