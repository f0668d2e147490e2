"""Labelled sites, held as the arrays that the detectors are shown."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from legato.alignment.speech import AlignedSpeech
from legato.connected.inputs import INPUTS, Inputs
from legato.connected.sites import Site


@dataclass(frozen=True)
class Examples:
    inputs: Inputs
    """For every kind of detector."""
    labels: NDArray[np.float32]
    """1 for reduced or linked, and 0 for not. A derived label may lie between."""
    entities: NDArray[np.str_]
    speakers: NDArray[np.str_]

    def __len__(self) -> int:
        return len(self.labels)

    def __getitem__(self, rows: NDArray) -> "Examples":
        inputs = {name: values[rows] for name, values in self.inputs.items()}
        return Examples(inputs, self.labels[rows], self.entities[rows], self.speakers[rows])


def examples_of(speech: AlignedSpeech, sites: list[Site], labels: ArrayLike, speaker: str) -> Examples:
    """For one site or more."""
    inputs = {
        name: values.astype(np.float16)
        for make in dict.fromkeys(INPUTS.values())
        for name, values in make(speech, sites).items()
    }
    entities = np.array([site.entity for site in sites])
    return Examples(inputs, np.asarray(labels, np.float32), entities, np.full(len(sites), speaker))


def joined(parts: Iterable[Examples]) -> Examples:
    whole: Sequence[Examples] = list(parts)
    return Examples(
        {name: np.concatenate([part.inputs[name] for part in whole]) for name in whole[0].inputs},
        np.concatenate([part.labels for part in whole]),
        np.concatenate([part.entities for part in whole]),
        np.concatenate([part.speakers for part in whole]),
    )
