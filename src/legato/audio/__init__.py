"""A recording, in any container, to 16 kHz mono samples. Its level is left as it was recorded."""

import io
import os
import re
import struct
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from itertools import chain
from numbers import Real
from typing import Any, BinaryIO

import av
import numpy as np
from av.container import InputContainer
from numpy.typing import NDArray

from legato.audio.wav import mended_wav
from legato.errors import InputError
from legato.phonetics.phones import Seconds

SAMPLE_RATE = 16_000
MAX_HOURS = 4
MAX_DURATION: Seconds = MAX_HOURS * 3600
LOWEST_RATE, HIGHEST_RATE = 4_000, 384_000
MOST_CHANNELS = 8
"""These three are for arrays, where a number outside them is a mistake in the call."""

CONTAINERS = "aac,ac3,aiff,amr,asf,au,avi,caf,eac3,flac,flv,matroska,mov,mp3,mpeg,mpegts,nistsphere,ogg,w64,wav,wv"
"""FFmpeg's names for formats that hold their own audio. Playlists, which name other files, are not among them."""

SHORT_RECORDING: Seconds = 120
"""Up to this length every channel is held in memory. A longer recording is measured first, and mixed as it is read."""

MISSING_END: Seconds = 0.25
"""A file that is shorter than its header says by more than this is cut off. Codecs' padding accounts for less."""

SHORTEST_GAP: Seconds = 0.1
"""A step in the timestamps from which sound is missing. A browser's clock strays by less."""
LONGEST_GAP: Seconds = 60
"""No more silence than this is put in for one, since a damaged timestamp may point anywhere."""
SIGNATURES = {"aiff": slice(0, 4), "caf": slice(0, 8), "mov": slice(4, 12), "w64": slice(0, 16)}
"""Where files of these formats all begin alike. Of several that are joined end to end, FFmpeg reads only the first."""
LONGEST_TRAILER = 1 << 23
"""Bytes."""

LEVEL_FRAME = SAMPLE_RATE // 50
BACKGROUND_PERCENTILE = 10
SILENT_CHANNEL_DB = 20
"""A channel this far under the clearest one adds nothing to it."""
NOISY_CHANNEL_DB = 6
"""A channel is left out where its signal-to-noise ratio is this much worse than the clearest one's."""
CLEAN_CHANNEL_DB = 30
"""Signal-to-noise ratios above this count as equal, so that two speakers on a channel each are both kept."""

# No one release of PyAV has wheels for every Python and Mac that Legato runs on, and these two options differ.
_PYAV = tuple(map(int, re.findall(r"\d+", av.__version__)))
_ANY_TAGS: dict[str, Any] = {"metadata_errors": "replace"} if _PYAV < (19,) else {}
_ONE_THREAD: dict[str, Any] = {"threads": 1} if _PYAV >= (18, 1, 1) else {}

Samples = NDArray[np.float32]
Source = str | os.PathLike[str] | bytes | BinaryIO


@dataclass(frozen=True)
class Recording:
    samples: Samples
    warnings: tuple[str, ...] = ()
    gaps: tuple[tuple[Seconds, Seconds], ...] = ()
    """From when to when silence stands in for sound that the file has lost."""
    is_cut_off: bool = False
    """The file shows that it has lost its end."""

    @property
    def duration(self) -> float:
        return len(self.samples) / SAMPLE_RATE

    def excerpt(self, start: Seconds, end: Seconds | None = None) -> "Recording":
        """The part from `start` to `end`, whose times then count from `start`."""
        stop = None if end is None else round(end * SAMPLE_RATE)
        until = self.duration if end is None else min(end, self.duration)
        gaps = tuple((max(a, start) - start, min(b, until) - start) for a, b in self.gaps if a < until and b > start)
        is_cut_off = self.is_cut_off and until == self.duration
        return Recording(self.samples[round(start * SAMPLE_RATE) : stop], self.warnings, gaps, is_cut_off)


def read_audio(source: Source, *, channel: int | None = None) -> Recording:
    """Decode a path, bytes or a binary file. The format is told by the content, never by a name.

    The channels that carry a voice are mixed, unless `channel` names one, counted from 0.
    """
    try:
        with _opened(source) as file:
            return _read(file, channel)
    except InputError as error:
        raise InputError(f"{_name(source)}: {error}") from error
    except av.FFmpegError as error:
        raise InputError(
            f"{_name(source)}: this is not audio in a format that Legato reads, or it is damaged"
        ) from error
    except OSError as error:
        raise InputError(f"{_name(source)}: {error.strerror or error}") from error


def read_array(samples: np.ndarray, sample_rate: int | None) -> Recording:
    """Floats or int16, with any channels on the shorter axis. It is read as a file of the same samples would be."""
    rate = checked_rate(sample_rate)
    is_by_channels = samples.ndim == 2 and samples.shape[1] > max(len(samples), MOST_CHANNELS)
    floats = as_floats(samples.T if is_by_channels else samples)
    if not floats.size:
        raise InputError("the array has no samples")
    _refuse_if_too_long(len(floats) / rate)
    # Of the containers, Sun's AU has the simplest header: where the samples start, "size unknown" and "32-bit float".
    header = struct.pack(">4s5I", b".snd", 24, 0xFFFF_FFFF, 6, rate, floats.shape[1])
    return read_audio(b"".join([header, np.ascontiguousarray(floats, ">f4").data]))


def as_floats(samples: np.ndarray) -> Samples:
    """Samples by channels, with full scale at 1.

    >>> as_floats(np.array([-32768, 16384], np.int16)).tolist()
    [[-1.0], [0.5]]
    """
    if not isinstance(samples, np.ndarray):
        raise InputError(f"samples must be a NumPy array, and not {type(samples).__name__}")
    if samples.dtype.kind not in "fi" or samples.dtype.name in ("int8", "int64"):
        raise InputError(f"samples must be floats, int16 or int32, and not {samples.dtype}")
    if samples.ndim not in (1, 2) or (samples.ndim == 2 and samples.shape[1] > MOST_CHANNELS):
        wanted = f"(samples,) or (samples, channels), with up to {MOST_CHANNELS} channels"
        raise InputError(f"the array's shape must be {wanted}, and not {samples.shape}")
    floats = samples.astype(np.float32, copy=False)
    if samples.dtype.kind == "i":
        floats /= -np.iinfo(samples.dtype).min
    return floats[:, None] if floats.ndim == 1 else floats


def checked_rate(sample_rate: object) -> int:
    if sample_rate is None:
        raise InputError("an array of samples needs its sample_rate, such as sample_rate=16000")
    if not isinstance(sample_rate, Real) or not LOWEST_RATE <= float(sample_rate) <= HIGHEST_RATE:
        raise InputError(f"sample_rate must be from {LOWEST_RATE} to {HIGHEST_RATE} Hz, and not {sample_rate!r}")
    return round(float(sample_rate))


def _name(source: Source) -> str:
    name = source if isinstance(source, str | os.PathLike) else getattr(source, "name", None)
    return os.fspath(name) if isinstance(name, str | os.PathLike) else "the recording"


class _NamelessFile:
    """A file from its present position on, without the name from which FFmpeg would guess a format."""

    def __init__(self, file: BinaryIO) -> None:
        self._file = file
        self._origin = file.tell()
        self.size = file.seek(0, os.SEEK_END) - self._origin

    def read(self, size: int) -> bytes:
        return self._file.read(size)

    def tell(self) -> int:
        return self._file.tell() - self._origin

    def seek(self, offset: int, whence: int = os.SEEK_SET) -> int:
        try:
            self._file.seek(offset + self._origin if whence == os.SEEK_SET else offset, whence)
        except (OSError, OverflowError, ValueError):
            return -1  # A damaged header can point anywhere. FFmpeg recovers from -1, and not from an exception.
        return self.tell()

    def read_at(self, offset: int, size: int) -> bytes:
        self.seek(max(offset, 0))
        return self.read(size)


@contextmanager
def _opened(source: Source) -> Iterator[_NamelessFile]:
    with ExitStack() as stack:
        if isinstance(source, str | os.PathLike):
            file: BinaryIO = stack.enter_context(open(source, "rb"))
        else:
            file = io.BytesIO(source) if isinstance(source, bytes | bytearray | memoryview) else source
        yield _NamelessFile(file if file.seekable() else io.BytesIO(file.read()))


def open_container(file: "BinaryIO | _NamelessFile") -> InputContainer:
    # With no protocol allowed, nothing that a container refers to can be opened either.
    options = {"format_whitelist": CONTAINERS, "protocol_whitelist": "none"}
    return av.open(file, "r", container_options=options, **_ANY_TAGS)


def _open_with_audio(file: _NamelessFile) -> InputContainer:
    file.seek(0)
    container = open_container(file)
    if not container.streams.audio:
        container.close()
        raise InputError("the file has no audio track")
    return container


def _read(file: _NamelessFile, channel: int | None) -> Recording:
    if file.size <= 0:
        raise InputError("the file is empty")
    if mended := mended_wav(file.read_at, file.size):
        file = _NamelessFile(io.BufferedReader(mended))
    with _open_with_audio(file) as container:
        decoder = _Decoder(container)
        blocks = _whole_if_short(decoder.blocks())
        if blocks is None:
            _check_length(container)
    if blocks == []:
        raise InputError("the file holds no sound that can be decoded")
    if channel is not None and channel >= decoder.channels:
        raise InputError(f"there is no channel {channel}: the file has {decoder.channels}, counted from 0")
    weights = np.eye(decoder.channels, dtype=np.float32)[channel or 0]
    mixing = channel is None and decoder.channels > 1
    if blocks is None:
        if mixing:
            with _open_with_audio(file) as container:
                weights = _channel_weights(_Decoder(container).blocks())
        with _open_with_audio(file) as container:
            decoder = _Decoder(container)
            samples = _mix(decoder.blocks(), weights)
    else:
        samples = _mix(blocks, _channel_weights(blocks) if mixing else weights)
    is_joined = _is_joined(file, decoder)
    is_short = (decoder.promised or 0) - decoder.duration > MISSING_END or _ends_early(file, decoder.container_name)
    warnings = tuple(_warnings(decoder, is_short, is_joined))
    return Recording(samples, warnings, tuple(decoder.gaps), is_short or is_joined)


def _whole_if_short(blocks: Iterator[Samples]) -> list[Samples] | None:
    held, length = [], 0
    for block in blocks:
        held.append(block)
        length += len(block)
        if length > SHORT_RECORDING * SAMPLE_RATE:
            return None
    return held


def _check_length(container: InputContainer) -> None:
    """Refuse an overlong recording without decoding it: by its header, or by its packets, as a header may be wrong."""
    stream = container.streams.audio[0]
    _refuse_if_too_long(_stated_duration(container) or 0)
    ticks, tick = 0, float(stream.time_base or 0)
    try:
        for packet in container.demux(stream):
            ticks += packet.duration or 0
            _refuse_if_too_long(ticks * tick + SHORT_RECORDING - 1)
    except av.FFmpegError:
        return  # Damage is the decoder's to report.


def _refuse_if_too_long(duration: Seconds) -> None:
    if duration > MAX_DURATION:
        raise InputError(f"the recording is longer than the limit of {MAX_HOURS} hours; split it into parts")


def _stated_duration(container: InputContainer) -> Seconds | None:
    stream = container.streams.audio[0]
    if stream.duration and stream.time_base:
        return float(stream.duration * stream.time_base)
    if container.duration and len(container.streams) == 1:
        return container.duration / av.time_base
    return None


class _Decoder:
    """The first audio track at 16 kHz, as blocks of samples by channels, and what was found wrong on the way."""

    def __init__(self, container: InputContainer) -> None:
        self._container = container
        self._stream = container.streams.audio[0]
        if self._stream.codec_context is None:
            raise InputError("the audio track has a codec that Legato cannot decode")
        self._stream.codec_context.thread_count = 1
        self._layout: av.AudioLayout | None = None
        self.container_name = container.format.name
        self.promised = _stated_duration(container) if self._header_is_exact() else None
        self.channels = 1
        self.duration: Seconds = 0
        self.has_other_tracks = len(container.streams) > 1
        self.bytes_read = 0
        self.gaps: list[tuple[Seconds, Seconds]] = []
        self.damaged = False
        self.not_numbers = False

    def blocks(self) -> Iterator[Samples]:
        for part in self._resampled():
            block: Samples = part.to_ndarray().reshape(part.samples, -1).astype(np.float32, copy=False)
            if not np.isfinite(block).all():
                self.not_numbers = True
                block = np.nan_to_num(block, nan=0, posinf=0, neginf=0)
            self.duration += len(block) / SAMPLE_RATE
            _refuse_if_too_long(self.duration - MISSING_END)
            yield block

    def _header_is_exact(self) -> bool:
        """Whether the stated duration was written by the encoder, and not guessed by FFmpeg from a bit rate."""
        if self.container_name == "mp3":
            return bool(self._stream.start_time)  # Only a Xing header, which counts the frames, gives a delay.
        return self.container_name.split(",")[0] in ("aiff", "caf", "flac", "matroska", "mov", "wv")

    def _resampled(self) -> Iterator[av.AudioFrame]:
        """Frames are gathered into seconds first: a call to the resampler costs more than decoding 20 ms of Opus."""
        frames = self._frames()
        first = next(frames, None)
        while first is not None:
            if self._layout is None:
                self._layout, self.channels = first.layout, len(first.layout.channels)
            queue, resampler = av.AudioFifo(), av.AudioResampler("flt", self._layout, SAMPLE_RATE, **_ONE_THREAD)
            rate, run, first = first.sample_rate, chain([first], frames), None
            for frame in run:
                frame.pts = None
                try:
                    queue.write(frame)
                except ValueError:  # The rate or the channels changed, as in files that were joined end to end.
                    first = frame
                    break
                if queue.samples >= rate:
                    yield from resampler.resample(queue.read())
            if queue.samples:
                yield from resampler.resample(queue.read())
            yield from resampler.resample(None)

    def _frames(self) -> Iterator[av.AudioFrame]:
        """Silence stands in for a late start, and for packets that are damaged or missing, so that times stay true."""
        late, tick = self._late_start(), float(self._stream.time_base or 0)
        given, lost, due = 0.0, 0.0, None
        try:
            for packet in self._container.demux(self._stream):
                if packet.pos is not None:
                    self.bytes_read = max(self.bytes_read, packet.pos + packet.size)
                try:
                    frames = self._stream.decode(packet)
                except av.FFmpegError:
                    self.damaged = True
                    lost += (packet.duration or 0) * tick
                    continue
                for frame in frames:
                    time, length = None if frame.pts is None else frame.pts * tick, frame.samples / frame.sample_rate
                    if time is not None and due is not None and time - due >= SHORTEST_GAP:
                        lost = max(lost, min(time - due, LONGEST_GAP))
                    if lost:
                        self.gaps.append((given + late, given + late + lost))
                    if late or lost:
                        yield from _silence(late + lost, like=frame)
                    given, late, lost = given + late + lost + length, 0.0, 0.0
                    due = None if time is None else time + length
                    yield frame
        except av.FFmpegError:
            self.damaged = True

    def _late_start(self) -> Seconds:
        """How long a video runs before its sound begins."""
        stream, start = self._stream, self._container.start_time
        if not self._container.streams.video or None in (stream.start_time, start) or self.container_name == "mp3":
            return 0
        return max(0, float((stream.start_time or 0) * (stream.time_base or 0)) - max(start or 0, 0) / av.time_base)


def _silence(duration: Seconds, like: av.AudioFrame) -> Iterator[av.AudioFrame]:
    _refuse_if_too_long(duration)
    for remaining in range(round(duration * like.sample_rate), 0, -like.sample_rate):
        frame = av.AudioFrame(like.format.name, like.layout.name, min(remaining, like.sample_rate))
        frame.sample_rate = like.sample_rate
        zero = b"\x80" if like.format.name.startswith("u8") else b"\0"
        for plane in frame.planes:
            plane.update(zero * plane.buffer_size)
        yield frame


def _channel_weights(blocks: Iterable[Samples]) -> Samples:
    """How to mix the channels: those that carry a voice, in one phase. Speech is told from noise by its swings."""
    products: NDArray[np.float64] = np.zeros((1, 1))
    powers = []
    for block in blocks:
        centred = block - block.mean(axis=0, dtype=np.float64)
        products = products + centred.T @ centred
        whole_frames = centred[: len(block) - len(block) % LEVEL_FRAME]
        powers.append(np.square(whole_frames).reshape(-1, LEVEL_FRAME, block.shape[1]).mean(axis=1))
    power = np.concatenate(powers)
    power = power[power.any(axis=1)]  # Digital silence in every channel is padding, and says nothing of their noise.
    if not len(power):
        return np.full(len(products), 1 / len(products), np.float32)

    level = power.mean(axis=0)
    # A floor under the background keeps a dead channel's few stray bits from looking like clean speech.
    floor = level.max() * _power_ratio(-CLEAN_CHANNEL_DB - SILENT_CHANNEL_DB)
    background = np.maximum(np.percentile(power, BACKGROUND_PERCENTILE, axis=0), floor)
    clarity = np.minimum(level / background, _power_ratio(CLEAN_CHANNEL_DB))
    clear = clarity >= clarity.max() * _power_ratio(-NOISY_CHANNEL_DB)
    lead = np.argmax(level * clear)
    kept = clear & (level >= level[lead] * _power_ratio(-SILENT_CHANNEL_DB))
    return (np.where(products[lead] < 0, -1, 1) * kept / kept.sum()).astype(np.float32)


def _power_ratio(decibels: float) -> float:
    return 10 ** (decibels / 10)


def _mix(blocks: Iterable[Samples], weights: Samples) -> Samples:
    # A bytearray grows in place, where joining a list of arrays would hold the recording twice.
    mixed = bytearray()
    for block in blocks:
        mixed += (block if len(weights) == 1 else block @ weights).tobytes()
    return np.frombuffer(mixed, np.float32)


def _warnings(decoder: _Decoder, is_short: bool, is_joined: bool) -> Iterator[str]:
    if is_joined:
        yield (
            f"The file is several files joined end to end: only the first {decoder.duration:.1f} s could be read. "
            "Join them in an audio editor."
        )
    elif is_short:
        yield f"The file is cut off: only its first {decoder.duration:.1f} s could be read."
    elif decoder.damaged:
        yield "The file is damaged: part of its sound could not be read."
    elif decoder.gaps:
        missing, first = sum(end - start for start, end in decoder.gaps), decoder.gaps[0][0]
        where = (
            f"at {first:.1f} s" if len(decoder.gaps) == 1 else f"in {len(decoder.gaps)} places from {first:.1f} s on"
        )
        yield f"The file has no sound for {missing:.1f} s, {where}. The device or the connection may have dropped it."
    if decoder.not_numbers:
        yield "Some samples were not numbers, and were read as silence."


def _is_joined(file: _NamelessFile, decoder: _Decoder) -> bool:
    place = SIGNATURES.get(decoder.container_name.split(",")[0])
    if place is None or not decoder.bytes_read or decoder.has_other_tracks:
        return False
    return file.read_at(0, place.stop)[place] in file.read_at(decoder.bytes_read, LONGEST_TRAILER)


def _ends_early(file: _NamelessFile, container_name: str) -> bool:
    """For WAV and Ogg, whose duration FFmpeg takes from the bytes that are there, however many are missing."""
    if container_name == "wav":
        header = file.read_at(0, 8)
        stated = int.from_bytes(header[4:], "little")
        unknown_size = 0x7FFF_0000  # Programs that write to a pipe put a number from here upwards.
        return header.startswith(b"RIFF") and file.size < stated < unknown_size
    if container_name == "ogg":
        longest_page, last_page_flag, flags_at, table_at = 65_307, 0x04, 5, 27
        tail = file.read_at(file.size - longest_page, longest_page)
        page = tail[tail.rfind(b"OggS\0") :]
        if len(page) < table_at or not page[flags_at] & last_page_flag:
            return True
        lengths = page[table_at : table_at + page[table_at - 1]]
        return len(page) < table_at + len(lengths) + sum(lengths)
    return False
