"""WAV files that hold more sound than their header says, which FFmpeg would leave unread.

A recorder that writes in chunks leaves the first chunk's length in the header, or gives each chunk a header of its own.
"""

import os
import re
import struct
from bisect import bisect_right
from collections.abc import Callable, Iterator, Sequence
from io import RawIOBase
from itertools import accumulate
from typing import Any, NamedTuple

from legato.errors import InputError

ReadAt = Callable[[int, int], bytes]
"""From an offset and a size to the bytes there."""

RIFF_HEADER, CHUNK_HEADER, FORMAT_FIELDS = 12, 8, 16
"""Bytes."""
UNKNOWN_SIZE = b"\xff" * 4
LEAST_SOUND = 512
"""Bytes. Fewer after the stated end are padding."""
MOST_CHUNKS = 64
"""Before a part's sound, and after it."""
TAGS = (b"ID3", b"TAG", b"APETAGEX")
"""Music players append these to any file."""
_CHUNK_NAME = re.compile(rb"[A-Za-z_][A-Za-z0-9_ ]{3}")


class _Part(NamedTuple):
    format: bytes
    sound: range
    end: int


def mended_wav(read_at: ReadAt, size: int) -> RawIOBase | None:
    """All of the file's sound under one header, or None if its own header already covers it."""
    first = _part_at(read_at, size, 0)
    if first is None:
        return None
    sounds, part = [first.sound], first
    while following := _part_at(read_at, size, part.end):
        if following.format != first.format:
            raise InputError("it is WAV files of different rates or formats, joined end to end; join them in an editor")
        sounds.append((part := following).sound)
    if size - part.end >= LEAST_SOUND and not read_at(part.end, CHUNK_HEADER).startswith(TAGS):
        has_trailer = part.end > part.sound.stop + 1
        sounds.append(range(part.end if has_trailer else part.sound.stop, size))
    if len(sounds) == 1:
        return None
    header = b"RIFF" + UNKNOWN_SIZE + read_at(8, first.sound.start - 12) + UNKNOWN_SIZE
    return _Spliced(header, read_at, sounds)


def _part_at(read_at: ReadAt, size: int, start: int) -> _Part | None:
    header = read_at(start, RIFF_HEADER)
    if header[:4] != b"RIFF" or header[8:] != b"WAVE":
        return None
    sound_format, sound, end = b"", None, start + RIFF_HEADER
    for name, body in _chunks(read_at, end):
        if sound is not None and (name in (b"RIFF", b"data") or body.stop > size):
            break
        if name == b"fmt ":
            sound_format = read_at(body.start, FORMAT_FIELDS)
        elif name == b"data":
            sound = range(body.start, min(body.stop, size))
        # Not every program pads a chunk of odd length, as it should.
        end = body.stop + (len(body) % 2 and read_at(body.stop, 1) == b"\0")
    return None if sound is None else _Part(sound_format, sound, end)


def _chunks(read_at: ReadAt, position: int) -> Iterator[tuple[bytes, range]]:
    for _ in range(MOST_CHUNKS):
        header = read_at(position, CHUNK_HEADER)
        if len(header) < CHUNK_HEADER or not _CHUNK_NAME.match(header):
            return
        name, length = struct.unpack("<4sI", header)
        body = range(position + CHUNK_HEADER, position + CHUNK_HEADER + length)
        yield name, body
        position = body.stop + (length % 2 and read_at(body.stop, 1) == b"\0")


class _Spliced(RawIOBase):
    """A header, and then stretches of another file. Nothing is copied, since a recording may fill gigabytes."""

    def __init__(self, header: bytes, read_at: ReadAt, stretches: Sequence[range]) -> None:
        self._header, self._read_at, self._stretches = header, read_at, stretches
        self._ends = list(accumulate([len(header), *map(len, stretches)]))
        self._position = 0

    def readinto(self, buffer: Any) -> int:
        piece = bisect_right(self._ends, self._position)
        if piece == len(self._ends):
            return 0
        left = self._ends[piece] - self._position
        count = min(len(buffer), left)
        if piece:
            data = self._read_at(self._stretches[piece - 1].stop - left, count)
        else:
            data = self._header[self._position : self._position + count]
        buffer[: len(data)] = data
        self._position += len(data)
        return len(data)

    def seek(self, offset: int, whence: int = os.SEEK_SET) -> int:
        origin = {os.SEEK_SET: 0, os.SEEK_CUR: self._position, os.SEEK_END: self._ends[-1]}[whence]
        self._position = max(origin + offset, 0)
        return self._position

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True
