"""Where a batch's results go, and what they may not replace."""

import os
import re
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path

from legato.corpus.entry import id_key
from legato.corpus.scratch import DiskMap
from legato.errors import InputError
from legato.files import file_stem, same_file_key
from legato.reports.output import RECORDS, Output

CLASS_PAGE = "index.html"
LOCK = Path(RECORDS, "lock")

_PARTIAL = re.compile(r"\.legato-[0-9a-f]+\.part")
"""What `replacing` leaves behind when its process is killed."""


@dataclass(frozen=True)
class ResultFiles:
    json: Path
    textgrid: Path
    page: Path
    stamp: Path
    pitch_tier: Path

    @classmethod
    def of(cls, entry_id: str, folder: Path) -> "ResultFiles":
        stem = file_stem(entry_id)
        names = f"{stem}.json", f"{stem}.TextGrid", page_name(entry_id), f"{RECORDS}/{stem}.stamp", f"{stem}.PitchTier"
        return cls(*(folder / name for name in names))


def page_name(entry_id: str) -> str:
    """
    >>> page_name("anna"), page_name("index")
    ('anna.html', '%69ndex.html')
    """
    name = f"{file_stem(entry_id)}.html"
    return f"%{ord(name[0]):02X}{name[1:]}" if name.casefold() == CLASS_PAGE else name


class ResultFolder:
    """Gives each id its files, once."""

    def __init__(self, path: Path) -> None:
        if path.exists() and not path.is_dir():
            raise InputError(f"{path}: this is a file, and the results need a folder")
        self.path = path
        self._inputs, self._claimed = DiskMap(), DiskMap()

    def protect(self, an_input: Path) -> None:
        if key := same_file_key(an_input):
            self._inputs.add(str(key))

    def claim(self, entry_id: str) -> None:
        if not self._claimed.add(id_key(entry_id)):
            raise InputError(f"the id {entry_id!r} is taken by an earlier recording; give each its own `id`")
        files = ResultFiles.of(entry_id, self.path)
        for path in (files.json, files.textgrid, files.page):
            self._refuse_input(path)

    def output(self, name: str, looks_ours: Callable[[Path], bool]) -> Output:
        """A table or a page. Raises `InputError` if a file of the user's has its name."""
        self._refuse_input(self.path / name)
        output = Output(self.path, name, looks_ours)
        output.check()
        return output

    @contextmanager
    def held(self) -> Iterator[None]:
        """Makes the folder, and keeps other batches out of it. The system frees the lock of one that is killed."""
        (self.path / RECORDS).mkdir(parents=True, exist_ok=True)
        (self.path / LOCK).touch()
        with closing(sqlite3.connect(self.path / LOCK, timeout=0)) as lock:
            try:
                lock.executescript("PRAGMA journal_mode = OFF; BEGIN EXCLUSIVE")
            except sqlite3.Error as error:
                raise InputError(f"{self.path}: another batch seems to be writing to this folder ({error})") from error
            try:
                yield
            finally:
                self._sweep()

    def _sweep(self) -> None:
        for folder in (self.path, self.path / RECORDS):
            with os.scandir(folder) as files:
                for file in files:
                    if _PARTIAL.fullmatch(file.name):
                        Path(file).unlink(missing_ok=True)

    def _refuse_input(self, path: Path) -> None:
        if (key := same_file_key(path)) and str(key) in self._inputs:
            raise InputError(f"{path}: this file is an input, so it is kept; choose another --out")
