"""Work that goes in steps, so that several recordings can take each step together.

One after another, each stage finds the processor's caches and branch predictors filled by the other stages. In
lockstep, it finds them as its own last run left them.
"""

from collections.abc import Generator, Iterable
from math import inf
from typing import TypeVar

T = TypeVar("T")
Steps = Generator[float | None, None, T]
"""Yields after each step, and returns its answer. The first step may yield the size of what the task now holds."""


def in_lockstep(tasks: Iterable[Steps[T]], most: float = inf) -> list[T]:
    """The answers, in order. Once the running tasks hold `most`, they are finished before another is started.

    >>> def spell(word):
    ...     for letter in word:
    ...         print(letter, end=" ")
    ...         yield len(word)
    ...     return word.upper()
    >>> in_lockstep(map(spell, ["abc", "12", "xy"]), most=5)
    a 1 b 2 c x y ['ABC', '12', 'XY']
    """
    running, answers, held = dict[int, Steps[T]](), dict[int, T](), 0.0

    def step(number: int) -> float:
        try:
            return next(running[number]) or 0
        except StopIteration as finished:
            answers[number] = finished.value
            del running[number]
            return 0

    def finish() -> None:
        while running:
            for number in list(running):
                step(number)

    for number, task in enumerate(tasks):
        running[number] = task
        held += step(number)
        if held >= most:
            finish()
            held = 0
    finish()
    return [answers[number] for number in range(len(answers))]


def alone(task: Steps[T]) -> T:
    return in_lockstep([task])[0]
