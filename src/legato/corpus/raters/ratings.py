"""Every rater's labels for a corpus."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from legato.connected.sites import Task
from legato.corpus.entry import Entry
from legato.corpus.raters.prefilled import find_uncorrected
from legato.corpus.raters.tiers import Sheet, read_sheets
from legato.corpus.textgrids import textgrids_of, tiers_of
from legato.errors import InputError


@dataclass(frozen=True)
class LabelSource:
    folders: tuple[Path, ...] = ()
    """Where the TextGrids are, if not with the recordings. Of several, each holds other raters' work."""
    tiers: tuple[str, ...] = ()
    """The names of the raters' tiers, where they do not name the task."""

    def textgrids(self, entry: Entry) -> Iterator[tuple[str, Path]]:
        """Each with its folder's name, where that tells raters apart."""
        if len(self.folders) < 2:
            yield from (("", path) for path in textgrids_of(entry, self.folders))
            return
        names_differ = len({folder.name for folder in self.folders}) == len(self.folders)
        for folder in self.folders:
            yield from ((folder.name if names_differ else str(folder), path) for path in textgrids_of(entry, [folder]))


class Ratings:
    """All are read before any audio, so that a slip in the last file does not wait an hour to be found."""

    def __init__(self, entries: Sequence[Entry], tasks: Sequence[Task], source: LabelSource) -> None:
        self._tasks, self._source = tasks, source
        self._tier_names: dict[Path, list[str]] = {}
        # By identity, since a corpus may give two recordings one id.
        self._sheets = {id(entry): (entry, self._read(entry)) for entry in entries}
        found = {name.casefold() for names in self._tier_names.values() for name in names}
        if not self._tier_names:
            raise InputError(
                "no recording has a TextGrid: put one beside each, name it in the manifest's 'labels' column, "
                "or give their folder with --labels"
            )
        if absent := [name for name in source.tiers if name.strip().casefold() not in found]:
            raise InputError(f"no TextGrid has a tier called {absent[0]!r}. {self._first_tiers()}")
        if not any(_has_marks(sheets) for _, sheets in self._sheets.values()):
            wanted = " or ".join(map(repr, source.tiers or tasks))
            raise InputError(f"no TextGrid has a 1 or a 0 in a tier called {wanted}. {self._first_tiers()}")

    @property
    def uncorrected(self) -> list[str]:
        """Says which labels are still a model's own."""
        sheets = {task: [sheet for _, own in self._sheets.values() for sheet in own[task]] for task in self._tasks}
        return [message for task, own in sheets.items() for message in find_uncorrected(task, own)]

    def of(self, entry: Entry) -> dict[Task, list[Sheet]]:
        """Raises `InputError` for an entry with no label."""
        sheets = self._sheets[id(entry)][1]
        if not _has_marks(sheets):
            has_textgrid = any(self._source.textgrids(entry))
            cause = f"its TextGrid has no 1 or 0 for {' or '.join(self._tasks)}"
            raise InputError(cause if has_textgrid else "it has no TextGrid")
        return sheets

    def _read(self, entry: Entry) -> dict[Task, list[Sheet]]:
        sheets: dict[Task, list[Sheet]] = {task: [] for task in self._tasks}
        for owner, path in self._source.textgrids(entry):
            tiers = tiers_of(entry, path, points=True)
            self._tier_names[path] = [tier.name for tier in tiers]
            try:
                for task in self._tasks:
                    sheets[task] += read_sheets(tiers, task, self._source.tiers, owner)
            except InputError as error:
                raise InputError(f"{path}: {error}") from error
        return sheets

    def _first_tiers(self) -> str:
        path, names = next(iter(self._tier_names.items()))
        return f"Those of {path} are: {', '.join(map(repr, names)) or 'none'}. Name the raters' tiers with --tier"


def _has_marks(sheets: dict[Task, list[Sheet]]) -> bool:
    return any(sheet.marks for some in sheets.values() for sheet in some)
