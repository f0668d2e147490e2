"""How well a path explains what was heard, against a free loop of phones that may follow the sound anywhere."""

from dataclasses import dataclass
from itertools import pairwise
from math import log

import numpy as np

from legato.acoustics.sounds import ANY_SPEECH, MANNERS, SILENCE, SOUNDS, STATES_PER_PHONE
from legato.acoustics.spectra import Matrix
from legato.alignment.aligner import Alignment
from legato.phonetics.substitutions import SUBSTITUTES
from legato.text.words import Prompt

NO_LIKENESS = 3.0
"""The mean GOP cost at which a phone earns no credit. One that fits perfectly earns 1."""
LEAP = 2.0
"""The credit that a skip takes away: with skips, some words of a long text can be found in any speech."""
SUBSTITUTE_CREDIT, SAME_MANNER_CREDIT = 0.5, 0.3
"""Towards `likeness`: what a sound earns that learners say for the phone, and any other of its broad class."""

_NEAR_SOUNDS = np.maximum(
    SUBSTITUTE_CREDIT * np.array([[heard in SUBSTITUTES.get(target, ()) for heard in SOUNDS] for target in SOUNDS]),
    SAME_MANNER_CREDIT * (MANNERS.T @ MANNERS) + (1 - SAME_MANNER_CREDIT) * np.eye(len(SOUNDS)),
)


@dataclass(frozen=True)
class PromptMatch:
    phones: float
    """The credit that the prompt's phones earned."""
    of_prompt: float
    of_speech: float
    """That credit as a share of the prompt, and of the time spent speaking."""

    @property
    def mutual(self) -> float:
        """The geometric mean of the two shares."""
        return float(np.sqrt(self.of_prompt * self.of_speech))


def gop_cost(scores: Matrix, alignment: Alignment) -> Matrix:
    """For each frame, how far the aligned sound's log probability lies below the best sound's: 0 or more."""
    starts, ends, sounds = alignment.columns
    frames, states = np.arange(len(scores)), np.arange(STATES_PER_PHONE)[:, None]
    own = scores[frames, STATES_PER_PHONE * sounds.repeat(ends - starts) + states].max(axis=0)
    return np.maximum(scores[:, : STATES_PER_PHONE * ANY_SPEECH].max(axis=1) - own, 0)


def mean_costs(gop_costs: Matrix, alignment: Alignment) -> Matrix:
    """For each segment."""
    starts, ends, _ = alignment.columns
    return np.add.reduceat(gop_costs, starts) / (ends - starts)


def phone_credits(gop_costs: Matrix, alignment: Alignment) -> Matrix:
    """For each segment, from 0 to 1. Only the prompt's phones earn any."""
    return np.maximum(1 - mean_costs(gop_costs, alignment) / NO_LIKENESS, 0) * alignment.is_phone


def match(gop_costs: Matrix, alignment: Alignment, prompt: Prompt, speech_frames: int) -> PromptMatch:
    if not alignment.places:
        return PromptMatch(0, 0, 0)
    credit, (starts, ends, _) = phone_credits(gop_costs, alignment), alignment.columns
    leaps = sum(after > before + 1 for before, after in pairwise([-1, *alignment.places]))
    phones = max(float(credit.sum()) - LEAP * leaps, 0)
    frames = float(credit @ (ends - starts) * phones / max(credit.sum(), 1e-9))
    return PromptMatch(
        phones, phones / sum(len(word.citation) for word in prompt.words), frames / max(speech_frames, 1)
    )


def likeness(scores: Matrix, gop_costs: Matrix, alignment: Alignment, speech_frames: int) -> float:
    """From 0 to 1: how like the aligned phones the speech is, if a near sound earns part of a phone's credit.

    It falls with the share of the speech that the phones leave over.
    """
    (starts, ends, sounds), phones = alignment.columns, alignment.is_phone
    heard = np.add.reduceat(np.exp(scores), starts)[phones, : STATES_PER_PHONE * ANY_SPEECH]
    near = (_NEAR_SOUNDS[sounds[phones]].repeat(STATES_PER_PHONE, axis=1) * heard).sum(axis=1) / heard.sum(axis=1)
    credits = np.maximum(near, phone_credits(gop_costs, alignment)[phones])
    covered = (ends - starts)[phones].sum() / max(speech_frames, 1)
    return float(credits.mean() * np.sqrt(min(covered, 1)))


def confidence(probabilities: Matrix) -> float:
    """The mean probability of the likeliest sound, over the speech. An accent lowers it far less than noise does."""
    first, middle, last = (probabilities[:, state::STATES_PER_PHONE] for state in range(STATES_PER_PHONE))
    return float((first + middle + last).max(axis=1)[speaking(probabilities)].mean())


def frames_of_speech(scores: Matrix) -> int:
    return int((scores[:, STATES_PER_PHONE * SILENCE] < log(0.5)).sum())


def speaking(probabilities: Matrix) -> np.ndarray:
    """The frames that the acoustic model takes for speech."""
    first, middle, last = probabilities.T[STATES_PER_PHONE * SILENCE : STATES_PER_PHONE * (SILENCE + 1)]
    return first + middle + last < 0.5
