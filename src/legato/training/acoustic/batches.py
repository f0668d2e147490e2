"""Training batches: stretches of one length, placed by the speech as in use, sped up or slowed, and degraded."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from scipy.signal import resample_poly

from legato.acoustics.sounds import SILENCE, SOUNDS
from legato.acoustics.spectra import HOP, spectra
from legato.acoustics.windows import LONGEST_WINDOW, MARGIN
from legato.evaluation.degradation import coloured_noise, degraded, not_speech, with_noise
from legato.training.acoustic.targets import Targets
from legato.training.speech import Utterance

BATCH_FRAMES = 2400
LENGTH_STEP = 20
"""Few shapes, since the matrix library compiles a kernel for each."""
SPEED_UNIT = 20
NATIVE_SPEEDS = (17, 18, 19, 20, 20, 20, 21, 22, 23, 25)
"""Adults sped up by a quarter stand in for native children."""
LEARNER_SPEEDS = (18, 19, 20, 20, 20, 21, 22)
NATIVE_SHARE = 0.75
NOT_SPEECH_SHARE = 0.1

_ALL_SILENCE = Targets(np.array([1e9]), np.arange(len(SOUNDS))[None] == SILENCE)


@dataclass(frozen=True)
class Crop:
    example: int
    speed: int
    start: int
    frames: int
    """Both at the changed speed."""


def plan_pass(examples: Sequence[tuple[Utterance, Targets]], rng: np.random.Generator) -> list[list[Crop]]:
    stretches = []
    for index, (utterance, targets) in enumerate(examples):
        speed = int(rng.choice(NATIVE_SPEEDS if utterance.native else LEARNER_SPEEDS))
        ends = targets.ends * SPEED_UNIT / speed
        margin = MARGIN * rng.choice([1, 1, 1, 3])
        start = max(ends[0] - margin, 0) if targets.allowed[0, SILENCE] else 0
        stop = min(ends[-2] + margin, ends[-1]) if targets.allowed[-1, SILENCE] else ends[-1]
        longest = rng.choice([300, 500, LONGEST_WINDOW]) if utterance.native else LONGEST_WINDOW
        count = int(np.ceil((stop - start) / longest))
        frames = int((stop - start) / count)
        stretches += [
            Crop(index, speed, int(start) + i * frames, frames)
            for i in range(count)
            if frames >= 2 * LENGTH_STEP and not (utterance.native and rng.random() > NATIVE_SHARE)
        ]
    batches: list[list[Crop]] = [[]]
    for stretch in sorted(stretches, key=lambda stretch: stretch.frames + 10 * rng.random()):
        if len(batches[-1]) * stretch.frames > BATCH_FRAMES:
            batches.append([])
        batches[-1].append(stretch)
    return [batches[i] for i in rng.permutation(len(batches))]


def load_batch(
    batch: Sequence[Crop], examples: Sequence[tuple[Utterance, Targets]], rng: np.random.Generator
) -> tuple[torch.Tensor, torch.Tensor]:
    frames = min(stretch.frames for stretch in batch) // LENGTH_STEP * LENGTH_STEP
    inputs, allowed = [], []
    other = examples[int(rng.integers(len(examples)))][0].samples()
    for stretch in batch:
        utterance, targets = examples[stretch.example]
        rate = stretch.speed / SPEED_UNIT
        start = (stretch.start + rng.uniform(0, stretch.frames - frames)) * rate
        samples = utterance.samples()[int(start * HOP) : int((start + frames * rate + 1) * HOP)]
        samples = resample_poly(samples, SPEED_UNIT, stretch.speed)[: frames * HOP]
        inputs.append(spectra(degraded(np.pad(samples, (0, frames * HOP - len(samples))), other, rng)))
        allowed.append(targets.at(start + (np.arange(frames) + 0.5) * rate))
    if rng.random() < NOT_SPEECH_SHARE:
        length = frames * HOP
        inputs.append(spectra(with_noise(not_speech(length, rng), coloured_noise(length, rng), rng.uniform(10, 80))))
        allowed.append(_ALL_SILENCE.at(np.arange(frames) + 0.5))
    return torch.from_numpy(np.stack(inputs)), torch.from_numpy(np.stack(allowed))
