"""Sentences to practise, by skill, and what a result shows of each skill."""

from legato.lessons.course import Sentence, Skill, skills
from legato.lessons.habits import skill_for_habit
from legato.lessons.progress import outcomes

__all__ = ["Sentence", "Skill", "outcomes", "skill_for_habit", "skills"]
