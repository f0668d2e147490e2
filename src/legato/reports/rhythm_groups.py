"""The rhythm of groups of files. Each speaker counts once in a group, however many files they have."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass, field

import numpy as np

from legato.reports.placement import FEWEST_BLOCKS, MEASURES, Placement
from legato.reports.table import RHYTHM_COLUMNS
from legato.rhythm.measures import Rhythm, delta, mean

Measures = dict[str, float | None]


@dataclass(frozen=True)
class MeasuredFile:
    name: str
    rhythm: Rhythm
    columns: dict[str, str] = field(default_factory=dict)
    """What its folder or its manifest tells of it."""


@dataclass(frozen=True)
class RhythmGroup:
    name: str
    files: int
    speakers: int
    members: list[Measures]
    """Each speaker's means. Where there is only one speaker, each file's measures."""

    @property
    def means(self) -> Measures:
        return _means(self.members)

    @property
    def deviations(self) -> Measures:
        return {name: delta(_known(self.members, name)) for name in RHYTHM_COLUMNS}

    @property
    def placement(self) -> Placement | None:
        """Its region is that of the group's mean."""
        points = np.array([[member[name] for name in MEASURES] for member in self.members], np.float64)
        points = points[np.isfinite(points).all(axis=1)]
        if not (count := len(points)):
            return None
        return Placement(points.mean(axis=0), np.cov(points.T) / count if count >= FEWEST_BLOCKS else None, count, 0)


def group_files(files: Iterable[MeasuredFile], column: str) -> list[RhythmGroup]:
    """In the order of their first files. Cells that differ only in case are one group."""
    groups = defaultdict[str, list[MeasuredFile]](list)
    for file in files:
        groups[file.columns.get(column, "").casefold()].append(file)
    return [_group(own[0].columns.get(column, ""), own) for own in groups.values()]


def _group(name: str, files: Sequence[MeasuredFile]) -> RhythmGroup:
    speakers = defaultdict[str, list[Measures]](list)
    for file in files:
        speakers[file.columns.get("speaker", "").casefold() or file.name].append(asdict(file.rhythm))
    own = list(speakers.values())
    return RhythmGroup(name, len(files), len(own), own[0] if len(own) == 1 else [*map(_means, own)])


def _means(members: Sequence[Measures]) -> Measures:
    return {name: mean(_known(members, name)) for name in RHYTHM_COLUMNS}


def _known(members: Sequence[Measures], name: str) -> list[float]:
    return [value for member in members if (value := member[name]) is not None]
