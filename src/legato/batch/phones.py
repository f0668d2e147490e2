"""`phones.csv`: one row for each phone of each recording."""

from legato.assessment import Assessment
from legato.corpus.entry import Entry
from legato.reports.phone_table import PHONE_COLUMNS, phone_rows
from legato.reports.table import Row, csv_lines_between
from legato.rhythm.intervals import Pauses

COLUMNS = ("id", "speaker", *PHONE_COLUMNS)


def phone_lines(entry: Entry, assessment: Assessment, given: Row, pauses: Pauses) -> str:
    return csv_lines_between([entry.id, entry.speaker], phone_rows(assessment, pauses), given.values())
