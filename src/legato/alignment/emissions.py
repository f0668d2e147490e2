"""The acoustic model's probabilities, as the scores that the search adds up."""

import numpy as np

from legato.acoustics.products import matrix_product
from legato.acoustics.sounds import ANY_SPEECH, GLOTTAL, MANNERS, SILENCE, SOUNDS, STATES_PER_PHONE
from legato.acoustics.spectra import Matrix

SAME_MANNER = 0.004
"""How much a phone is credited with another of its broad class, so that a mispronounced word keeps its place."""
ANY_PHONE = 0.0003
FLOOR = 1e-5
UNSCRIPTED = 0.05
"""How much speech outside the prompt is credited with each frame of speech. Higher finds more added words."""


def _confusions() -> Matrix:
    """Heard states by scored states."""
    speech = MANNERS.any(axis=0)
    sounds = np.eye(len(SOUNDS)) + SAME_MANNER * (MANNERS.T @ MANNERS) + ANY_PHONE * np.outer(speech, speech)
    table = np.zeros((len(SOUNDS), STATES_PER_PHONE, len(SOUNDS) + 1, STATES_PER_PHONE), np.float32)
    table[:, :, :ANY_SPEECH] = np.einsum("hs,ij->hisj", sounds, 0.95 * np.eye(STATES_PER_PHONE) + 0.05)
    for steady in (SILENCE, GLOTTAL):
        table[steady, :, steady] = 1
    table[:, :, ANY_SPEECH] = UNSCRIPTED
    table[SILENCE, :, ANY_SPEECH] = UNSCRIPTED / 10
    return table.reshape(len(SOUNDS) * STATES_PER_PHONE, -1)


_CONFUSIONS = _confusions()


def emissions(probabilities: Matrix) -> Matrix:
    """Frames by states, with three more columns for `ANY_SPEECH`."""
    scores = matrix_product(probabilities, _CONFUSIONS)
    scores += FLOOR
    return np.log(scores, out=scores)
