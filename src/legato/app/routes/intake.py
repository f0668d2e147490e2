"""The recordings that a teacher drops in: whose each is, assessing it, and correcting a mistake."""

from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Annotated

from fastapi import APIRouter, Body, Form, Response, UploadFile
from pydantic import AwareDatetime, StringConstraints

from legato.app.limits import FILE_NAME_CHARACTERS, NAME_CHARACTERS, NAMES_AT_ONCE
from legato.app.matching import match_learner, suggest_name
from legato.app.routes.assignments import CurrentAssignment
from legato.app.services import TEACHER_ONLY, AppServices, OwnAttempt, OwnLearner
from legato.app.store import Assignment, Attempt, Exercise, Learner, Origin
from legato.app.teaching.readings import Take
from legato.app.uploads import BodyId, read_upload
from legato.errors import InputError
from legato.lessons import outcomes
from legato.reports import findings
from legato.reports.pages.sound import to_mp3
from legato.reports.printable import printable

router = APIRouter(prefix="/app", dependencies=TEACHER_ONLY)

FileName = Annotated[str, StringConstraints(max_length=FILE_NAME_CHARACTERS)]


@dataclass(frozen=True)
class Proposal:
    learner: Learner | None
    sure: bool
    suggestion: str
    """A name, should the teacher choose to add a learner."""


@dataclass(frozen=True)
class Receipt:
    take: Take
    notes: list[str]


@router.post("/assignments/{assignment_id}/matches")
def match(
    assignment: CurrentAssignment,
    files: Annotated[list[FileName], Body(embed=True, max_length=NAMES_AT_ONCE)],
    services: AppServices,
) -> list[Proposal]:
    learners = services.store.learners(assignment.class_id)

    def propose(name: str) -> Proposal:
        found, suggestion = match_learner(name, learners, assignment.title), suggest_name(name)[:NAME_CHARACTERS]
        return Proposal(found.learner, found.sure, suggestion) if found else Proposal(None, False, suggestion)

    return [*map(propose, files)]


@router.post("/sound")
async def as_mp3(audio: UploadFile, services: AppServices) -> Response:
    """So that a file can be heard before it is sent, even in a format that the browser cannot play. Nothing is kept."""
    content = await services.workers.run(lambda: to_mp3(read_upload(audio.file).samples))
    return Response(content, media_type="audio/mpeg")


@router.post("/assignments/{assignment_id}/readings/{learner_id}", status_code=201)
async def send(
    assignment: CurrentAssignment,
    learner: OwnLearner,
    audio: UploadFile,
    services: AppServices,
    recorded: Annotated[AwareDatetime | None, Form()] = None,
) -> Receipt:
    """`recorded` is the file's date. A file that is sent twice is kept once."""
    store, task = services.store, _exercise(assignment)
    origin = Origin(
        printable(audio.filename or "")[:FILE_NAME_CHARACTERS] or None,
        recorded.astimezone(UTC) if recorded and recorded <= datetime.now(UTC) else None,
    )

    def assess_and_keep() -> Receipt:
        for take in store.attempts_at(assignment.id) if origin.recorded else ():
            if take.learner_id == learner.id and Origin(take.file_name, take.recorded) == origin:
                return Receipt(Take.of(take), ["This file was here already."])
        recording = read_upload(audio.file)
        result = services.assessor.assess(recording, task.text, accent=store.accent_for(learner.id, assignment.id))
        attempt = store.add_attempt(learner.id, task, result, outcomes(result), to_mp3(recording.samples), origin)
        return Receipt(Take.of(attempt), findings.notes(result))

    return await services.workers.run(assess_and_keep)


@router.post("/attempts/{attempt_id}/choice")
def choose(attempt: OwnAttempt, services: AppServices) -> Attempt:
    """It counts in place of the learner's other takes, until they make a newer one."""
    return services.store.choose_attempt(attempt.id)


@router.put("/attempts/{attempt_id}/place")
def move(attempt: OwnAttempt, learner_id: BodyId, assignment_id: BodyId, services: AppServices) -> Attempt:
    """To another learner, or another text. In the second case it is stale until it has been assessed again."""
    if attempt.assignment_id is None:
        raise InputError("Only a reading of a text can be moved.")
    task = _exercise(services.store.get(Assignment, assignment_id))
    return services.store.move_attempt(attempt.id, services.store.get(Learner, learner_id).id, task.assignment_id)


def _exercise(assignment: Assignment) -> Exercise:
    if assignment.lesson:
        raise InputError("This is a lesson, whose sentences learners record for themselves.")
    return Exercise(assignment.text, assignment_id=assignment.id)
