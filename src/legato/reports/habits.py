"""Habits beyond one recording: a speaker's over all of theirs, and those that a class shares."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from legato.assessment import Habit
from legato.phonetics.accents import Accent
from legato.reports.misses import NAMES_KEPT
from legato.reports.sounds import SoundMistake


@dataclass(frozen=True)
class SharedHabit:
    mistake: SoundMistake
    count: int
    of: int
    """The tokens of the speakers who have it."""
    speakers: int
    names: tuple[str, ...]
    """The first few of them."""


def shared_habits(speakers: Iterable[tuple[str, Sequence[Habit], Accent]]) -> list[SharedHabit]:
    """Those that most speakers have come first. One speaker's stay in their order."""
    owners = defaultdict[SoundMistake, list[tuple[str, Habit]]](list)
    for name, habits, accent in speakers:
        for habit in habits:
            owners[SoundMistake.of_habit(habit, accent)].append((name, habit))
    shared = (
        SharedHabit(
            mistake,
            sum(habit.count for _, habit in own),
            sum(habit.of for _, habit in own),
            len(own),
            tuple(name for name, _ in own[:NAMES_KEPT]),
        )
        for mistake, own in owners.items()
    )
    return sorted(shared, key=lambda habit: -habit.speakers)
