"""Where speech lies on the %V–ΔC and nPVI–rPVI planes, and how far that can be trusted.

The four measures are ratios of sums over intervals. The sums are kept for each short block of speech, so that blocks
can be resampled for a confidence region, and recordings can be pooled for a speaker by adding them.
"""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from legato.assessment import Assessment
from legato.phonetics.phones import is_vowel
from legato.rhythm.intervals import Pauses, Segment, find_intervals, timeline
from legato.rhythm.measures import MS_PER_SECOND

Array = NDArray[np.float64]

MEASURES = ("percent_v", "delta_c", "npvi_v", "rpvi_c")
SUMS, VOWEL_PAIRS = 8, 5
"""How many sums a block has, and which of them counts its pairs of vowels."""
FEWEST_BLOCK_VOWELS = 2
"""Neighbouring terms of a PVI share a duration, so they are resampled together. In longer speech, a block's length is
the cube root of the number of vowels, so that ever less of that dependence is cut."""
FEWEST_BLOCKS = 4
"""With fewer, the region would cover the plane, and none is given."""
RESAMPLES = 400
CONFIDENCE = 0.9
OUTLINE_POINTS = 90


@dataclass(frozen=True)
class Plane:
    x: str
    y: str
    x_title: str
    y_title: str

    @property
    def columns(self) -> list[int]:
        return [MEASURES.index(self.x), MEASURES.index(self.y)]


PLANES = (
    Plane("percent_v", "delta_c", "Time in vowels, %V", "Spread of consonant lengths, ΔC (ms)"),
    Plane("npvi_v", "rpvi_c", "Contrast between vowels, nPVI", "Contrast between consonants, rPVI (ms)"),
)


@dataclass(frozen=True)
class Placement:
    point: Array
    """The `MEASURES`."""
    covariance: Array | None
    """Of the point, by the bootstrap. None where the speech is too short to tell."""
    blocks: int
    vowel_pairs: int

    def outline(self, plane: Plane) -> Array | None:
        """The edge of the confidence region, as rows of (x, y)."""
        if self.covariance is None:
            return None
        variances, directions = np.linalg.eigh(self.covariance[np.ix_(plane.columns, plane.columns)])
        angles = np.linspace(0, 2 * np.pi, OUTLINE_POINTS)
        circle = np.column_stack([np.cos(angles), np.sin(angles)])
        return self.point[plane.columns] + circle * np.sqrt(variances.clip(0) * self._squared_radius) @ directions.T

    def covers(self, point: Array, plane: Plane) -> bool:
        if self.covariance is None:
            return True
        offset = (point - self.point)[plane.columns]
        precision = np.linalg.pinv(self.covariance[np.ix_(plane.columns, plane.columns)])
        return bool(offset @ precision @ offset <= self._squared_radius)

    @property
    def _squared_radius(self) -> float:
        """Hotelling's T² in two dimensions: the covariance of a few blocks is itself uncertain."""
        return self.blocks * ((1 - CONFIDENCE) ** (-2 / (self.blocks - 2)) - 1)


def place(segments: Iterable[Segment], pauses: Pauses) -> Placement | None:
    """None where there are too few intervals for the measures."""
    return place_blocks(block_sums(segments, pauses))


def place_blocks(blocks: Array) -> Placement | None:
    """From the `block_sums` of one recording, or those of several, stacked."""
    point, count = measures_of(blocks.sum(axis=0)), len(blocks)
    if not np.isfinite(point).all():
        return None
    pairs = int(blocks[:, VOWEL_PAIRS].sum())
    if count < FEWEST_BLOCKS:
        return Placement(point, None, count, pairs)
    random = np.random.default_rng(0)  # The same speech always gets the same picture.
    draws = (np.bincount(random.integers(count, size=count), minlength=count) for _ in range(RESAMPLES))
    points = measures_of(np.array([weights @ blocks for weights in draws]))
    return Placement(point, np.cov(points[np.isfinite(points).all(axis=1)].T), count, pairs)


def segments_of(assessment: Assessment) -> list[Segment]:
    segments = []
    for word in assessment.words:
        segments += [Segment("vowel" if is_vowel(p.phone) else "consonant", p.start, p.end) for p in word.phones]
        if not word.phones and word.start is not None and word.end is not None:
            segments.append(Segment("unknown", word.start, word.end))
    return segments


def block_sums(segments: Iterable[Segment], pauses: Pauses) -> Array:
    """Blocks by `SUMS`, in the order in which `measures_of` reads them."""
    v, c = (
        np.array([run.duration * MS_PER_SECOND for run in runs]) for runs in find_intervals(timeline(segments), pauses)
    )
    count = max(1, len(v) // max(FEWEST_BLOCK_VOWELS, round(len(v) ** (1 / 3))))
    v_terms, c_terms = 200 * np.abs(np.diff(v)) / (v[1:] + v[:-1]), np.abs(np.diff(c))
    terms = (v, c, c**2, np.ones_like(c), v_terms, np.ones_like(v_terms), c_terms, np.ones_like(c_terms))
    sums = [np.bincount(np.arange(len(each)) * count // max(1, len(each)), each, count) for each in terms]
    return np.column_stack(sums).astype(np.float64)


def measures_of(sums: Array) -> Array:
    """The `MEASURES` along the last axis, which are NaN where there are too few intervals."""
    v, c, c_squares, c_count, v_terms, v_pairs, c_terms, c_pairs = np.moveaxis(sums, -1, 0)
    with np.errstate(divide="ignore", invalid="ignore"):
        variance = np.maximum(c_squares - c**2 / c_count, 0) / (c_count - 1)
        return np.stack([100 * v / (v + c), np.sqrt(variance), v_terms / v_pairs, c_terms / c_pairs], axis=-1)
