"""A learner's way through the lessons: mastery, the next sentence, checks and the listening drill."""

import random
from dataclasses import dataclass
from datetime import datetime
from typing import Annotated

from fastapi import APIRouter, Body, Query

from legato.app.checks import Change, choose_texts, compare_checks, readings, total_of
from legato.app.drill import DrillWord, drill_words, mark_answer, next_drill
from legato.app.mastery import Mastery, mastery_of, next_sentence
from legato.app.routes.attempts import find_sentence
from legato.app.services import AppServices, OwnLearner, Services
from legato.app.store import Attempt, Check, Learner
from legato.app.uploads import Text
from legato.lessons import Sentence, Skill, skills
from legato.reports.counts import Count

router = APIRouter(prefix="/app/learners/{learner_id}")

RECENT_ATTEMPTS, RECENT_DRILLS = 50, 20


@dataclass(frozen=True)
class CheckState:
    id: int
    created: datetime
    texts: list[str]
    unread: list[str]
    score: Count


@dataclass(frozen=True)
class Progress:
    skills: list[Mastery]
    next: Sentence
    practised: list[str]
    """The ids of the lessons' sentences that have been said."""
    recordings: int
    recent: list[Attempt]
    checks: list[CheckState]
    change: Change | None
    """From the first finished check to the latest."""
    listening: Count


@dataclass(frozen=True)
class Drill:
    sentence: Sentence
    words: tuple[DrillWord, ...]


@router.get("/progress")
def progress(learner: OwnLearner, services: AppServices, skipped: Annotated[tuple[str, ...], Query()] = ()) -> Progress:
    attempts, checks = services.store.attempts_by(learner.id), services.store.checks_by(learner.id)
    practice = [attempt for attempt in attempts if attempt.check_id is None]
    states = [_state(check, attempts) for check in checks]
    finished = [check for check, state in zip(checks, states, strict=True) if not state.unread]
    drills = services.store.drills_by(learner.id)[-RECENT_DRILLS:]
    return Progress(
        skills=[mastery_of(skill.id, attempts) for skill in skills()],
        next=next_sentence(_course(learner, services), attempts, skipped),
        practised=sorted({each.sentence for each in practice if each.sentence and each.status == "ok"}),
        recordings=len(attempts),
        recent=practice[-RECENT_ATTEMPTS:][::-1],
        checks=states,
        change=compare_checks(finished[0], finished[-1], attempts) if len(finished) > 1 else None,
        listening=Count(sum(drill.caught for drill in drills), sum(drill.asked for drill in drills)),
    )


@router.post("/checks")
def begin_check(learner: OwnLearner, services: AppServices) -> CheckState:
    """The unfinished check, or else a new one with the first one's sentences."""
    attempts, checks = services.store.attempts_by(learner.id), services.store.checks_by(learner.id)
    if checks and (state := _state(checks[-1], attempts)).unread:
        return state
    return _state(
        services.store.add_check(learner.id, checks[0].texts if checks else choose_texts(_course(learner, services))),
        attempts,
    )


@router.get("/drill")
def drill(learner: OwnLearner, services: AppServices) -> Drill:
    sentence = next_drill(_course(learner, services), services.store.drills_by(learner.id), random.Random())
    return Drill(sentence, drill_words(sentence.text))


@router.post("/drill")
def answer_drill(
    learner: OwnLearner,
    sentence: Annotated[str, Body()],
    answer: Annotated[Text, Body()],
    picked: Annotated[bool, Body()],
    services: AppServices,
) -> list[bool]:
    """Where the words were picked, only the gaps count."""
    text = find_sentence(sentence).text
    marks = mark_answer(text, answer)
    asked = [mark for mark, word in zip(marks, drill_words(text), strict=True) if word.choices or not picked]
    services.store.add_drill(learner.id, sentence, answer, sum(asked), len(asked))
    return marks


def _course(learner: Learner, services: Services) -> tuple[Skill, ...]:
    return skills(services.store.accent_for(learner.id))


def _state(check: Check, attempts: list[Attempt]) -> CheckState:
    read = readings(check, attempts)
    score = total_of(list(read.values()))
    return CheckState(check.id, check.created, check.texts, [text for text in check.texts if text not in read], score)
