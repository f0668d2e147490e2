"""Results go to standard output, and messages to standard error."""

import sys
from collections.abc import Iterable, Iterator
from typing import Any, TypeVar

import typer
from typer.core import TyperGroup

from legato.errors import InputError
from legato.files import describe
from legato.reports.printable import printable

UNREADABLE_INPUT = 1
PROGRESS_STEPS = 10
"""How many lines of progress a log gets, where there is no terminal for a bar."""

T = TypeVar("T")


class OneLineErrors(TyperGroup):
    """Under any command, an input that cannot be used ends in one line and status 1, with no traceback."""

    def invoke(self, ctx: Any) -> Any:
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            raise  # The reader, such as `head`, has had enough. Typer ends quietly.
        except (InputError, OSError) as error:
            complain(describe(error))
            raise typer.Exit(UNREADABLE_INPUT) from error


def say(message: str) -> None:
    print(printable(message, sys.stderr.encoding or "utf-8"), file=sys.stderr)


def complain(message: str) -> None:
    say(f"legato: {message}")


def with_progress(steps: Iterable[T], job: str, total: int) -> Iterator[T]:
    if sys.stderr.isatty():
        from rich.console import Console
        from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeRemainingColumn

        console = Console(stderr=True)
        with Progress(job, BarColumn(), MofNCompleteColumn(), TimeRemainingColumn(), console=console) as bar:
            yield from bar.track(steps, total)
        return
    for done, step in enumerate(steps, start=1):
        yield step
        if done * PROGRESS_STEPS // total > (done - 1) * PROGRESS_STEPS // total:
            say(f"{job} {done}/{total}")


def emit(report: str) -> None:
    """A report for programs, which is UTF-8 whatever the terminal's encoding."""
    sys.stdout.flush()
    sys.stdout.buffer.write(report.encode("utf-8", "replace"))
    sys.stdout.buffer.flush()
