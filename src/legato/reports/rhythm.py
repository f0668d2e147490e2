"""The rhythm of several files, or of groups of them: as rows for JSON and CSV, and in a terminal."""

import json
from collections.abc import Sequence
from dataclasses import asdict
from itertools import takewhile
from pathlib import Path

from rich.console import Console
from rich.table import Column, Table
from rich.text import Text

from legato.reports.given_columns import GivenColumns
from legato.reports.printable import printable
from legato.reports.rhythm_groups import MeasuredFile, RhythmGroup
from legato.reports.table import DECIMALS, RHYTHM_COLUMNS, Row, csv_table, rhythm_cells

PAIRED = {"mean": "Mean (ms)", "delta": "Delta (ms)", "varco": "Varco", "rpvi": "rPVI (ms)", "npvi": "nPVI"}
PAIRED |= {"cci": "CCI (ms)"}
"""The measures that have a vocalic and a consonantal value."""
MAIN = {"percent_v": "%V", "delta_c": "DeltaC", "varco_v": "VarcoV", "npvi_v": "nPVI-V", "rpvi_c": "rPVI-C"}
MAIN |= {"speech_rate": "Syl/s"}
"""Those that fit on one line."""
MOST_IN_FULL = 8
"""With more files, each gets one line."""
NO_GROUP = "(empty)"
ALL_MEASURES = "--format csv has every measure."


def file_rows(files: Sequence[MeasuredFile], *, as_typed: bool = False) -> list[Row]:
    """`as_typed` leaves every given cell a string, for JSON."""
    given = GivenColumns.beside(("file", *RHYTHM_COLUMNS), dict.fromkeys(n for file in files for n in file.columns))
    rows: list[Row] = []
    for file in files:
        typed = {name: file.columns.get(column, "") for column, name in given.names.items()}
        rows.append(
            {"file": file.name, **rhythm_cells(file.rhythm), **(typed if as_typed else given.cells(file.columns))}
        )
    return rows


def group_rows(groups: Sequence[RhythmGroup], column: str) -> list[Row]:
    ours = ("files", "speakers", *RHYTHM_COLUMNS, *(f"{name}_sd" for name in RHYTHM_COLUMNS))
    [heading] = GivenColumns.beside(ours, [column]).columns
    rows: list[Row] = []
    for group in groups:
        figures = (group.files, group.speakers, *group.means.values(), *group.deviations.values())
        rounded = (value and round(value, DECIMALS) for value in figures)
        rows.append({heading: group.name, **dict(zip(ours, rounded, strict=True))})
    return rows


def rhythm_json(rows: Sequence[Row]) -> str:
    return json.dumps(rows, indent=2, allow_nan=False) + "\n"


def rhythm_csv(rows: Sequence[Row]) -> str:
    return csv_table(list(rows[0]), rows)


def show_groups(groups: Sequence[RhythmGroup], column: str, console: Console) -> None:
    table = _main_table(printable(column, console.encoding), "Speakers")
    for group in groups:
        name, means, deviations = printable(group.name or NO_GROUP, console.encoding), group.means, group.deviations
        table.add_row(Text(name, "bold"), str(group.speakers), *(_figure(means[each]) for each in MAIN))
        if len(group.members) > 1:
            table.add_row("", "SD", *(_figure(deviations[each]) for each in MAIN), style="dim")
    console.print(table)
    console.print(Text(f"Means, in which each speaker counts once. {ALL_MEASURES}", "dim"))


def show_files(files: Sequence[MeasuredFile], console: Console) -> None:
    if len(files) <= MOST_IN_FULL:
        for file in files:
            _show_file(file, console)
        return
    table = _main_table("File")
    folders = (Path(file.name).absolute().parent.parts for file in files)
    shared = len(list(takewhile(lambda names: len(set(names)) == 1, zip(*folders, strict=False))))
    for file in files:
        name, measures = Path(*Path(file.name).absolute().parts[shared:]), asdict(file.rhythm)
        table.add_row(Text(printable(str(name), console.encoding)), *(_figure(measures[each]) for each in MAIN))
    console.print(table)
    console.print(Text(ALL_MEASURES, "dim"))


def _main_table(name: str, *counts: str) -> Table:
    figures = (Column(title, justify="right", no_wrap=True, overflow="crop") for title in (*counts, *MAIN.values()))
    return Table(Column(Text(name), overflow="fold"), *figures, box=None, header_style="dim", pad_edge=False)


def _show_file(file: MeasuredFile, console: Console) -> None:
    rhythm = file.rhythm
    table = Table(box=None, header_style="dim", padding=(0, 0, 0, 2))
    table.add_column(overflow="fold")
    table.add_column("vocalic", justify="right", overflow="fold")
    table.add_column("consonantal", justify="right", overflow="fold")
    percent_c = None if rhythm.percent_v is None else 100 - rhythm.percent_v
    table.add_row("Time (%)", _figure(rhythm.percent_v), _figure(percent_c))
    for measure, title in PAIRED.items():
        table.add_row(title, *(_figure(getattr(rhythm, f"{measure}_{kind}")) for kind in "vc"))
    rates = f"{_figure(rhythm.speech_rate, 2)} with pauses, {_figure(rhythm.articulation_rate, 2)} without"
    lengths = f", {rhythm.pause_total:.0f} ms in all, {rhythm.pause_mean:.0f} ms each" if rhythm.pause_mean else ""
    console.print(Text(printable(file.name, console.encoding), "bold"), soft_wrap=True)
    console.print(table)
    console.print(Text(f"  Syllables a second: {rates}\n  Pauses: {rhythm.pause_count}{lengths}"))
    if rhythm.stressed_mean is not None:
        beat = f"{rhythm.stressed_mean:.0f} ms, with a deviation of {_figure(rhythm.stressed_delta, 0)}"
        console.print(Text(f"  From stress to stress: {beat}"))
    console.line()


def _figure(value: float | None, decimals: int = 1) -> str:
    return "-" if value is None else f"{value:.{decimals}f}"
