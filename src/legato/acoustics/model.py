"""The packaged acoustic model, or the copy of an earlier one that a user's model was trained with."""

from pathlib import Path

from legato.acoustics.frames import Frames, encode_frames
from legato.acoustics.spectra import Matrix
from legato.audio import Samples
from legato.runtime import DATA, ENCODER, Device, OnnxModel


class AcousticModel(OnnxModel):
    def __init__(self, path: Path = DATA / ENCODER, threads: int | None = None, device: Device = "cpu") -> None:
        super().__init__(path, threads, device)

    def encode(self, samples: Samples) -> Frames:
        return encode_frames(samples, self._encode_window)

    def _encode_window(self, spectra: Matrix) -> tuple[Matrix, Matrix, Matrix]:
        probabilities, frozen, tuned = self(spectra=spectra)
        return probabilities, frozen, tuned
