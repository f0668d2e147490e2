"""Data to take away: all of a learner's, and an assignment's tables and pages."""

import json
import threading
from collections.abc import Callable, Iterator
from dataclasses import asdict, fields
from datetime import datetime
from functools import cached_property, partial
from urllib.parse import quote

from legato.app.downloads import Files
from legato.app.mastery import mastery_of
from legato.app.store import Assignment, Attempt, DrillAnswer, Learner, Store
from legato.audio import read_audio
from legato.batch.speakers import COLUMNS, Speaker, speaker_rows
from legato.files import file_stem
from legato.lessons import skills
from legato.reports.classroom import ClassSummary, Submission, summarise_class
from legato.reports.misses import misses_csv
from legato.reports.pages.classroom import class_page
from legato.reports.pages.recording import recording_page
from legato.reports.table import Row, csv_table, to_csv

FORMAT = 1

_DRAWING = threading.Lock()
"""Matplotlib's settings are global."""


def for_spreadsheet(table: str) -> bytes:
    """Without the byte-order mark, Excel garbles accented names."""
    return table.encode("utf-8-sig")


def learner_files(store: Store, learner: Learner) -> Files:
    attempts = store.attempts_by(learner.id)
    checks = [asdict(check) for check in store.checks_by(learner.id)]
    about = {"format": FORMAT, "name": learner.name, "checks": checks, "attempts": [*map(asdict, attempts)]}
    yield "learner.json", json.dumps(about, default=datetime.isoformat, ensure_ascii=False, indent=1).encode()
    columns = ("id", "created", "text", "status", "total", "sentence", "check_id", "assignment_id")
    yield "attempts.csv", for_spreadsheet(csv_table(columns, map(asdict, attempts)))
    drills = map(asdict, store.drills_by(learner.id))
    yield "listening.csv", for_spreadsheet(csv_table([field.name for field in fields(DrillAnswer)], drills))
    progress: list[Row] = [asdict(mastery_of(skill.id, attempts)) for skill in skills()]
    yield "progress.csv", for_spreadsheet(csv_table(("skill", "stage", "made", "judged"), progress))
    for attempt in attempts:
        yield f"recordings/{attempt.id}.mp3", partial(store.mp3, attempt.id)
        yield f"recordings/{attempt.id}.json", partial(_result_file, store, attempt)
        if first := store.first_result(attempt.id):
            yield f"recordings/{attempt.id}.first.json", first.encode()


def _result_file(store: Store, attempt: Attempt) -> bytes:
    return store.result(attempt.id).to_json().encode()


def attempt_page(store: Store, attempt: Attempt) -> str:
    result, recording = store.result(attempt.id), read_audio(store.mp3(attempt.id))
    name = store.get(Learner, attempt.learner_id).name
    with _DRAWING:
        return recording_page(result, recording, title=name)


class AssignmentReadings:
    """Each learner's latest reading of an assignment. One with no result never hides one that has a result."""

    def __init__(self, store: Store, assignment: Assignment) -> None:
        self._store, self.assignment = store, assignment
        in_rising_worth = sorted(store.attempts_at(assignment.id), key=lambda attempt: attempt.status == "ok")
        latest = {attempt.learner_id: attempt for attempt in in_rising_worth}
        learners = store.learners()
        self.readings = {learner.name: latest[learner.id] for learner in learners if learner.id in latest}
        self.missing = [learner.name for learner in learners if learner.id not in latest]

    @cached_property
    def summary(self) -> ClassSummary:
        return summarise_class(self._speakers())

    def _speakers(self) -> Iterator[Speaker]:
        for name, attempt in self.readings.items():
            yield name, iter([Submission(name, self._store.result(attempt.id))])

    def class_csv(self) -> bytes:
        return for_spreadsheet(csv_table(COLUMNS, speaker_rows(self._speakers(), "exclude")))

    def misses_csv(self) -> bytes:
        return for_spreadsheet(misses_csv(self.summary.every_miss))

    def page(self, link: Callable[[str], str]) -> str:
        """`link` gives the address of a learner's page from their name."""
        with _DRAWING:
            return class_page(self.summary, link, title=self.assignment.title)

    def files(self) -> Files:
        # The id keeps apart names that differ only in what a file's name cannot hold.
        stems = {name: f"students/{file_stem(f'{name} {each.id}')}" for name, each in self.readings.items()}
        yield "class.html", self.page(lambda name: quote(f"{stems[name]}.html")).encode()
        yield "class.csv", self.class_csv()
        yield "missed.csv", self.misses_csv()
        for name, attempt in self.readings.items():
            yield f"{stems[name]}.html", attempt_page(self._store, attempt).encode()
            yield f"{stems[name]}.csv", for_spreadsheet(to_csv(self._store.result(attempt.id)))
