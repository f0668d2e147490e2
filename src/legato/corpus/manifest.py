"""A manifest, as spreadsheets save it."""

import csv
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from pathlib import Path, PureWindowsPath
from typing import TYPE_CHECKING

from legato.corpus.entry import Entry, resolve
from legato.errors import InputError
from legato.files import open_text

if TYPE_CHECKING:
    from _csv import Reader

DELIMITERS = ",;\t"
LONGEST_CELL = 10_000_000
"""In characters. The csv module's own limit is less than the transcript of a long lecture."""


def read_manifest(path: Path, text: str | None = None, file_columns: Sequence[str] = ("audio",)) -> Iterator[Entry]:
    """A row names its file in one of the `file_columns`."""
    csv.field_size_limit(LONGEST_CELL)
    with open_text(path) as file:
        top, delimiter, header = _find_header(file, path, file_columns)
        if repeated := [name for name in header if name and header.count(name) > 1]:
            raise InputError(f"{path}: two columns are called {repeated[0]!r}")
        file.seek(0)
        for line, cells in _rows(file, top + 1, delimiter, path):
            if any(cells) and [cell.lower() for cell in cells] != header:
                yield _entry(header, cells, line, path, text, file_columns)


def _find_header(lines: Iterable[str], path: Path, file_columns: Sequence[str]) -> tuple[int, str, list[str]]:
    """The header's line, the delimiter that shows it, and its names. A title above it may say "Audio, week 2"."""
    with_others = alone = None
    for index, line in enumerate(lines):
        for delimiter in DELIMITERS:
            names = [name.strip().lower() for name in next(_reader([line], delimiter, strict=False), [])]
            if set(file_columns).isdisjoint(names):
                continue
            if {"id", "text", "speaker"}.intersection(names):
                return index, delimiter, names
            if sum(map(bool, names)) > 1:
                with_others = with_others or (index, delimiter, names)
            alone = alone or (index, delimiter, names)
    if header := with_others or alone:
        return header
    raise InputError(f"{path}: this is not a manifest: it needs a header row with a column called {file_columns[0]}")


def _reader(lines: Iterable[str], delimiter: str, *, strict: bool) -> "Reader":
    return csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=strict)


def _rows(lines: Iterable[str], top: int, delimiter: str, path: Path) -> Iterator[tuple[int, list[str]]]:
    """Each row with the number of its first line. Strict, since a stray quote would swallow the rows below it."""
    reader = _reader(islice(lines, top, None), delimiter, strict=True)
    line = top + 1
    try:
        for cells in reader:
            yield line, [cell.strip() for cell in cells]
            line = top + reader.line_num + 1
    except csv.Error as error:
        raise InputError(
            f'{path}: line {line}: the quotes do not pair up; inside a quoted cell, write a quote as ""'
        ) from error


def _entry(
    header: list[str], cells: list[str], line: int, path: Path, text: str | None, file_columns: Sequence[str]
) -> Entry:
    cells = cells + [""] * (len(header) - len(cells))
    columns = {name: cell for name, cell in zip(header, cells, strict=False) if name}
    problem = None
    if any(cells[len(header) :]):
        problem = f"{path}: line {line} has more cells than the header; put a text that holds commas in quotes"
    elif not any(map(columns.get, file_columns)):
        problem = f"{path}: line {line} names no {file_columns[0]} file"
    return Entry(
        id=columns.get("id") or PureWindowsPath(columns.get("audio", "")).stem or f"line-{line}",
        audio=resolve(columns.get("audio", ""), path.parent),
        text=columns.get("text", "") if text is None else text,
        speaker=columns.get("speaker", ""),
        columns=columns,
        folder=path.parent,
        problem=problem,
    )
