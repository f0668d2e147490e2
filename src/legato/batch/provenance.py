"""A folder of results belongs to one corpus. Another's results and tables must not replace them."""

import os
from collections.abc import Iterable
from pathlib import Path

from legato.batch.result_files import ResultFiles
from legato.batch.stored import StoredResult
from legato.corpus.entry import Entry
from legato.errors import InputError
from legato.files import write_whole_bytes
from legato.reports.output import RECORDS

CORPUS_RECORD = Path(RECORDS, "corpus")
ENOUGH_MATCHES = 100
"""With so many recordings in common and none in conflict, the rest need not be read."""


def claim_for_corpus(out: Path, corpus: Path, entries: Iterable[Entry]) -> None:
    """Raises `InputError` if `out` holds another corpus's results. One that was moved is known by its recordings."""
    record, place = out / CORPUS_RECORD, os.fsencode(corpus.resolve())
    if record.exists() and record.read_bytes() == place:
        return
    if any((out / RECORDS).glob("*.stamp")):
        _check_recordings(out, entries)
    write_whole_bytes(record, place)


def _check_recordings(out: Path, entries: Iterable[Entry]) -> None:
    seen = set[Path]()
    for entry in entries:
        files = ResultFiles.of(entry.id, out)
        # A repeated id fails later, and says nothing of the corpus.
        if files.json in seen or not os.path.isfile(files.stamp) or (same := StoredResult(files).is_of(entry)) is None:
            continue
        if not same:
            raise InputError(
                f"{files.json}: this is the result of another recording or text with the same id, so it is kept;"
                " choose another --out"
            )
        seen.add(files.json)
        if len(seen) == ENOUGH_MATCHES:
            break
    if not seen and (other := next(out.glob("*.json"), None)):
        raise InputError(f"{other}: this folder holds another corpus's results, which are kept; choose another --out")
