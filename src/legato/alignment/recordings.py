"""From a recording to the speech that is assessed: one reading, with nothing else left in its sound."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from legato.acoustics.description import EncoderDescription
from legato.acoustics.frames import Frames
from legato.acoustics.spectra import FRAME, HOP
from legato.alignment.aligner import Alignment
from legato.alignment.asides import settle_asides
from legato.alignment.emissions import emissions
from legato.alignment.evidence import has_speech
from legato.alignment.fit import speaking
from legato.alignment.given import read_alignment
from legato.alignment.losses import find_losses
from legato.alignment.offset import find_offset
from legato.alignment.script import align_learner
from legato.alignment.speech import AlignedSpeech
from legato.alignment.takes import ReadingTake, find_take
from legato.alignment.turns import ModelTurn, find_model_turns
from legato.audio import Recording, Samples
from legato.text.words import Prompt

NOTEWORTHY_TALK, NOTEWORTHY_OFFSET = 50, 3
"""Frames."""
BEGINS_LATE = "The recording begins in mid-speech, so the first words are lost. Start recording before you speak."
CUT_OFF = "The recording was cut off, so the last words are lost. Keep recording until you have finished."
IN_TURNS = "The text is read twice, line by line. Only the second reading of each line was assessed."

Encode = Callable[[Samples], Frames]


def align_all(samples: Samples, frames: Frames, prompt: Prompt, encoder: EncoderDescription) -> AlignedSpeech:
    """With all that was said taken as one reading."""
    scores, found = emissions(frames.probabilities), Alignment(())
    prompt = settle_asides(scores, prompt, encoder.costs)
    if prompt.words and has_speech(frames):
        found = align_learner(scores, prompt, int(speaking(frames.probabilities).sum()), encoder)
    return AlignedSpeech(prompt, samples, frames, scores, found, encoder)


def the_reading(speech: AlignedSpeech, recording: Recording, prompt: Prompt, encode: Encode) -> AlignedSpeech:
    """The rest is silenced and the sound encoded again, since other voices change how the encoder hears this one."""
    spoken = speaking(speech.frames.probabilities)
    if turns := find_model_turns(speech.scores, spoken, speech.alignment, speech.prompt, speech.encoder):
        speech = _without_model(speech, turns, encode)
        prompt = speech.prompt
        spoken = speaking(speech.frames.probabilities)
    if take := find_take(speech.scores, spoken, speech.alignment, speech.prompt, speech.encoder):
        samples, kept = np.zeros(len(speech.samples), np.float32), slice(take.start * HOP, take.end * HOP)
        samples[kept] = speech.samples[kept]
        left_out = int(spoken.sum() - spoken[take.start : take.end].sum())
        warnings = (*speech.warnings, *_take_warnings(take, left_out))
        speech = replace(
            align_all(samples, encode(samples), prompt, speech.encoder), turn_ends=speech.turn_ends, warnings=warnings
        )
        recording = replace(recording, is_cut_off=recording.is_cut_off and not spoken[take.end :].any())
    losses = find_losses(speech, recording)
    warnings = (*speech.warnings, *[BEGINS_LATE] * losses.begins_late, *[CUT_OFF] * losses.is_cut_off)
    return replace(speech, alignment=losses.alignment, lost=losses.words, warnings=warnings)


def _without_model(speech: AlignedSpeech, turns: Sequence[ModelTurn], encode: Encode) -> AlignedSpeech:
    """The end of a turn ends a phrase, whatever the punctuation."""
    samples, ends = speech.samples.copy(), frozenset(turn.words.start - 1 for turn in turns)
    for turn in turns:
        samples[turn.frames.start * HOP : turn.frames.stop * HOP] = 0
    words = tuple(replace(w, ends_phrase=True) if i in ends else w for i, w in enumerate(speech.prompt.words))
    speech = align_all(samples, encode(samples), replace(speech.prompt, words=words, draft=None), speech.encoder)
    return replace(speech, turn_ends=ends, warnings=(IN_TURNS,))


def with_boundaries(speech: AlignedSpeech, path: Path, encode: Encode) -> AlignedSpeech:
    """A user's times stay as they are. Where they are all late or early, the sound is moved to meet them."""
    offset = 0
    if has_speech(speech.frames):
        offset = find_offset(path, speech.prompt, speech.scores, speech.alignment, speech.encoder.evidence)
    if offset:
        samples = np.pad(speech.samples, abs(offset) * HOP)[(abs(offset) - offset) * HOP :][: len(speech.samples)]
        frames = encode(samples)
        speech = replace(speech, samples=samples, frames=frames, scores=emissions(frames.probabilities))
    found = read_alignment(path, speech.prompt, len(speech.scores), speech.scores)
    warning = (
        f"The TextGrid's boundaries are about {abs(offset) * FRAME * 1000:.0f} ms {'late' if offset > 0 else 'early'}. "
        "The times are the TextGrid's, and the scores and verdicts allow for the difference."
    )
    return replace(speech, alignment=found, unshifted=True, warnings=(warning,) * (abs(offset) >= NOTEWORTHY_OFFSET))


def _take_warnings(take: ReadingTake, left_out: int) -> tuple[str, ...]:
    times = f"from {take.start * FRAME:.1f} to {take.end * FRAME:.1f} s"
    if take.is_repeat:
        return (f"There are two readings of the text, or more. Only the last, {times}, was assessed.",)
    if left_out >= NOTEWORTHY_TALK:
        return (f"Only the reading, {times}, was assessed. Other speech around it was left out.",)
    return ()
