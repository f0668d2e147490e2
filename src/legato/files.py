"""Users' text files in, and files out that are written whole or not at all."""

import io
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO, TextIO

from legato.errors import InputError

DATA_VARIABLE = "LEGATO_DATA"
DATA = Path(os.environ.get(DATA_VARIABLE) or Path(__file__).parent / "data").absolute()
"""The packaged models. The variable names another such folder, so that a rebuilt set is used before it is shipped."""

ENCODINGS = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")
"""What editors, spreadsheets and Praat save English in. One line is too little to choose among more."""

SAMPLE_BYTES = 1 << 18


_UNSAFE = re.compile(r'[\x00-\x1f\x7f/\\:*?"<>|%]|^\.|^(?=(?:con|prn|aux|nul|com\d|lpt\d)(?:\.|$)).', re.IGNORECASE)
"""What would leave the folder, hide the file or name a device, on any system that the folder may be copied to."""


def read_text(path: Path) -> str:
    """The file's text, with Unix line ends."""
    with open_text(path) as file:
        return file.read()


@contextmanager
def open_text(path: Path) -> Iterator[TextIO]:
    """The same, to be read line by line, and again after `seek(0)`."""
    try:
        opened = path.open("rb")
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from error
    with opened:
        file = opened if opened.seekable() else io.BytesIO(opened.read())
        encoding = _encoding(_telling_part(file))
        if encoding is None:
            raise InputError(f"{path}: this is not plain text; save it as UTF-8 text")
        file.seek(0)
        with io.TextIOWrapper(file, encoding, "replace") as text:
            yield text


def _encoding(sample: bytes) -> str | None:
    if sample.isascii() and b"\0" not in sample:
        return "ascii"  # Most prompts are, and importing chardet would be a tenth of a short recording's whole time.
    import chardet

    return chardet.detect(sample, max_bytes=len(sample) + 1, include_encodings=ENCODINGS)["encoding"]


def _telling_part(file: BinaryIO) -> bytes:
    """The first part that is more than ASCII, since a long manifest may have its first accent on its last line."""
    blocks = iter(lambda: file.read(SAMPLE_BYTES) + file.readline(SAMPLE_BYTES), b"")
    first = next(blocks, b"")
    return next((block for block in blocks if not block.isascii()), first) if first.isascii() else first


def write_whole(path: Path, text: str) -> None:
    with whole_file(path) as file:
        file.write(text)


def write_whole_bytes(path: Path, content: bytes) -> None:
    with replacing(path) as partial:
        partial.write_bytes(content)


@contextmanager
def whole_file(path: Path) -> Iterator[TextIO]:
    """A UTF-8 file that takes the place of `path` only once it is complete."""
    with replacing(path) as partial, partial.open("x", encoding="utf-8", errors="replace", newline="") as file:
        yield file


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A path to write to, which takes the place of `path` if the block ends well. It has the same suffix."""
    partial = path.with_name(f".legato-{os.urandom(6).hex()}.part{path.suffix}")
    try:
        yield partial
        partial.replace(path)
    except OSError as error:
        if error.filename in (None, str(partial)):
            raise OSError(error.errno, error.strerror, str(path)) from error
        raise
    finally:
        with suppress(OSError):
            partial.unlink()


def file_stem(name: str) -> str:
    """An id or a name, with what is unsafe in a file's name escaped as in a URL, so that no two share a file.

    >>> file_stem("../anna/01")
    '%2E.%2Fanna%2F01'
    """
    return _UNSAFE.sub(lambda match: f"%{ord(match[0]):02X}", name)


def same_file_key(path: Path) -> tuple[int, int] | None:
    """Equal for all the names of one file, links included. None where there is no file."""
    try:
        status = path.stat()
    except (OSError, ValueError):
        return None
    return status.st_dev, status.st_ino


def describe(error: Exception) -> str:
    """One line on why something could not be read or written."""
    if isinstance(error, OSError) and error.strerror:
        message = f"{error.filename}: {error.strerror}" if error.filename else error.strerror
    elif isinstance(error, InputError | OSError):
        message = str(error)
    else:
        message = f"a fault in Legato ({type(error).__name__}: {error})"
    return " ".join(message.splitlines())
