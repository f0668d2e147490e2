"""`legato rhythm`: the rhythm of speech that is already segmented."""

from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from legato.cli.destination import check_destination, save
from legato.cli.messages import UNREADABLE_INPUT, complain, emit
from legato.cli.options import PauseRule, PausesOption
from legato.errors import InputError

if TYPE_CHECKING:
    from legato.reports.placement import Placement
    from legato.rhythm.intervals import Segment

PICTURE_SUFFIXES = (".png", ".svg", ".pdf")


class RhythmFormat(StrEnum):
    terminal = "terminal"
    json = "json"
    csv = "csv"


def rhythm(
    textgrids: Annotated[
        list[Path], typer.Argument(metavar="TEXTGRID...", readable=False, help="TextGrids with a tier of phones.")
    ],
    tier: Annotated[str | None, typer.Option(metavar="NAME", help="The tier that holds the phones.")] = None,
    pauses: PausesOption = PauseRule.EXCLUDE,
    format_: Annotated[
        RhythmFormat, typer.Option("--format", case_sensitive=False, help="How to print.")
    ] = RhythmFormat.terminal,
    plot: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Draw the speakers among native ones, as PNG, SVG or PDF.")
    ] = None,
) -> None:
    """Measure rhythm from TextGrids with ARPAbet, TIMIT, IPA, SAMPA or c/v labels."""
    if plot is not None:
        if plot.suffix.lower() not in PICTURE_SUFFIXES:
            raise typer.BadParameter("give a name for --plot that ends in .png, .svg or .pdf")
        check_destination("--plot", plot, textgrids)

    from rich.console import Console

    from legato.reports.rhythm import rhythm_csv, rhythm_json, show_rhythm
    from legato.rhythm.measures import measure_rhythm

    measured, placed = [], []
    for path in textgrids:
        try:
            segments = _read(path, tier)
        except InputError as error:
            complain(str(error))
            continue
        measured.append((str(path), measure_rhythm(segments, pauses.value)))
        if plot is not None:
            placed += _place(path, segments, pauses)
    if measured and format_ is RhythmFormat.terminal:
        show_rhythm(measured, Console())
    elif measured:
        emit(rhythm_json(measured) if format_ is RhythmFormat.json else rhythm_csv(measured))
    if plot is not None and measured:
        _plot(placed, pauses, plot)
    if len(measured) < len(textgrids):
        raise typer.Exit(UNREADABLE_INPUT)


def _place(path: Path, segments: list["Segment"], pauses: PauseRule) -> list[tuple[Path, "Placement"]]:
    from legato.reports.placement import place

    placement = place(segments, pauses.value)
    if placement is None:
        complain(f"{path}: it has too few vowels and consonants to be plotted")
    return [(path, placement)] if placement else []


def _plot(placed: list[tuple[Path, "Placement"]], pauses: PauseRule, out: Path) -> None:
    from legato.reports.pictures.canvas import render
    from legato.reports.pictures.planes import draw_planes

    names_differ = len({path.stem for path, _ in placed}) == len(placed)
    named = [(path.stem if names_differ else str(path.with_suffix("")), placement) for path, placement in placed]
    picture = render(draw_planes(named, pauses.value), out.suffix.lower().lstrip("."))
    save(out, picture)


def _read(path: Path, tier_name: str | None) -> list["Segment"]:
    from legato.rhythm.labelled import labelled_segments
    from legato.textgrid import find_tier, read_textgrid

    tiers = read_textgrid(path)
    try:
        tier = find_tier(tiers, "phones", tier_name)
    except InputError as error:
        remedy = "choose one with --tier" if tier_name is None else "--tier needs a name that exactly one tier has"
        raise InputError(f"{path}: {error}; {remedy}") from error
    try:
        segments = labelled_segments(tier)
    except InputError as error:
        raise InputError(f"{path}: {error}") from error
    if unknown := sum(segment.kind == "unknown" for segment in segments):
        complain(f"{path}: unknown speech, such as spn, is left out of the measures ({unknown} found)")
    return segments
