"""What the commands that measure and train share: their options, their progress and their output."""

import sys
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, TypeVar

import typer

from legato.cli.messages import emit, with_progress
from legato.cli.options import CorpusArgument, TextFileOption, TextOption, given_prompt
from legato.reports.printable import printable

if TYPE_CHECKING:
    from legato.corpus.entry import Entry
    from legato.corpus.raters.ratings import LabelSource

THREADS = 1
"""Recordings are short, and more threads save little on each."""

T = TypeVar("T")


class FiguresFormat(StrEnum):
    TERMINAL = "terminal"
    JSON = "json"


class TaskName(StrEnum):
    REDUCTION = "reduction"
    LIAISON = "liaison"


FormatOption = Annotated[
    FiguresFormat, typer.Option("--format", case_sensitive=False, help="How to print the figures.")
]
SplitOption = Annotated[
    str | None, typer.Option("--split", metavar="NAME", help="Only the rows with this in the manifest's split column.")
]
OneTaskOption = Annotated[TaskName | None, typer.Option("--task", case_sensitive=False, help="By default, both.")]
LimitOption = Annotated[int | None, typer.Option(min=1, metavar="N", help="Only N recordings, evenly spaced.")]
PerLanguageOption = Annotated[
    int | None, typer.Option(min=1, metavar="N", help="Only the first N speakers of each first language.")
]
EveryOption = Annotated[int, typer.Option(min=1, metavar="N", help="Take only every Nth recording.")]


@dataclass(frozen=True)
class CorpusOptions:
    path: CorpusArgument
    split: SplitOption = None
    text: TextOption = None
    text_file: TextFileOption = None

    @property
    def prompt(self) -> str | None:
        return given_prompt(self.text, self.text_file)

    def read(self, folders: Sequence[Path] = ()) -> list["Entry"]:
        from legato.corpus.layouts import read_corpus

        return read_corpus(self.path, self.prompt, self.split, folders)


@dataclass(frozen=True)
class RaterOptions:
    labels: Annotated[
        list[Path] | None,
        typer.Option("--labels", metavar="DIR", help="The folder of the TextGrids. Repeat it for a folder per rater."),
    ] = None
    tiers: Annotated[
        list[str] | None,
        typer.Option("--tier", metavar="NAME", help="A rater's tier, if its name lacks the task's. May be repeated."),
    ] = None

    def source(self, task: TaskName | None) -> "LabelSource":
        from legato.corpus.raters.ratings import LabelSource

        if self.tiers and task is None:
            raise typer.BadParameter("--tier needs --task, to say what the tier's labels are of")
        return LabelSource(tuple(self.labels or ()), tuple(self.tiers or ()))


def spaced(entries: Sequence[T], limit: int | None) -> list[T]:
    count = min(limit or len(entries), len(entries))
    return [entries[step * len(entries) // count] for step in range(count)]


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
    return with_progress(steps, job, len(steps))
