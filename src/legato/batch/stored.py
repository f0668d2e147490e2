"""One recording's results on disk, and the stamp that says what they were made from.

The stamp is written first and the JSON last. So wherever a run is killed, a JSON file that is there is finished work.
"""

from contextlib import suppress
from pathlib import Path

import msgspec

from legato.assessment import Assessment
from legato.batch.result_files import ResultFiles, foreign
from legato.batch.settings import digest
from legato.errors import InputError
from legato.files import write_whole_bytes
from legato.reports.pages import is_legato_page
from legato.reports.praat import to_textgrid


class Stamp(msgspec.Struct, frozen=True, kw_only=True):
    """Digests of what went in and of what came out."""

    format: int = 1
    inputs: str
    json: str
    textgrid: str
    page_title: str = ""


class StoredResult:
    def __init__(self, files: ResultFiles) -> None:
        self._files = files
        self._json, self._textgrid = _content(files.json), _content(files.textgrid)
        self._stamp: Stamp | None = None
        self._result: Assessment | None = None
        with suppress(msgspec.DecodeError):
            self._stamp = msgspec.json.decode(_content(files.stamp) or b"", type=Stamp)
        with suppress(InputError, UnicodeError):
            self._result = Assessment.from_json(self._json) if self._json else None

    def finished(self, inputs: str) -> Assessment | None:
        """The result, where it is whole and was made from these inputs. A user may have corrected its TextGrid."""
        stamp = self._stamp
        if stamp is None or (stamp.inputs, stamp.json) != (inputs, digest(self._json or b"")) or not self._textgrid:
            return None
        cut_short = digest(self._textgrid) != stamp.textgrid and self._textgrid_is_ours()
        return None if cut_short else self._result

    def check_replaceable(self) -> None:
        if self._json is not None and self._stamp is None and self._result is None:
            raise foreign(self._files.json)
        if self._textgrid and not self._textgrid_is_ours():
            if self._stamp is None:
                raise foreign(self._files.textgrid)
            raise InputError(
                f"{self._files.textgrid}: this file was edited, so it is kept; move it away to have the result renewed"
            )

    def replace(self, assessment: Assessment, inputs: str) -> None:
        json, textgrid = _encoded(assessment.to_json() + "\n"), _encoded(to_textgrid(assessment))
        if is_legato_page(self._files.page):
            self._files.page.unlink()
        for path, old in ((self._files.textgrid, self._textgrid), (self._files.json, self._json)):
            if old is not None:
                path.unlink(missing_ok=True)
        self._write_stamp(Stamp(inputs=inputs, json=digest(json), textgrid=digest(textgrid)))
        write_whole_bytes(self._files.textgrid, textgrid)
        write_whole_bytes(self._files.json, json)

    def has_page(self, title: str) -> bool:
        if not is_legato_page(self._files.page):
            if _content(self._files.page):
                raise foreign(self._files.page)
            return False
        return self._stamp is not None and self._stamp.page_title == digest(_encoded(title))

    def add_page(self, page: str, title: str) -> None:
        assert self._stamp is not None
        write_whole_bytes(self._files.page, _encoded(page))
        self._write_stamp(msgspec.structs.replace(self._stamp, page_title=digest(_encoded(title))))

    def _write_stamp(self, stamp: Stamp) -> None:
        write_whole_bytes(self._files.stamp, msgspec.json.encode(stamp))
        self._stamp = stamp

    def _textgrid_is_ours(self) -> bool:
        """Whether it holds nothing but what Legato wrote. A power cut may have left only the start of it."""
        textgrid = self._textgrid or b""
        if self._stamp is not None and digest(textgrid) == self._stamp.textgrid:
            return True
        return self._result is not None and _encoded(to_textgrid(self._result)).startswith(textgrid)


def _content(path: Path) -> bytes | None:
    try:
        return path.read_bytes()
    except FileNotFoundError:
        return None


def _encoded(text: str) -> bytes:
    return text.encode("utf-8", "replace")
