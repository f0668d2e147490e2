"""What the app keeps, in SQLite or PostgreSQL."""

from legato.app.store.database import open_database
from legato.app.store.records import Assignment, Attempt, Check, DrillAnswer, Exercise, Learner
from legato.app.store.store import NotFoundError, Store

__all__ = [
    "Assignment",
    "Attempt",
    "Check",
    "DrillAnswer",
    "Exercise",
    "Learner",
    "NotFoundError",
    "Store",
    "open_database",
]
