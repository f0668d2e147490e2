"""A corpus's speakers in groups, by level and by first language. Given and predicted labels are never mixed."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from legato.reports.classroom import Student
from legato.scoring.levels import CEFR, level_in, number_in

MOST_GROUPS = 8
"""As many as there are shapes that can be told apart."""
BAND_EDGES, BAND_NAMES = (6, 8), ("Total under 6", "Total 6 to 8", "Total 8 and over")
NUMERIC_BANDS = 4
NOT_GIVEN, OTHERS = "Not given", "Others"


@dataclass(frozen=True)
class Grouping:
    title: str
    groups: dict[str, list[Student]]


def group_students(students: Sequence[Student]) -> list[Grouping]:
    """By level, and then by first language where the corpus gives it or a model was asked to predict it."""
    placed = [student for student in students if np.isfinite(student.measures).all()]
    return [grouping for grouping in (_by_level(placed), _by_language(placed)) if grouping and grouping.groups]


def _by_level(students: Sequence[Student]) -> Grouping:
    if levels := {student.level for student in students} - {""}:
        marks = {level: mark for level in levels if (mark := number_in(level)) is not None}
        if len(marks) < len(levels):
            names = {level: _place_and_name(level)[1] for level in levels}
            ranked = sorted(levels, key=_place_and_name)
        else:
            names = _mark_names(marks, [marks[student.level] for student in students if student.level])
            ranked = sorted(marks, key=marks.__getitem__)
        order = [names[level] for level in ranked]
        return _grouped("By level", students, lambda student: names.get(student.level, ""), order)
    graded = [student for student in students if student.grade]
    return _grouped("By predicted level", graded, _predicted_band, BAND_NAMES)


def _by_language(students: Sequence[Student]) -> Grouping | None:
    if any(student.l1 for student in students):
        return _grouped("By first language", students, lambda student: student.l1.title())
    if predicted := {student.name: student.predicted_l1[0] for student in students if student.predicted_l1}:
        known = [student for student in students if student.name in predicted]
        return _grouped("By predicted first language", known, lambda student: predicted[student.name].title())
    return None


def _predicted_band(student: Student) -> str:
    return BAND_NAMES[bisect_right(BAND_EDGES, student.grade.total.value)] if student.grade else ""


def _place_and_name(level: str) -> tuple[float, str]:
    """CEFR levels come first, in their order and their usual spelling. Others follow by name."""
    if (step := level_in(level)) is None:
        return len(CEFR), level.title()
    return step, CEFR[int(step)] + "+" * (step % 1 > 0)


def _mark_names(marks: dict[str, float], everyone: Sequence[float]) -> dict[str, str]:
    """A scale with many marks, such as 0 to 30, is cut into bands with about as many speakers each."""
    if len(marks) < MOST_GROUPS:
        return {level: level for level in marks}
    edges = np.quantile(everyone, np.arange(1, NUMERIC_BANDS) / NUMERIC_BANDS).tolist()
    bands = defaultdict(list)
    for level, mark in marks.items():
        bands[bisect_right(edges, mark)].append(level)
    names: dict[str, str] = {}
    for levels in bands.values():
        low, high = min(map(marks.__getitem__, levels)), max(map(marks.__getitem__, levels))
        names |= dict.fromkeys(levels, f"{low:g}" if low == high else f"{low:g} to {high:g}")
    return names


def _grouped(
    title: str, students: Sequence[Student], label: Callable[[Student], str], order: Sequence[str] = ()
) -> Grouping:
    groups: dict[str, list[Student]] = {name: [] for name in order}
    for student in students:
        groups.setdefault(label(student) or NOT_GIVEN, []).append(student)
    by_size = sorted((name for name in groups if groups[name]), key=lambda name: (-len(groups[name]), name))
    kept = by_size if len(by_size) <= MOST_GROUPS else by_size[: MOST_GROUPS - 1]
    shown = {name: groups[name] for name in (groups if order else by_size) if name in kept}
    for name in by_size[len(kept) :]:
        shown.setdefault(OTHERS, []).extend(groups[name])
    return Grouping(title, shown)
