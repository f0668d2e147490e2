"""What users send, made fit to assess and to store."""

import io
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import accumulate
from typing import Annotated, BinaryIO

import av
from fastapi import Body, HTTPException, Path
from pydantic import AfterValidator, BeforeValidator, StringConstraints

from legato.app.limits import NAME_CHARACTERS, RECORDING_MINUTES, TEXT_CHARACTERS
from legato.audio import Recording, read_audio
from legato.audio.container import open_container
from legato.phonetics.accents import Accent
from legato.phonetics.phones import Seconds
from legato.reports.printable import printable

LARGEST_ID = 2**31 - 1
_INVISIBLE = re.compile(r"[\u200b\u2060\ufeff]")


def _one_line(name: str) -> str:
    if name := " ".join(_INVISIBLE.sub("", printable(name)).split()):
        return name
    raise ValueError("is empty")


def _storable(text: str) -> str:
    """A browser sends a form's line ends as CR LF, and PostgreSQL's text cannot hold NUL."""
    return text.replace("\r\n", "\n").replace("\0", " ")


Name = Annotated[str, StringConstraints(max_length=NAME_CHARACTERS), AfterValidator(_one_line)]
Text = Annotated[str, StringConstraints(max_length=TEXT_CHARACTERS), AfterValidator(_storable)]
AnyCaseAccent = Annotated[Accent, BeforeValidator(lambda typed: str(typed).strip().lower())]
Id = Annotated[int, Path(ge=1, le=LARGEST_ID)]
BodyId = Annotated[int, Body(embed=True, ge=1, le=LARGEST_ID)]
OptionalBodyId = Annotated[int | None, Body(ge=1, le=LARGEST_ID)]


def read_upload(file: BinaryIO) -> Recording:
    """A small file can hold hours of sound, so its packets are counted before any is decoded."""
    content = file.read()
    for seconds in _packet_times(content):
        refuse_if_too_long(seconds)
    recording = read_audio(content)
    refuse_if_too_long(recording.duration)
    return recording


def _packet_times(content: bytes) -> Iterator[Seconds]:
    """What is wrong with a file that cannot be read is for `read_audio` to say."""
    with (
        suppress(av.FFmpegError, OSError, ValueError, IndexError),
        open_container(io.BytesIO(content)) as container,
    ):
        stream = container.streams.audio[0]
        tick = float(stream.time_base or 0)
        yield from accumulate((packet.duration or 0) * tick for packet in container.demux(stream))


def refuse_if_too_long(duration: Seconds) -> None:
    if round(duration) > RECORDING_MINUTES * 60:
        raise HTTPException(413, f"The recording is longer than the limit of {RECORDING_MINUTES} minutes.")
