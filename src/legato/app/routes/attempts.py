"""Recordings: sending one, and seeing, hearing or deleting it."""

from dataclasses import dataclass
from typing import Annotated

from fastapi import APIRouter, Form, Response, UploadFile
from fastapi.responses import HTMLResponse

from legato.app.checks import is_whole_reading
from legato.app.exports import attempt_page
from legato.app.feedback import Feedback, compare_with_model, give_feedback
from legato.app.services import AppServices, CurrentCaller, OwnAttempt, OwnLearner
from legato.app.store import Attempt, Exercise, Learner, NotFoundError, Store
from legato.app.uploads import LARGEST_ID, Text, read_upload
from legato.errors import InputError
from legato.lessons import Sentence, outcomes, skills
from legato.reports import findings
from legato.reports.pages.sound import to_mp3

router = APIRouter(prefix="/app")

OptionalId = Annotated[int | None, Form(ge=1, le=LARGEST_ID)]


@dataclass(frozen=True)
class AttemptFeedback:
    attempt: Attempt
    feedback: Feedback | None
    """None in a check, whose sentences must stay unpractised."""


@router.post("/learners/{learner_id}/attempts", status_code=201)
async def send(
    learner: OwnLearner,
    audio: UploadFile,
    caller: CurrentCaller,
    services: AppServices,
    text: Annotated[Text | None, Form()] = None,
    sentence: Annotated[str | None, Form()] = None,
    assignment: OptionalId = None,
    check: OptionalId = None,
) -> AttemptFeedback:
    """The answer is sent only once the attempt is on the disk."""

    def assess_and_keep() -> AttemptFeedback:
        task = _task(services.store, learner, Exercise(text, sentence, check, assignment))
        recording, accent = read_upload(audio.file), services.store.accent_for(learner.id, task.assignment_id)
        result = services.assessor.assess(recording, task.text, accent=accent)
        if check and not is_whole_reading(result):
            finding = findings.NO_RESULT.get(result.status, "Part of the sentence was not heard.")
            raise InputError(f"{finding} Please read it again.")
        feedback = None if check else give_feedback(result)
        attempt = services.store.add_attempt(learner.id, task, result, outcomes(result), to_mp3(recording.samples))
        return AttemptFeedback(attempt, feedback)

    return await services.workers.run(assess_and_keep, caller.learner_id)


@router.get("/attempts/{attempt_id}")
def show(attempt: OwnAttempt, services: AppServices) -> AttemptFeedback:
    return AttemptFeedback(attempt, None if attempt.check_id else give_feedback(services.store.result(attempt.id)))


@router.post("/attempts/{attempt_id}/assessment")
async def assess_again(attempt: OwnAttempt, caller: CurrentCaller, services: AppServices) -> Attempt:
    """Only if it is stale."""
    return await services.workers.run(lambda: services.reassessor.up_to_date(attempt), caller.learner_id)


@router.get("/attempts/{attempt_id}/audio")
def sound(attempt: OwnAttempt, services: AppServices) -> Response:
    return Response(services.store.mp3(attempt.id), media_type="audio/mpeg")


@router.get("/attempts/{attempt_id}/comparison")
async def comparison(attempt: OwnAttempt, caller: CurrentCaller, services: AppServices) -> str:
    def draw() -> str:
        model = services.voice.read(attempt.text, "fluent", False, services.store.accent_for(attempt.learner_id))
        return compare_with_model(services.store.result(attempt.id), model.result)

    return await services.workers.run(draw, caller.learner_id)


@router.get("/attempts/{attempt_id}/page")
async def page(attempt: OwnAttempt, caller: CurrentCaller, services: AppServices) -> HTMLResponse:
    return HTMLResponse(await services.workers.run(lambda: attempt_page(services.store, attempt), caller.learner_id))


@router.delete("/attempts/{attempt_id}", status_code=204)
def delete(attempt: OwnAttempt, services: AppServices) -> None:
    services.store.delete(Attempt, attempt.id)


def find_sentence(sentence_id: str) -> Sentence:
    if found := [each for skill in skills() for each in skill.sentences if each.id == sentence_id]:
        return found[0]
    raise NotFoundError("There is no such sentence.")


def _task(store: Store, learner: Learner, asked: Exercise) -> Exercise:
    """With the text that the server holds for it."""
    if asked.check_id:
        if not any(check.id == asked.check_id and asked.text in check.texts for check in store.checks_by(learner.id)):
            raise NotFoundError("There is no such check, or this sentence is not in it.")
        return Exercise(asked.text, check_id=asked.check_id)
    if asked.assignment_id:
        if texts := [
            each.text for each in store.assignments_for(learner.id) if each.id == asked.assignment_id and each.text
        ]:
            return Exercise(texts[0], assignment_id=asked.assignment_id)
        raise NotFoundError("Your teacher has removed this text.")
    if asked.sentence:
        return Exercise(find_sentence(asked.sentence).text, asked.sentence)
    return asked
