"""A learner's checks and listening drills."""

from collections.abc import Sequence

from legato.app.store.records import Check, DrillAnswer
from legato.app.store.rows import Rows
from legato.app.store.schema import checks, drills


class PracticeQueries(Rows):
    def add_check(self, learner_id: int, texts: Sequence[str]) -> Check:
        return self._add(Check, learner_id=learner_id, texts=list(texts))

    def checks_by(self, learner_id: int) -> list[Check]:
        return self._all(Check, checks.c.learner_id == learner_id)

    def add_drill(self, learner_id: int, sentence: str, answer: str, caught: int, asked: int) -> DrillAnswer:
        values = {"sentence": sentence, "answer": answer, "caught": caught, "asked": asked}
        return self._add(DrillAnswer, learner_id=learner_id, **values)

    def drills_by(self, learner_id: int) -> list[DrillAnswer]:
        return self._all(DrillAnswer, drills.c.learner_id == learner_id)
