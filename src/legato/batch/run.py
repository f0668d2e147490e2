"""Assess every entry of a corpus into a folder of results."""

import os
from collections.abc import Generator, Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from urllib.parse import quote
from zlib import crc32

from legato.batch import speakers, summary, words
from legato.batch.chunks import chunk_jobs
from legato.batch.pool import Pool, spread
from legato.batch.result_files import CLASS_PAGE, ResultFolder, page_name
from legato.batch.settings import BatchSettings
from legato.batch.worker import Job, JobOutcome, Work
from legato.batch.worklist import Worklist
from legato.corpus.entry import Entry
from legato.corpus.textgrids import alignment_of
from legato.errors import InputError
from legato.files import describe, file_stem, whole_file, write_whole
from legato.reports.classroom import summarise_class
from legato.reports.table import Row, csv_line

SUMMARY, SPEAKERS, WORDS = "summary.csv", "speakers.csv", "words.csv"
TELLING_COLUMNS = 4
"""How much of its header tells an earlier table of ours from a user's file of that name."""
LONGEST_NAME = 60
"""How many characters of a speaker's name stand in the name of their page."""

NO_TEXT = "it has no text, though others have; add one, or give --recogniser to have its words recognised"


class Batch:
    """Reads the whole corpus first, so that one which cannot be used is refused before anything is written.

    An entry without a text is unscripted speech where no entry has one, or where `settings` names a recogniser.
    `inputs` are the files that the entries came from, which no result may replace.
    """

    def __init__(
        self,
        entries: Iterable[Entry],
        out: Path,
        settings: BatchSettings,
        *,
        alignments: Path | None = None,
        inputs: Sequence[Path] = (),
        html: bool = False,
    ) -> None:
        if alignments is not None and not alignments.is_dir():
            raise InputError(f"{alignments}: this is not a folder of TextGrids")
        self._settings, self._alignments = settings, alignments and alignments.absolute()
        self._folder, self._worklist = ResultFolder(out), Worklist()
        for path in inputs:
            self._folder.protect(path)
        scripted = textless = 0
        for entry in entries:
            self._enter(entry)
            scripted += bool(entry.text)
            textless += not (entry.text or entry.problem)
        self.size = self._worklist.size
        self.unscripted = textless if settings.recogniser is not None or not scripted else 0
        """How many entries will have their words recognised."""
        if self.unscripted and alignments is not None:
            raise InputError(f"{alignments}: alignments need the texts that were read, and some recordings have none")
        tables = {SUMMARY: summary.COLUMNS, SPEAKERS: speakers.COLUMNS, WORDS: words.COLUMNS}
        for name, columns in tables.items():
            self._folder.claim_table(name, columns[:TELLING_COLUMNS])
        self._class_page = self._folder.claim_page(CLASS_PAGE) if html else None

    def run(self, pool: Pool) -> Generator[JobOutcome, None, None]:
        """Yields each entry's outcome as it is finished. Then closes `pool`, and writes the tables."""
        with closing(self._worklist), self._folder.held():
            with closing(pool):
                for outcome in self._outcomes(pool):
                    self._worklist.finish(outcome)
                    yield outcome
            self._write_tables()
            if self._class_page is not None:
                self._write_class_page(self._class_page)

    def _enter(self, entry: Entry) -> None:
        self._folder.protect(entry.audio)
        if alignment := self._alignment(entry):
            self._folder.protect(alignment)
        for column, cell in entry.columns.items():
            if cell.lower().endswith((".textgrid", ".json", ".csv", ".html")) and (path := entry.path(column)):
                self._folder.protect(path)
        self._worklist.add(entry)

    def _outcomes(self, pool: Pool) -> Iterator[JobOutcome]:
        settings, pages = self._settings, self._class_page is not None
        work = Work(
            self._folder.path.absolute(), settings, settings.fingerprint(), settings.recogniser_fingerprint(), pages
        )
        for task, outcome in spread(work, chunk_jobs(self._tasks(), self.size, pool.capacity), pool):
            died = f"{task.audio}: its process died, perhaps for lack of memory"
            yield outcome or JobOutcome(task.number, summary.failure_row(task.entry, died))

    def _tasks(self) -> Iterator[Job]:
        here = Path.cwd()
        for number, entry in self._worklist.entries():
            if problem := self._problem(entry):
                entry = replace(entry, problem=problem)
            yield Job(number, entry, here / entry.audio, self._alignment(entry))

    def _problem(self, entry: Entry) -> str | None:
        try:
            self._folder.claim(entry.id)
        except InputError as error:
            return entry.problem or describe(error)
        return entry.problem or (None if entry.text or self.unscripted else f"{entry.audio}: {NO_TEXT}")

    def _alignment(self, entry: Entry) -> Path | None:
        return self._alignments and alignment_of(entry, self._alignments)

    def _write_tables(self) -> None:
        out, grades = self._folder.path, self._worklist.grade_columns
        _write_table(out / SUMMARY, (*summary.COLUMNS, *grades), self._worklist.rows())
        with whole_file(out / WORDS) as file:
            file.write(csv_line(words.COLUMNS))
            file.writelines(self._worklist.word_lines())
        rows = speakers.speaker_rows(speakers.read_back(self._worklist, out), self._settings.pauses)
        _write_table(out / SPEAKERS, (*speakers.COLUMNS, *speakers.speaker_grade_columns(grades)), rows)

    def _write_class_page(self, path: Path) -> None:
        from legato.reports.pages.classroom import class_page, student_page

        pauses = self._settings.pauses
        by_speaker = summarise_class(speakers.read_back(self._worklist, self._folder.path), pauses)
        for student in by_speaker.students:
            if len(student.outcomes) > 1:
                own = self._folder.claim_page(_student_page_name(student.name))
                own.parent.mkdir(exist_ok=True)
                write_whole(own, student_page(student, lambda entry_id: f"../{_link(entry_id)}", pauses))
        write_whole(path, class_page(by_speaker, _link, student_link=lambda name: _address(_student_page_name(name))))


def _link(entry_id: str) -> str:
    return _address(page_name(entry_id))


def _address(file_name: str) -> str:
    return quote(os.fsencode(file_name))


def _student_page_name(name: str) -> str:
    """The checksum parts names that differ only in case, or only past the cut."""
    return f"speakers/{file_stem(name)[:LONGEST_NAME]}-{crc32(os.fsencode(name)):08x}.html"


def _write_table(path: Path, columns: Sequence[str], rows: Iterable[Row]) -> None:
    with whole_file(path) as file:
        file.write(csv_line(columns))
        file.writelines(csv_line(map(row.get, columns)) for row in rows)
