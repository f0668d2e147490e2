"""A pass over a corpus that accounts for every entry, and shows its progress."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Generic, TypeVar

from legato.corpus.entry import Entry
from legato.errors import InputError
from legato.files import describe

T = TypeVar("T")
Progress = Callable[[Sequence[T], str], Iterable[T]]
"""Hands back the steps of a job, which it is told the name of, and shows how far it has come."""


def no_progress(steps: Sequence[T], _job: str) -> Iterable[T]:
    return steps


@dataclass(frozen=True)
class LeftOut:
    id: str
    reason: str


@dataclass(frozen=True)
class Processed(Generic[T]):
    done: list[tuple[Entry, T]] = field(default_factory=list)
    left_out: list[LeftOut] = field(default_factory=list)


def process_entries(entries: Iterable[Entry], work: Callable[[Entry], T]) -> Processed[T]:
    """An entry that cannot be read is left out with its reason. It is an error if all are."""
    result: Processed[T] = Processed()
    for entry in entries:
        try:
            if entry.problem:
                raise InputError(entry.problem)
            result.done.append((entry, work(entry)))
        except (InputError, OSError) as error:
            result.left_out.append(LeftOut(entry.id, describe(error)))
    if result.left_out and not result.done:
        first = result.left_out[0]
        raise InputError(f"no recording can be used; the first is {first.id}: {first.reason}")
    return result
