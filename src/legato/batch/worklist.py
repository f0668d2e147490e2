"""A batch's entries and what became of each, on disk. They are done in any order, and listed in the corpus's."""

import json
from collections.abc import Iterator
from itertools import groupby
from operator import itemgetter
from pathlib import Path

from legato.batch.worker import JobOutcome
from legato.corpus.entry import Entry
from legato.corpus.scratch import from_blob, scratch_database, to_blob
from legato.reports.table import Row, grade_columns

KEPT_COLUMNS = ("level", "l1")
"""The manifest's columns that the class's page groups speakers by."""


class Worklist:
    def __init__(self) -> None:
        self.size = 0
        self.grade_columns: dict[str, None] = {}
        self._database = scratch_database()
        self._database.executescript("""
            CREATE TABLE entries (number INTEGER PRIMARY KEY, speaker BLOB, segmented BLOB, entry TEXT);
            CREATE TABLE outcomes (number INTEGER PRIMARY KEY, row TEXT, words BLOB);
        """)

    def close(self) -> None:
        self._database.close()

    def add(self, entry: Entry) -> None:
        """A recording with no speaker is a speaker of its own, as in a folder of files that are named for students."""
        columns = {name: entry.columns[name] for name in KEPT_COLUMNS if name in entry.columns}
        packed = json.dumps(
            [entry.id, str(entry.audio), entry.text, entry.speaker, columns, entry.segment, entry.problem]
        )
        segmented = to_blob(str(entry.audio)) if entry.segment else None
        row = self.size, to_blob(entry.speaker or entry.id), segmented, packed
        self._database.execute("INSERT INTO entries VALUES (?, ?, ?, ?)", row)
        self.size += 1

    def entries(self) -> Iterator[tuple[int, Entry]]:
        """The segments of one recording come together, so that it is not decoded for each."""
        for number, packed in self._database.execute("SELECT number, entry FROM entries ORDER BY segmented, number"):
            yield number, _unpacked(packed)

    def finish(self, outcome: JobOutcome) -> None:
        self.grade_columns |= dict.fromkeys(grade_columns([outcome.row]))
        row = outcome.number, json.dumps(outcome.row), to_blob(outcome.words)
        self._database.execute("INSERT INTO outcomes VALUES (?, ?, ?)", row)

    def rows(self) -> Iterator[Row]:
        return (json.loads(row) for (row,) in self._database.execute("SELECT row FROM outcomes ORDER BY number"))

    def word_lines(self) -> Iterator[str]:
        return (from_blob(lines) for (lines,) in self._database.execute("SELECT words FROM outcomes ORDER BY number"))

    def by_speaker(self) -> Iterator[tuple[str, Iterator[tuple[Entry, Row]]]]:
        """In the order of their first recordings. Use up one speaker's before asking for the next."""
        found = self._database.execute("""
            SELECT speaker, entry, row FROM entries JOIN outcomes USING (number)
            JOIN (SELECT speaker, MIN(number) AS first FROM entries GROUP BY speaker) USING (speaker)
            ORDER BY first, number
        """)
        for speaker, own in groupby(found, itemgetter(0)):
            yield from_blob(speaker), ((_unpacked(entry), json.loads(row)) for _, entry, row in own)


def _unpacked(packed: str) -> Entry:
    entry_id, audio, text, speaker, columns, segment, problem = json.loads(packed)
    return Entry(entry_id, Path(audio), text, speaker, columns, segment=segment and tuple(segment), problem=problem)
