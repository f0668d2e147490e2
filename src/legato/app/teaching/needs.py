"""The sounds and forms that a learner, or a class, should work on next."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

from legato.app.store import Attempt, NotFoundError, Store
from legato.app.teaching.growth import UNKNOWN_SPEECH
from legato.assessment import Assessment, Habit, Liaison, Span
from legato.lessons import skills
from legato.lessons.progress import verdicts_by_skill
from legato.phonetics.phones import Seconds
from legato.reports.sounds import SoundMistake

RECENT_SPEECH: Seconds = 90
"""Enough for habits to show, and little enough that one which has been overcome drops out."""
FEWEST_MISSES, LEAST_MISSED = 2, 0.25
"""A skill is a learner's need from this many misses, if they are this share of its sure verdicts."""
EXAMPLES = 4

NeedKind = Literal["sound", "form"]


@dataclass(frozen=True)
class Need:
    kind: NeedKind
    title: str
    detail: str
    lesson: str | None
    """The id of the skill that teaches it."""
    missed: int
    judged: int
    """This and `missed` count the learners who have the need."""
    learners: list[str]


@dataclass(frozen=True)
class Profile:
    """One learner's recent work."""

    habits: tuple[Habit, ...]
    missed: Mapping[str, Counter[str]]
    """For each skill that they need, the words at which they missed it."""
    judged: Mapping[str, int]


def profile_of(store: Store, attempts: Sequence[Attempt]) -> Profile:
    """From the newest of `attempts`."""
    recent, speech = [], 0.0
    for attempt in sorted(attempts, key=lambda each: (each.made, each.id), reverse=True):
        if speech < RECENT_SPEECH:
            recent.append((attempt.id, attempt.models, attempt.text))
            speech += attempt.speech or UNKNOWN_SPEECH
    return _profile(store, tuple(recent))


def needs_of(profiles: Mapping[str, Profile]) -> list[Need]:
    """By learner's name. What most of them need comes first; one learner's habits stay in their order."""
    sounds = sorted(_sounds(profiles), key=lambda need: -len(need.learners))
    return sounds + sorted(_forms(profiles), key=lambda need: (-len(need.learners), -need.missed))


@lru_cache(1024)
def _profile(store: Store, attempts: tuple[tuple[int, str | None, str], ...]) -> Profile:
    """A result changes only with its models or its text, so these make the cache's key."""
    results = list(_results(store, [number for number, *_ in attempts]))
    missed, judged = defaultdict[str, Counter[str]](Counter), Counter[str]()
    for result in results:
        for skill, words, outcome in _form_outcomes(result):
            judged[skill] += 1
            missed[skill][words] += not outcome
    needed = {
        skill: +words
        for skill, words in missed.items()
        if words.total() >= max(FEWEST_MISSES, LEAST_MISSED * judged[skill])
    }
    return Profile(tuple(habit for result in results for habit in result.habits), needed, judged)


def _results(store: Store, numbers: Sequence[int]) -> Iterator[Assessment]:
    for number in numbers:
        try:
            yield store.result(number)
        except NotFoundError:
            continue  # Its learner has just deleted it.


def _form_outcomes(result: Assessment) -> Iterator[tuple[str, str, bool]]:
    """The skill, the words and the outcome of each sure verdict. "Did you" is a blend and a link, and counts once."""
    counted = {}
    for skill, first, judgement in verdicts_by_skill(result):
        if judgement.outcome is not None:
            last = judgement.last if isinstance(judgement, Span) else first + isinstance(judgement, Liaison)
            words = " ".join((word.text or "").lower() for word in result.words[first : last + 1])
            counted[skill, first] = skill, words, judgement.outcome
    return iter(counted.values())


def _sounds(profiles: Mapping[str, Profile]) -> Iterator[Need]:
    owners = defaultdict[SoundMistake, dict[str, Habit]](dict)
    for name, profile in profiles.items():
        for habit in profile.habits:
            owners[SoundMistake.of_habit(habit)][name] = habit
    for mistake, own in owners.items():
        habits = list(own.values())
        missed, judged = sum(habit.count for habit in habits), sum(habit.of for habit in habits)
        yield Need("sound", mistake.brief, mistake.describe(), None, missed, judged, list(own))


def _forms(profiles: Mapping[str, Profile]) -> Iterator[Need]:
    for skill in skills():
        if own := {name: profile for name, profile in profiles.items() if skill.id in profile.missed}:
            words = sum((profile.missed[skill.id] for profile in own.values()), Counter[str]())
            examples = ", ".join(f"“{text}”" for text, _ in words.most_common(EXAMPLES))
            judged = sum(profile.judged[skill.id] for profile in own.values())
            yield Need("form", skill.title, f"missed in {examples}", skill.id, words.total(), judged, list(own))
