"""Every query. A method is one transaction, and has reached the disk when it returns."""

import hashlib
import secrets
import unicodedata
from collections.abc import Sequence
from dataclasses import asdict, fields
from typing import Any, TypeVar

from sqlalchemy import ColumnElement, Delete, Engine, Insert, Row, Select, Table, Update, select
from sqlalchemy.exc import IntegrityError

from legato.app.store.records import Assignment, Attempt, Check, DrillAnswer, Exercise, Learner
from legato.app.store.schema import assignments, attempts, checks, drills, learners
from legato.assessment import Assessment
from legato.errors import InputError

Record = TypeVar("Record")

TOKEN_BYTES = 18
_TABLES: dict[type, Table] = {
    Learner: learners,
    Attempt: attempts,
    Check: checks,
    Assignment: assignments,
    DrillAnswer: drills,
}


class NotFoundError(LookupError):
    pass


class Store:
    def __init__(self, engine: Engine) -> None:
        self._engine = engine

    def get(self, kind: type[Record], number: int) -> Record:
        if found := self._all(kind, _TABLES[kind].c.id == number):
            return found[0]
        raise _missing(kind)

    def delete(self, kind: type, number: int) -> None:
        """With all that belongs to it."""
        table = _TABLES[kind]
        if not self._run(table.delete().where(table.c.id == number).returning(table.c.id)):
            raise _missing(kind)

    def learners(self) -> list[Learner]:
        return sorted(self._all(Learner), key=lambda learner: _folded(learner.name))

    def add_learners(self, names: Sequence[str]) -> list[Learner]:
        """All of them, or none if a name is taken."""
        taken = {_folded(learner.name) for learner in self.learners()}
        for name in names:
            if _folded(name) in taken:
                raise InputError(f"There is already a learner called “{name}”. Add an initial or a family name.")
            taken.add(_folded(name))
        rows = [{"name": name, "folded_name": _folded(name)} for name in names]
        try:
            added = self._run(learners.insert().values(rows).returning(*_columns(Learner)))
        except IntegrityError as error:
            raise InputError("Someone has just added a learner of that name.") from error
        return [Learner(*row) for row in sorted(added)]

    def issue_token(self, learner_id: int) -> str:
        """It replaces the learner's last one. Only its hash is kept."""
        token = secrets.token_urlsafe(TOKEN_BYTES)
        change = learners.update().where(learners.c.id == learner_id).values(token_hash=_hashed(token))
        if not self._run(change.returning(learners.c.id)):
            raise _missing(Learner)
        return token

    def learner_with(self, token: str) -> Learner | None:
        return next(iter(self._all(Learner, learners.c.token_hash == _hashed(token))), None)

    def add_attempt(
        self, learner_id: int, task: Exercise, result: Assessment, outcomes: dict[str, list[bool]], mp3: bytes
    ) -> Attempt:
        values = asdict(task) | {"text": result.text, "status": result.status, "result": result.to_json()}
        total = result.scores.total if result.scores else None
        return self._add(Attempt, **values, learner_id=learner_id, total=total, outcomes=outcomes, mp3=mp3)

    def attempts_by(self, learner_id: int) -> list[Attempt]:
        return self._all(Attempt, attempts.c.learner_id == learner_id)

    def attempts_at(self, assignment_id: int) -> list[Attempt]:
        return self._all(Attempt, attempts.c.assignment_id == assignment_id)

    def result(self, attempt_id: int) -> Assessment:
        return Assessment.from_json(self._of_attempt(attempt_id, "result"))

    def mp3(self, attempt_id: int) -> bytes:
        return self._of_attempt(attempt_id, "mp3")

    def add_check(self, learner_id: int, texts: Sequence[str]) -> Check:
        return self._add(Check, learner_id=learner_id, texts=list(texts))

    def checks_by(self, learner_id: int) -> list[Check]:
        return self._all(Check, checks.c.learner_id == learner_id)

    def add_drill(self, learner_id: int, sentence: str, answer: str, caught: int, asked: int) -> DrillAnswer:
        values = {"sentence": sentence, "answer": answer, "caught": caught, "asked": asked}
        return self._add(DrillAnswer, learner_id=learner_id, **values)

    def drills_by(self, learner_id: int) -> list[DrillAnswer]:
        return self._all(DrillAnswer, drills.c.learner_id == learner_id)

    def add_assignment(self, title: str, text: str) -> Assignment:
        return self._add(Assignment, title=title, text=text)

    def assignments(self) -> list[Assignment]:
        return self._all(Assignment)

    def ping(self) -> None:
        self._run(select(learners.c.id).limit(1))

    def _all(self, kind: type[Record], *conditions: ColumnElement[bool]) -> list[Record]:
        """Oldest first."""
        query = select(*_columns(kind)).where(*conditions).order_by(_TABLES[kind].c.id)
        return [kind(*row) for row in self._run(query)]

    def _add(self, kind: type[Record], **values: object) -> Record:
        try:
            (row,) = self._run(_TABLES[kind].insert().values(values).returning(*_columns(kind)))
        except IntegrityError as error:
            raise NotFoundError("The learner or the text has just been deleted.") from error
        return kind(*row)

    def _of_attempt(self, attempt_id: int, column: str) -> Any:
        if rows := self._run(select(attempts.c[column]).where(attempts.c.id == attempt_id)):
            return rows[0][0]
        raise _missing(Attempt)

    def _run(self, statement: Select | Insert | Update | Delete) -> Sequence[Row]:
        with self._engine.begin() as connection:
            return connection.execute(statement).all()


def _columns(kind: Any) -> list[ColumnElement]:
    return [_TABLES[kind].c[field.name] for field in fields(kind)]


def _missing(kind: type) -> NotFoundError:
    return NotFoundError(f"There is no such {kind.__name__.lower()}.")


def _folded(name: str) -> str:
    return unicodedata.normalize("NFKC", name).casefold()


def _hashed(token: str) -> str:
    return hashlib.sha256(token.encode("utf-8", "replace")).hexdigest()
