"""Recordings: sending one, and listing, seeing, hearing or deleting them."""

from dataclasses import dataclass
from typing import Annotated

from fastapi import APIRouter, Form, Query, Response, UploadFile
from fastapi.responses import HTMLResponse

from legato.app.checks import check_states
from legato.app.exports import attempt_page
from legato.app.feedback import AttemptFeedback, compare_with_model, review
from legato.app.routes.talks import own_line
from legato.app.sending import UploadKey, keep_attempt, once, read_sent, require_recogniser
from legato.app.services import AppServices, CurrentCaller, OwnAttempt, OwnLearner
from legato.app.store import Attempt, Check, Exercise, Learner, NotFoundError, Store
from legato.app.tries import letters
from legato.app.uploads import LARGEST_ID, Text
from legato.audio import read_audio
from legato.lessons import Sentence, skills
from legato.reports.pages.sound import to_mp3
from legato.voice.resynthesis import resynthesise

router = APIRouter(prefix="/app")

LISTED = 50
OptionalId = Annotated[int | None, Form(ge=1, le=LARGEST_ID)]


@dataclass(frozen=True)
class AttemptList:
    attempts: list[Attempt]
    """The newest first."""
    earlier: int
    """How many more there are."""


@router.post("/learners/{learner_id}/attempts", status_code=201)
async def send(
    learner: OwnLearner,
    audio: UploadFile,
    caller: CurrentCaller,
    services: AppServices,
    text: Annotated[Text | None, Form()] = None,
    sentence: Annotated[str | None, Form()] = None,
    assignment: OptionalId = None,
    line: OptionalId = None,
    upload: UploadKey = None,
) -> AttemptFeedback:
    """The answer is sent only once the attempt is on the disk."""
    store = services.store

    def assess_and_keep() -> Attempt:
        task = _task(store, learner, Exercise(text, sentence, assignment_id=assignment, line_id=line))
        recording, accent = read_sent(audio.file), store.accent_for(learner.id, task.assignment_id)
        if task.text is None:
            require_recogniser(services)
        result = services.assessor.assess(recording, task.text, accent=accent)
        return keep_attempt(store, learner.id, task, result, recording, upload)

    def answer() -> AttemptFeedback:
        return review(once(lambda: store.attempt_sent_as(learner.id, upload), assess_and_keep), services.reassessor)

    return await services.workers.run(answer, caller.learner_id)


@router.get("/learners/{learner_id}/attempts")
def listed(learner: OwnLearner, services: AppServices, before: Annotated[int, Query()] = LARGEST_ID) -> AttemptList:
    """Every one is listed, a page at a time, whether or not it counts."""
    attempts = [attempt for attempt in services.store.attempts_by(learner.id) if attempt.id < before]
    return AttemptList(attempts[-LISTED:][::-1], max(len(attempts) - LISTED, 0))


@router.get("/attempts/{attempt_id}")
async def show(attempt: OwnAttempt, caller: CurrentCaller, services: AppServices) -> AttemptFeedback:
    return await services.workers.run(lambda: review(attempt, services.reassessor), caller.learner_id)


@router.post("/attempts/{attempt_id}/assessment")
async def assess_again(attempt: OwnAttempt, caller: CurrentCaller, services: AppServices) -> Attempt:
    """Only if it is stale."""
    return await services.workers.run(lambda: services.reassessor.up_to_date(attempt), caller.learner_id)


@router.get("/attempts/{attempt_id}/audio")
def sound(attempt: OwnAttempt, services: AppServices) -> Response:
    return Response(services.store.mp3(attempt.id), media_type="audio/mpeg")


@router.get("/attempts/{attempt_id}/fluent")
async def fluent(attempt: OwnAttempt, caller: CurrentCaller, services: AppServices) -> Response:
    """The learner's own voice with a native's timing and tune: the speaker's, for an imitation."""
    store = services.store

    def make() -> bytes:
        like = store.line_result(attempt.line_id) if attempt.line_id else None
        return to_mp3(resynthesise(read_audio(store.mp3(attempt.id)), store.result(attempt.id), like))

    return Response(await services.workers.run(make, caller.learner_id), media_type="audio/mpeg")


@router.get("/attempts/{attempt_id}/comparison")
async def comparison(attempt: OwnAttempt, caller: CurrentCaller, services: AppServices) -> str:
    def draw() -> str:
        accent = services.store.accent_for(attempt.learner_id, attempt.assignment_id)
        model = services.voice.read(attempt.text, "fluent", False, accent)
        return compare_with_model(services.store.result(attempt.id), model.result)

    return await services.workers.run(draw, caller.learner_id)


@router.get("/attempts/{attempt_id}/page")
async def page(attempt: OwnAttempt, caller: CurrentCaller, services: AppServices) -> HTMLResponse:
    def draw() -> str:
        return attempt_page(services.store, attempt, services.voice)

    return HTMLResponse(await services.workers.run(draw, caller.learner_id))


@router.delete("/attempts/{attempt_id}", status_code=204)
def delete(attempt: OwnAttempt, services: AppServices) -> None:
    if attempt.check_id:
        _keep_finished(services.store, attempt, services.store.get(Check, attempt.check_id))
    services.store.delete(Attempt, attempt.id)


def find_sentence(sentence_id: str) -> Sentence:
    if found := [each for skill in skills() for each in skill.sentences if each.id == sentence_id]:
        return found[0]
    raise NotFoundError("There is no such sentence.")


def _keep_finished(store: Store, leaving: Attempt, check: Check) -> None:
    """Without this, deleting a reading would open a finished check again, and its sentence could be read anew."""
    (state,) = check_states([check], store.attempts_by(leaving.learner_id))
    for text in check.texts:
        if not state.unread and letters(text) == letters(leaving.text):
            store.skip_in_check(check.id, text)


def _task(store: Store, learner: Learner, asked: Exercise) -> Exercise:
    """With the text that the server holds for it."""
    if asked.line_id:
        return Exercise(own_line(store, learner.id, asked.line_id).text, line_id=asked.line_id)
    if asked.assignment_id:
        if texts := [
            each.text for each in store.assignments_for(learner.id) if each.id == asked.assignment_id and each.text
        ]:
            return Exercise(texts[0], assignment_id=asked.assignment_id)
        raise NotFoundError("Your teacher has removed this text.")
    if asked.sentence:
        return Exercise(find_sentence(asked.sentence).text, asked.sentence)
    return asked
