"""Raters' marks and speakers' first languages, as manifests give them."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from legato.assessment import Scale
from legato.corpus.entry import Entry
from legato.corpus.textgrids import textgrids_of
from legato.errors import InputError
from legato.scoring.levels import CEFR, level_in, number_in


@dataclass(frozen=True)
class MarkColumn:
    """A column of a manifest, and the scale that its cells are on."""

    name: str
    scale: Scale

    def of(self, entry: Entry) -> float:
        """Raises `InputError` where the entry has no mark on the scale."""
        if not (cell := entry.columns.get(self.name, "")):
            raise InputError(f"it has no mark in the column {self.name!r}")
        levels, lowest, highest = self.scale.levels, self.scale.lowest, self.scale.highest
        mark = level_in(cell, levels) if levels else number_in(cell)
        if mark is None or not lowest <= mark <= highest:
            wanted = f"one of {', '.join(levels)}" if levels else f"a number from {lowest:g} to {highest:g}"
            raise InputError(f"its mark, {cell!r}, is not {wanted}")
        return mark


def mark_column(
    entries: Sequence[Entry], name: str, levels: Sequence[str] = (), bounds: tuple[float, float] | None = None
) -> MarkColumn:
    """Without `levels` or `bounds`, the marks are CEFR levels or numbers, and the scale is what they span."""
    name = column_named(entries, name)
    if levels or bounds:
        lowest, highest = bounds or (0, len(levels) - 1)
        return MarkColumn(name, Scale(lowest, highest, tuple(levels)))
    cells = [cell for entry in entries if _is_of_recording(entry) and (cell := entry.columns.get(name))]
    if not cells:
        cause = next((entry.problem for entry in entries if entry.problem), "their audio files are missing")
        raise InputError(f"no row with a mark can be used: {cause}")
    numbers = [mark for cell in cells if (mark := number_in(cell)) is not None]
    steps = [mark for cell in cells if (mark := level_in(cell)) is not None]
    if 2 * max(len(numbers), len(steps)) <= len(cells):
        seen = ", ".join(cell for cell, _ in Counter(cells).most_common(6))
        raise InputError(f"the column {name!r} holds neither numbers nor CEFR levels ({seen}): name them in --levels")
    if len(numbers) > len(steps):
        return MarkColumn(name, Scale(min(numbers), max(numbers)))
    spanned = CEFR[math.floor(min(steps)) : math.ceil(max(steps)) + 1]
    return MarkColumn(name, Scale(0, len(spanned) - 1, spanned))


def _is_of_recording(entry: Entry) -> bool:
    """A row of totals, under whatever label, would stretch the scale."""
    return entry.problem is None and bool(entry.audio.suffix or entry.audio.exists() or textgrids_of(entry))


def column_named(entries: Sequence[Entry], name: str) -> str:
    """The column's name as the entries have it. It is an error if none has anything in it."""
    key = name.strip().lower()
    if not any(entry.columns.get(key) for entry in entries):
        columns = ", ".join(dict.fromkeys(column for entry in entries for column in entry.columns))
        hint = f"the manifest's columns are {columns}" if columns else "labels need a manifest"
        raise InputError(f"no recording has anything in a column {name!r}; {hint}")
    return key


def language_in(cell: str) -> str:
    return " ".join(cell.lower().split())
