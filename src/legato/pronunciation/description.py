"""What was fitted to the packaged recogniser's logits, in `data/pronunciation/model.json`."""

from dataclasses import dataclass, field
from functools import cached_property

import msgspec
import numpy as np

from legato.acoustics.sounds import SOUNDS
from legato.runtime import MODEL_FORMAT, fingerprint

PRONUNCIATION = "pronunciation"


@dataclass(frozen=True, kw_only=True)
class PronunciationDescription:
    format: int = MODEL_FORMAT
    task: str = PRONUNCIATION
    slope: float = 1.0
    """From a difference of the recogniser's logits to a log likelihood ratio."""
    offsets: dict[str, float] = field(default_factory=dict)
    """Added to that, by "target>rival": less where natives come near the rival, and more where they do not."""
    deletion: tuple[float, float, float] = (0.2, 0.4, -1.0)
    """From the two `deletion_cues` and 1 to the log likelihood ratio of a missing phone."""
    right_below: float = 0.2
    wrong_above: float = 0.6
    """Probabilities of a mistake. Between them, the verdict is `unsure`."""
    shortest_insertion: int = 4
    """Frames."""

    @property
    def fingerprint(self) -> str:
        return fingerprint(msgspec.json.encode(self))

    @cached_property
    def offset_table(self) -> np.ndarray:
        table = np.zeros((len(SOUNDS), len(SOUNDS)))
        for pair, offset in self.offsets.items():
            table[tuple(map(SOUNDS.index, pair.split(">")))] = offset
        return table
