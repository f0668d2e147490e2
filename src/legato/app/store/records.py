"""The store's rows, as values."""

from dataclasses import dataclass, field
from datetime import date, datetime

from legato.assessment import Status
from legato.phonetics.accents import Accent


@dataclass(frozen=True)
class Learner:
    id: int
    name: str
    accent: Accent | None = None
    """None for that of their class."""
    cleared: datetime | None = None
    """When their data was last deleted."""


@dataclass(frozen=True)
class SchoolClass:
    id: int
    name: str
    accent: Accent


@dataclass(frozen=True)
class Exercise:
    """What a recording answers. A learner's own sentence has only `text`, and free speech has nothing."""

    text: str | None = None
    sentence: str | None = None
    """The id of a lesson's sentence."""
    check_id: int | None = None
    assignment_id: int | None = None
    line_id: int | None = None


@dataclass(frozen=True)
class Origin:
    """The file that a recording came from."""

    file_name: str | None = None
    recorded: datetime | None = None
    upload: str | None = None
    """The sender's key for it, by which a recording that is sent twice is stored once."""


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
    recorded: datetime | None = None
    """The date of the file that it came from, if any."""
    file_name: str | None = None
    chosen: datetime | None = None
    """When the teacher chose it over the learner's other readings of its text."""
    models: str | None = None
    """The `models_key` of its result. This and `speech` are None in an attempt from before they were kept."""
    speech: float | None = None
    """Seconds of speaking, without the pauses."""
    line_id: int | None = None
    """The line of a talk that it imitates."""

    @property
    def made(self) -> datetime:
        return self.recorded or self.created


@dataclass(frozen=True)
class Check:
    id: int
    created: datetime
    texts: list[str]
    """Kept here, so that a check can be repeated after the lessons have changed."""
    skipped: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Talk:
    """A recording of a speaker whom a learner shadows."""

    id: int
    learner_id: int
    created: datetime
    title: str
    notes: list[str]
    upload: str | None


@dataclass(frozen=True)
class TalkLine:
    """A sentence of a talk, or a part of a long one."""

    id: int
    talk_id: int
    text: str
    models: str


@dataclass(frozen=True)
class Assignment:
    id: int
    created: datetime
    class_id: int
    title: str
    text: str
    """Empty for a lesson."""
    lesson: str | None = None
    """The id of the skill whose sentences are the homework."""
    due: date | None = None


@dataclass(frozen=True)
class DrillAnswer:
    created: datetime
    sentence: str
    answer: str
    caught: int
    asked: int
