"""Results go to standard output, and messages to standard error."""

import sys
from typing import Any

import typer
from typer.core import TyperGroup

from legato.errors import InputError
from legato.files import describe
from legato.reports.printable import printable

UNREADABLE_INPUT = 1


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


def emit(report: str) -> None:
    """A report for programs, which is UTF-8 whatever the terminal's encoding."""
    sys.stdout.flush()
    sys.stdout.buffer.write(report.encode("utf-8", "replace"))
    sys.stdout.buffer.flush()
