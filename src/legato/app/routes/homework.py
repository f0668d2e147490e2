"""One learner's homework: for them, and for their teacher."""

from dataclasses import dataclass
from functools import partial

from fastapi import APIRouter

from legato.app.services import TEACHER_ONLY, AppServices, OwnLearner
from legato.app.store import Assignment, Learner, SchoolClass
from legato.app.teaching.growth import Growth
from legato.app.teaching.homework import HandIn, hand_in, next_sentence, takes_of
from legato.app.teaching.needs import Need, needs_of, profile_of
from legato.app.teaching.readings import Figures
from legato.app.teaching.term import counted_work, term_row
from legato.phonetics.accents import Accent

router = APIRouter(prefix="/app/learners/{learner_id}")


@dataclass(frozen=True)
class Homework:
    assignment: Assignment
    work: HandIn | None
    next_sentence: str | None = None
    """The id of a lesson's first sentence that is still to be said."""
    figures: Figures | None = None
    accent: Accent | None = None
    """The one that its model voice and advice are in."""


@dataclass(frozen=True)
class LearnerReport:
    learner: Learner
    classes: list[SchoolClass]
    homework: list[Homework]
    growth: Growth | None
    needs: list[Need]
    stale: list[int]


@router.get("/homework")
def homework(learner: OwnLearner, services: AppServices) -> list[Homework]:
    """The newest first."""
    attempts = services.store.attempts_by(learner.id)
    pairs = ((each, takes_of(each, attempts)) for each in services.store.assignments_for(learner.id)[::-1])
    accent_of = partial(services.store.accent_for, learner.id)
    return [
        Homework(each, hand_in(each, takes), next_sentence(each, takes), accent=accent_of(each.id))
        for each, takes in pairs
    ]


@router.get("/report", dependencies=TEACHER_ONLY)
def report(learner: OwnLearner, services: AppServices) -> LearnerReport:
    """Over all their classes."""
    store = services.store
    assignments, attempts = store.assignments_for(learner.id), store.attempts_by(learner.id)
    takes = [takes_of(assignment, attempts) for assignment in assignments]
    row = term_row(learner, assignments, takes, services.reassessor.models)
    lines = [
        Homework(each, own, figures=Figures.of(store.result(own.attempt)) if own and own.done and own.attempt else None)
        for each, own in zip(assignments, row.work, strict=True)
    ]
    needs = needs_of({learner.name: profile_of(store, counted_work(takes))}, store.accent_for(learner.id))
    return LearnerReport(learner, store.classes(learner.id), lines, row.growth, needs, row.stale)
