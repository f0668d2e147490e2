"""What a speaker's rhythm is shown among: native readers measured by Legato, and published values for languages."""

import csv
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import msgspec
import numpy as np

from legato.files import DATA
from legato.reports.placement import PLANES, Array, Plane
from legato.rhythm.intervals import Pauses

NATIVES, PUBLISHED = "rhythm-natives.json", "rhythm-published.csv"


@dataclass(frozen=True)
class Reader:
    speaker: str
    seconds: float
    measures: dict[Pauses, list[float]]
    """`placement.MEASURES`, under each rule for pauses."""
    embedding: list[float]
    """The mean of their deep rhythm features."""


@dataclass(frozen=True)
class Natives:
    source: str
    models: dict[str, str]
    coverage: list[float]
    """For each plane, how often one utterance's region held the value of its reader's other utterances."""
    readers: list[Reader]

    def points(self, plane: Plane, pauses: Pauses) -> Array:
        return np.array([reader.measures[pauses] for reader in self.readers])[:, plane.columns]


@dataclass(frozen=True)
class PublishedLanguage:
    name: str
    source: str
    x: float
    y: float


@cache
def natives() -> Natives:
    return msgspec.json.decode((DATA / NATIVES).read_bytes(), type=Natives)


@cache
def published(plane: Plane, pauses: Pauses) -> Sequence[PublishedLanguage]:
    """Empty under `join`: these studies left pauses out, and joined pauses can double a consonantal measure."""
    if pauses == "join":
        return ()
    with (DATA / PUBLISHED).open(encoding="utf-8", newline="") as file:
        rows = [row for row in csv.DictReader(file) if row[plane.x] and row[plane.y]]
    return tuple(
        PublishedLanguage(row["language"], row["source"], float(row[plane.x]), float(row[plane.y])) for row in rows
    )


def describe_references(pauses: Pauses) -> str:
    readers = f"Circles: {len(natives().readers)} LibriSpeech readers, measured by Legato."
    if pauses == "join":
        return (
            f"{readers} Pauses are joined to the consonants, for the readers too. "
            "The published values for other languages leave pauses out, so they are not shown."
        )
    sources = "; ".join(dict.fromkeys(each.source for plane in PLANES for each in published(plane, pauses)))
    return (
        f"{readers} Crosses: native speech in each language ({sources}), from secondary copies of the papers' tables. "
        "They come from manual segmentation of few speakers and other texts: they are landmarks, not targets."
    )
