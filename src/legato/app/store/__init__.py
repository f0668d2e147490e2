"""What the app keeps, in SQLite or PostgreSQL."""

from legato.app.store.database import open_database
from legato.app.store.records import (
    Assignment,
    Attempt,
    Check,
    DrillAnswer,
    Exercise,
    Learner,
    Origin,
    SchoolClass,
    Talk,
    TalkLine,
)
from legato.app.store.rows import NotFoundError
from legato.app.store.store import Store

__all__ = [
    "Assignment",
    "Attempt",
    "Check",
    "DrillAnswer",
    "Exercise",
    "Learner",
    "NotFoundError",
    "Origin",
    "SchoolClass",
    "Store",
    "Talk",
    "TalkLine",
    "open_database",
]
