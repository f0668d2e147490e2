"""A learner's habits over their recent recordings, each with how to change it."""

from collections.abc import Sequence
from dataclasses import dataclass

from legato.app.store import Attempt, Store
from legato.app.teaching.needs import profile_of
from legato.lessons import skill_for_habit
from legato.phonetics.accents import Accent
from legato.reports.sounds import SoundMistake

MOST_SHOWN = 5


@dataclass(frozen=True)
class MySound:
    brief: str
    finding: str
    remedy: str
    count: int
    of: int
    lesson: str | None
    """The id of the skill that teaches it."""


def my_sounds(store: Store, attempts: Sequence[Attempt], accent: Accent) -> list[MySound]:
    """The surest first. They are found as the teacher's page finds them."""
    sounds = []
    for habit in profile_of(store, attempts).habits[:MOST_SHOWN]:
        mistake, skill = SoundMistake.of_habit(habit, accent), skill_for_habit(habit)
        lesson = skill.id if skill else None
        sounds.append(MySound(mistake.brief, mistake.describe(), mistake.remedy(), habit.count, habit.of, lesson))
    return sounds
