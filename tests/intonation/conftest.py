"""The packaged example, and copies of it whose pitch or timing is known because it was put there."""

from dataclasses import dataclass

import numpy as np
import pytest

from legato.assessment import Assessment, Word
from legato.assessor import Assessor
from legato.audio import SAMPLE_RATE, Recording, Samples, read_audio
from legato.files import DATA
from legato.intonation.pitch import STEP, track_pitch
from legato.voice.psola import reshape


@dataclass(frozen=True)
class ExampleSpeech:
    assessor: Assessor
    samples: Samples
    result: Assessment

    def word(self, text: str) -> Word:
        return next(word for word in self.result.words if word.text == text)

    def assess(self, samples: Samples, text: str | None = None) -> Assessment:
        return self.assessor.assess(Recording(samples), text or self.result.text)

    def sung(self, *corners: tuple[float, float]) -> Samples:
        """With a line of times and semitones above 110 Hz."""
        hz = track_pitch(self.samples).hz
        times = np.arange(len(hz)) * STEP
        return reshape(self.samples, hz, times, 110 * 2 ** (np.interp(times, *zip(*corners, strict=True)) / 12))

    def slowed(self, factor: float) -> Samples:
        hz = track_pitch(self.samples).hz
        sources, voiced = np.arange(0, len(hz) - 1, 1 / factor) * STEP, np.flatnonzero(np.isfinite(hz))
        return reshape(self.samples, hz, sources, np.interp(sources, voiced * STEP, hz[voiced]))

    def halted(self, *before: str, seconds: float = 0.9) -> Samples:
        cuts = [round(self.word(text).start * SAMPLE_RATE) for text in before]
        silence = np.random.default_rng(0).normal(0, 1e-4, round(seconds * SAMPLE_RATE)).astype(np.float32)
        return np.concatenate([part for piece in np.split(self.samples, cuts) for part in (piece, silence)][:-1])


@pytest.fixture(scope="session")
def speech() -> ExampleSpeech:
    """We can meet at the station and pick up a cup of coffee for the train."""
    assessor, recording = Assessor(threads=1), read_audio(DATA / "example.flac")
    return ExampleSpeech(assessor, recording.samples, assessor.assess(recording, (DATA / "example.txt").read_text()))
