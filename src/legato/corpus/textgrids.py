"""Where an entry's TextGrids are, and what they hold of it."""

import os
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from legato.corpus.entry import Entry
from legato.files import file_stem
from legato.phonetics.labels import PAUSES
from legato.textgrid import Interval, Tier, find_tier, read_textgrid

TEXTGRID_COLUMNS = ("labels", "alignment")
SUFFIXES = (".TextGrid", ".textgrid", ".Textgrid", ".TEXTGRID")
WORDS_FOR_PAUSES = frozenset({"pause", "silence"})


def textgrids_of(entry: Entry, folders: Sequence[Path] = ()) -> list[Path]:
    """One from each of `folders` that has it; without those, the one that the manifest names or that lies beside it."""
    if folders:
        return [path for folder in folders if (path := _first_file(_places_in(folder, entry)))]
    named = next(filter(None, map(entry.path, TEXTGRID_COLUMNS)), None)
    path = named or _first_file([entry.audio.parent / entry.audio.stem])
    return [path] if path else []


def alignment_of(entry: Entry, folder: Path) -> Path:
    """The TextGrid of just this entry, as an aligner names it. Where there is none, the name that it should have."""
    by_id = folder / file_stem(entry.id)
    by_audio = folder / entry.audio.parent.name / entry.audio.stem, folder / entry.audio.stem
    return _first_file([by_id] if entry.segment else [by_id, *by_audio]) or Path(f"{by_id}{SUFFIXES[0]}")


def tiers_of(entry: Entry, path: Path, *, points: bool = False) -> list[Tier]:
    """With the times of the entry. A TextGrid that is named for a segment's whole recording is cut to the segment."""
    tiers = read_textgrid(path, points=points)
    if entry.segment is None or path.stem == file_stem(entry.id):
        return tiers
    start, end = entry.segment[0], entry.segment[1] or float("inf")

    def cut(tier: Tier) -> Iterator[Interval]:
        inside = (i for i in tier.intervals if start <= (i.start + i.end) / 2 < end)
        return (Interval(i.start - start, i.end - start, i.label) for i in inside)

    return [Tier(tier.name, tuple(cut(tier))) for tier in tiers]


def transcript_in(tiers: list[Tier]) -> str:
    words = find_tier(tiers, "words").intervals
    # A tier that leaves its pauses blank has no other mark for them.
    pauses = PAUSES - WORDS_FOR_PAUSES if any(not word.label for word in words) else PAUSES
    return " ".join(word.label for word in words if word.label.lower() not in pauses)


def _places_in(folder: Path, entry: Entry) -> Iterator[Path]:
    yield folder / file_stem(entry.id)
    if entry.audio.is_relative_to(entry.folder):
        yield folder / entry.audio.parent.relative_to(entry.folder) / entry.audio.stem
    if entry.speaker:
        yield folder / file_stem(entry.speaker) / entry.audio.stem


def _first_file(stems: Iterable[Path]) -> Path | None:
    return next(filter(os.path.isfile, (Path(f"{stem}{suffix}") for stem in stems for suffix in SUFFIXES)), None)
