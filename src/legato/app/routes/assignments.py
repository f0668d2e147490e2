"""The texts that a teacher sets, and the class's readings of them."""

from dataclasses import dataclass
from typing import Annotated

from fastapi import APIRouter, Body, Depends, Response
from fastapi.responses import HTMLResponse
from pydantic import StringConstraints

from legato.app.exports import AssignmentReadings
from legato.app.limits import NAME_CHARACTERS, NAMES_AT_ONCE
from legato.app.matching import match_learner, suggest_name
from legato.app.routes.download import Zipper, download
from legato.app.services import TEACHER_ONLY, AppServices
from legato.app.store import Assignment, Learner
from legato.app.uploads import Id, Name, Text
from legato.reports.counts import Count
from legato.reports.misses import MissedForm
from legato.reports.pages.classroom import STATUS_NAMES, draw_missed_forms
from legato.scoring.speaker import Estimate
from legato.text import read_prompt

router = APIRouter(prefix="/app")

FileName = Annotated[str, StringConstraints(max_length=255)]


@dataclass(frozen=True)
class LearnerMatch:
    learner: Learner | None
    suggestion: str


@dataclass(frozen=True)
class ClassRow:
    name: str
    attempt: int
    trouble: str | None
    total: Estimate | None
    reduced: Count
    linked: Count
    pace: float | None


@dataclass(frozen=True)
class ClassTable:
    assignment: Assignment
    lines: list[ClassRow]
    misses: tuple[MissedForm, ...]
    misses_html: str
    missing: list[str]


def _readings(assignment_id: Id, services: AppServices) -> AssignmentReadings:
    return AssignmentReadings(services.store, services.store.get(Assignment, assignment_id))


CurrentReadings = Annotated[AssignmentReadings, Depends(_readings)]


@router.get("/assignments")
def every_assignment(services: AppServices) -> list[Assignment]:
    return services.store.assignments()[::-1]


@router.post("/texts")
def check_text(text: Annotated[Text, Body(embed=True)]) -> tuple[str, ...]:
    """Its warnings. A text that cannot be used is refused here, before anyone has recorded it."""
    return read_prompt(text).warnings


@router.post("/assignments", status_code=201, dependencies=TEACHER_ONLY)
def add(title: Annotated[Name, Body()], text: Annotated[Text, Body()], services: AppServices) -> Assignment:
    check_text(text)
    return services.store.add_assignment(title, text.strip())


@router.delete("/assignments/{assignment_id}", status_code=204, dependencies=TEACHER_ONLY)
def delete(assignment_id: Id, services: AppServices) -> None:
    services.store.delete(Assignment, assignment_id)


@router.post("/matches", dependencies=TEACHER_ONLY)
def match(
    files: Annotated[list[FileName], Body(embed=True, max_length=NAMES_AT_ONCE)], services: AppServices
) -> list[LearnerMatch]:
    learners = services.store.learners()
    return [LearnerMatch(match_learner(name, learners), suggest_name(name)[:NAME_CHARACTERS]) for name in files]


@router.get("/assignments/{assignment_id}", dependencies=TEACHER_ONLY)
def table(work: CurrentReadings) -> ClassTable:
    lines = []
    for student in work.summary.students:
        attempt, total = work.readings[student.name], student.grade.total if student.grade else None
        trouble = STATUS_NAMES.get(attempt.status)
        lines.append(ClassRow(student.name, attempt.id, trouble, total, student.reduced, student.linked, student.pace))
    misses = work.summary.misses
    return ClassTable(work.assignment, lines, misses, draw_missed_forms(misses), work.missing)


@router.get("/assignments/{assignment_id}/page", dependencies=TEACHER_ONLY)
async def page(work: CurrentReadings, services: AppServices) -> HTMLResponse:
    content = await services.workers.run(lambda: work.page(lambda name: f"/app/attempts/{work.readings[name].id}/page"))
    return HTMLResponse(content)


@router.get("/assignments/{assignment_id}/class.csv", dependencies=TEACHER_ONLY)
def class_csv(work: CurrentReadings) -> Response:
    return download(work.class_csv(), work.assignment.title, "csv")


@router.get("/assignments/{assignment_id}/missed.csv", dependencies=TEACHER_ONLY)
def missed_csv(work: CurrentReadings) -> Response:
    return download(work.misses_csv(), f"{work.assignment.title} missed", "csv")


@router.get("/assignments/{assignment_id}/export", dependencies=TEACHER_ONLY)
async def export(work: CurrentReadings, zipper: Zipper) -> Response:
    return await zipper.download(work.files(), work.assignment.title)
