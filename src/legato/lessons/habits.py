"""Which lesson teaches a learner out of a habit."""

from legato.assessment import Habit
from legato.lessons.course import Skill, skills

SCHWA, WEAK_SYLLABLES, ENDINGS = "AH0", "weak-syllables", "endings"
MAIN_SOUNDS = 3
"""A lesson's first sounds are what it is about. Any others are only contrasted with them."""


def skill_for_habit(habit: Habit) -> Skill | None:
    """The first that contrasts both sounds; or else the one that is most about the target. None if none is.

    >>> habits = [("IH", "IY"), ("Z", "S"), ("TH", "D"), ("D", None), ("HH", None), ("AH0", "AA"), ("OY", "AY")]
    >>> [skill and skill.id for skill in (skill_for_habit(Habit(*each, 3, 4)) for each in habits)]
    ['ship-sheep', 'price-prize', 'think-sink', 'endings', 'heat-eat', 'weak-syllables', None]
    """
    by_id = {skill.id: skill for skill in skills()}
    if habit.phone == SCHWA:
        return by_id[WEAK_SYLLABLES]
    endings = by_id.pop(ENDINGS)
    if habit.heard is None and habit.phone in endings.sounds:
        return endings
    if contrasting := [skill for skill in by_id.values() if {habit.phone, habit.heard} <= set(skill.sounds)]:
        return contrasting[0]
    about = [skill for skill in by_id.values() if habit.phone in skill.sounds[:MAIN_SOUNDS]]
    return min(about, key=lambda skill: skill.sounds.index(habit.phone), default=None)
