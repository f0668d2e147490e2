"""The store's rows, as values."""

from dataclasses import dataclass
from datetime import datetime

from legato.assessment import Status


@dataclass(frozen=True)
class Learner:
    id: int
    name: str


@dataclass(frozen=True)
class Exercise:
    """What a recording answers. A learner's own sentence has only `text`, and free speech has nothing."""

    text: str | None = None
    sentence: str | None = None
    """The id of a lesson's sentence."""
    check_id: int | None = None
    assignment_id: int | None = None


@dataclass(frozen=True)
class Attempt:
    """All but its result and its sound, which are large."""

    id: int
    learner_id: int
    created: datetime
    text: str
    status: Status
    outcomes: dict[str, list[bool]]
    """For each skill, the successes and failures that sure verdicts showed."""
    total: float | None = None
    sentence: str | None = None
    check_id: int | None = None
    assignment_id: int | None = None


@dataclass(frozen=True)
class Check:
    id: int
    created: datetime
    texts: list[str]
    """Kept here, so that a check can be repeated after the lessons have changed."""


@dataclass(frozen=True)
class Assignment:
    id: int
    created: datetime
    title: str
    text: str


@dataclass(frozen=True)
class DrillAnswer:
    created: datetime
    sentence: str
    answer: str
    caught: int
    asked: int
