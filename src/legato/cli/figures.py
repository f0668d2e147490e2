"""What the commands that measure and train detectors share: their options, their progress and their output."""

import sys
from collections.abc import Iterable, Iterator, Sequence
from enum import StrEnum
from pathlib import Path
from typing import Annotated, TypeVar

import typer

from legato.cli.batch import PROGRESS_STEPS
from legato.cli.messages import emit, say
from legato.reports.printable import printable

T = TypeVar("T")


class FiguresFormat(StrEnum):
    TERMINAL = "terminal"
    JSON = "json"


class TaskName(StrEnum):
    REDUCTION = "reduction"
    LIAISON = "liaison"


CorpusArgument = Annotated[
    Path,
    typer.Argument(
        metavar="CORPUS", readable=False, help="A manifest, a folder of recordings, or a Kaldi data folder."
    ),
]
FormatOption = Annotated[
    FiguresFormat, typer.Option("--format", case_sensitive=False, help="How to print the figures.")
]
SplitOption = Annotated[
    str | None, typer.Option("--split", metavar="NAME", help="Only the rows with this in the manifest's split column.")
]
LabelsOption = Annotated[
    list[Path] | None,
    typer.Option("--labels", metavar="DIR", help="The folder of the TextGrids. Repeat it for a folder per rater."),
]
TiersOption = Annotated[
    list[str] | None,
    typer.Option("--tier", metavar="NAME", help="A rater's tier, if its name lacks the task's. May be repeated."),
]
OneTaskOption = Annotated[TaskName | None, typer.Option("--task", case_sensitive=False, help="By default, both.")]


def check_tiers_have_task(tiers: Sequence[str] | None, task: TaskName | None) -> None:
    if tiers and task is None:
        raise typer.BadParameter("--tier needs --task, to say what the tier's labels are of")


def show(figures: object, lines: Iterable[str], form: FiguresFormat) -> None:
    if form == FiguresFormat.JSON:
        import msgspec

        emit(msgspec.json.format(msgspec.json.encode(figures)).decode() + "\n")
        return
    previous = ""
    for line in lines:
        if line or previous:
            print(printable(line, sys.stdout.encoding or "utf-8"))
        previous = line


def progress(steps: Sequence[T], job: str) -> Iterator[T]:
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeRemainingColumn

    console = Console(stderr=True)
    if console.is_terminal:
        with Progress(job, BarColumn(), MofNCompleteColumn(), TimeRemainingColumn(), console=console) as bar:
            yield from bar.track(steps)
        return
    for done, step in enumerate(steps, start=1):
        yield step
        if done * PROGRESS_STEPS // len(steps) > (done - 1) * PROGRESS_STEPS // len(steps):
            say(f"{job} {done}/{len(steps)}")
