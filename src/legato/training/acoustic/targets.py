"""What each frame may be. Where the sound is not known, the model is trained on the sum over those allowed."""

from dataclasses import dataclass

import numpy as np
import torch
from numpy.typing import NDArray

from legato.acoustics.sounds import (
    GLOTTAL,
    IS_CONSONANT,
    IS_VOWEL,
    IS_WEAK_VOWEL,
    SILENCE,
    SOUNDS,
    STATES_PER_PHONE,
    sound_of,
)
from legato.alignment.aligner import Alignment
from legato.corpus.ratings import RIGHT
from legato.phonetics.phones import is_vowel
from legato.training.speech import Utterance

DOUBTED_MARK = 1.5
"""Below this mean mark out of 2, a learner's phone is taught only as some vowel, or some consonant."""

_ONLY = np.eye(len(SOUNDS), dtype=bool)
_SCHWA = _ONLY[sound_of("AH0")] | _ONLY[sound_of("IH0")]


@dataclass(frozen=True)
class Targets:
    ends: NDArray[np.float64]
    """The frame at which each segment ends."""
    allowed: NDArray[np.bool_]
    """Segments by sounds."""

    def at(self, frames: NDArray[np.floating]) -> NDArray[np.bool_]:
        """Frames by states, for frame centres that need not be whole, as after a change of speed."""
        segment = np.searchsorted(self.ends, frames).clip(max=len(self.ends) - 1)
        starts = np.append(0, self.ends[:-1])[segment]
        third = (
            (STATES_PER_PHONE * (frames - starts) / (self.ends[segment] - starts))
            .astype(int)
            .clip(0, STATES_PER_PHONE - 1)
        )
        states = self.allowed[segment][:, :, None] & (third[:, None] == np.arange(STATES_PER_PHONE))[:, None, :]
        for steady in (SILENCE, GLOTTAL):
            states[:, steady] = self.allowed[segment, steady, None] & (np.arange(STATES_PER_PHONE) == 1)
        return states.reshape(len(frames), -1)


def targets_of(alignment: Alignment, utterance: Utterance) -> Targets:
    allowed = _ONLY[[segment.sound for segment in alignment.segments]]
    for word, place in alignment.places.items():
        rows = [row for row in place if alignment.segments[row].phone]
        phones = [alignment.segments[row].phone for row in rows]
        marks = utterance.marks[word].of_phones(phones) if utterance.marks else [RIGHT] * len(phones)
        typed = utterance.prompt.words[word]
        for row, phone, mark in zip(rows, phones, marks, strict=True):
            sound = sound_of(phone)
            if mark < DOUBTED_MARK:
                allowed[row] = IS_VOWEL if IS_VOWEL[sound] else IS_CONSONANT | _ONLY[SILENCE]
            elif IS_VOWEL[sound] and typed.has_weak_form:
                vowels = [sound_of(p) for form in typed.readings[0][0].forms for p in form.phones if is_vowel(p)]
                allowed[row, vowels] = True
            elif _SCHWA[sound]:
                # The dictionary does not tell its two weak vowels apart with any consistency.
                allowed[row] |= _SCHWA
            if not utterance.native and IS_WEAK_VOWEL[sound] and not typed.has_weak_form and mark < RIGHT:
                allowed[row] = IS_VOWEL
    return Targets(np.array([segment.end for segment in alignment.segments], float), allowed)


def allowed_loss(logits: torch.Tensor, allowed: torch.Tensor) -> torch.Tensor:
    logits = logits.float()
    return (logits.logsumexp(-1) - logits.masked_fill(~allowed, -1e4).logsumexp(-1)).mean()
