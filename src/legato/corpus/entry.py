"""One recording of a corpus, in the same shape whatever the corpus's layout."""

from dataclasses import dataclass, field
from pathlib import Path

from legato.phonetics.phones import Seconds


@dataclass(frozen=True)
class Entry:
    id: str
    audio: Path
    text: str
    speaker: str = ""
    columns: dict[str, str] = field(default_factory=dict)
    """Every cell of a manifest's row, by its header in lower case."""
    folder: Path = Path()
    """What the paths in `columns` are relative to."""
    segment: tuple[Seconds, Seconds | None] | None = None
    """The part of `audio` that is meant, where it is not the whole. An end of None is the end of the file."""
    problem: str | None = None
    """Why this entry cannot be assessed, where the corpus alone shows it. One bad entry does not spoil the rest."""

    def path(self, column: str) -> Path | None:
        """The file that a column names, or None where the cell is empty or the column is absent."""
        cell = self.columns.get(column, "")
        return resolve(cell, self.folder) if cell else None


def resolve(cell: str, folder: Path) -> Path:
    """A manifest's path, which may have been typed on Windows."""
    return folder / cell.replace("\\", "/")
