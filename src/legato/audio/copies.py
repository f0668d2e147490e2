"""A copy of a recording's sound, given back what its first file had lost. A new file no longer shows that."""

from collections.abc import Sequence

import numpy as np

from legato.audio import SAMPLE_RATE, Recording, Samples
from legato.phonetics.phones import Seconds

CUT_OFF = ("The file is several files joined", "The file is cut off")
MAY_HAVE_GAPS = (*CUT_OFF, "The file is damaged", "The file has no sound for")
OF_THE_FILE = (*MAY_HAVE_GAPS, "Some samples were not numbers")
"""How the warnings of `read_audio` begin."""

SILENT = 2**-15
SHORTEST_GAP, SMEAR = 0.02, 0.03
"""Seconds. Lossy coding spreads the sound into each end of a gap."""


def with_first_losses(samples: Samples, warnings: Sequence[str]) -> Recording:
    """`warnings` are those of a result for the first file."""
    own = tuple(warning for warning in warnings if warning.startswith(OF_THE_FILE))
    gaps = _silences(samples) if any(warning.startswith(MAY_HAVE_GAPS) for warning in own) else ()
    return Recording(samples, own, gaps, any(warning.startswith(CUT_OFF) for warning in own))


def _silences(samples: Samples) -> tuple[tuple[Seconds, Seconds], ...]:
    edges = np.flatnonzero(np.diff(np.abs(samples) < SILENT, prepend=False, append=False)).reshape(-1, 2)
    inner = edges[(edges[:, 0] > 0) & (edges[:, 1] < len(samples))] / SAMPLE_RATE
    return tuple((start - SMEAR, end + SMEAR) for start, end in inner.tolist() if end - start >= SHORTEST_GAP)
