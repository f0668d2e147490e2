"""An entry's audio: a whole file, or a segment of one."""

from pathlib import Path

from legato.audio import Recording, read_audio
from legato.corpus.entry import Entry
from legato.errors import InputError


class AudioCache:
    """Keeps the latest file decoded, since the next entry may be another segment of it."""

    def __init__(self) -> None:
        self._decoded: dict[tuple[Path, int | None], Recording] = {}

    def recording(self, entry: Entry) -> Recording:
        source = entry.audio, entry.channel
        if source not in self._decoded:
            self._decoded.clear()
            self._decoded[source] = read_audio(entry.audio, channel=entry.channel)
        whole = self._decoded[source]
        if entry.segment is None:
            return whole
        excerpt, start = whole.excerpt(*entry.segment), entry.segment[0]
        if not excerpt.duration:
            raise InputError(f"{entry.audio}: it ends at {whole.duration:g} s, before the segment at {start:g} s")
        return excerpt


_SEGMENTED = AudioCache()


def recording_of(entry: Entry) -> Recording:
    return read_audio(entry.audio) if entry.segment is None else _SEGMENTED.recording(entry)
