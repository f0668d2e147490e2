"""A corpus's recordings with their TextGrids, and a pass over them that accounts for every one."""

import unicodedata
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from pathlib import Path
from typing import Generic, TypeVar

from legato.audio import Recording, read_audio
from legato.batch.result_files import file_stem
from legato.corpus.manifest import Entry, read_corpus
from legato.errors import InputError
from legato.files import describe
from legato.phonetics.labels import PAUSES
from legato.textgrid import Interval, Tier, find_tier, read_textgrid

TEXTGRID_COLUMNS = ("labels", "alignment")
SUFFIXES = (".TextGrid", ".textgrid", ".Textgrid", ".TEXTGRID")
WORDS_FOR_PAUSES = frozenset({"pause", "silence"})

T = TypeVar("T")
Progress = Callable[[Sequence[T], str], Iterable[T]]
"""Hands back the steps of a job, which it is told the name of, and shows how far it has come."""


def quietly(steps: Sequence[T], _job: str) -> Iterable[T]:
    return steps


@dataclass(frozen=True)
class LeftOut:
    id: str
    reason: str


@dataclass(frozen=True)
class Pass(Generic[T]):
    done: list[tuple[Entry, T]] = field(default_factory=list)
    left_out: list[LeftOut] = field(default_factory=list)


def go_through(entries: Iterable[Entry], work: Callable[[Entry], T]) -> Pass[T]:
    """An entry that cannot be read is left out with its reason. It is an error if all are."""
    result: Pass[T] = Pass()
    for entry in entries:
        try:
            if entry.problem:
                raise InputError(entry.problem)
            result.done.append((entry, work(entry)))
        except (InputError, OSError) as error:
            result.left_out.append(LeftOut(entry.id, describe(error)))
    if result.left_out and not result.done:
        first = result.left_out[0]
        raise InputError(f"no recording can be used; the first is {first.id}: {first.reason}")
    return result


def read_entries(
    corpus: Path, text: str | None = None, split: str | None = None, folders: Sequence[Path] = ()
) -> list[Entry]:
    """As `read_corpus`, but an entry with no prompt takes the words of its TextGrid."""
    for folder in folders:
        if not folder.is_dir():
            raise InputError(f"{folder}: there is no such folder of TextGrids")
    entries = _of_split(_prompted(corpus, folders) if text is None else read_corpus(corpus, text), split, corpus)
    return with_own_ids(entries) if folders else entries


def with_own_ids(entries: Sequence[Entry]) -> list[Entry]:
    """Where files are named by id, a later entry with the same id would get an earlier one's. It has a problem."""
    names = [unicodedata.normalize("NFC", entry.id).casefold() for entry in entries]
    first = {name: index for index, name in reversed(list(enumerate(names)))}
    return [
        entry if first[name] == index else replace(entry, problem="its id is taken by an earlier recording")
        for index, (name, entry) in enumerate(zip(names, entries, strict=True))
    ]


def speaker_of(entry: Entry) -> str:
    """A recording whose speaker is not named counts as a speaker of its own."""
    return as_label(entry.speaker) or entry.id


def as_label(cell: str) -> str:
    """One spelling for a name that was typed in several ways. Two spellings of a speaker would leak across folds.

    >>> as_label("Anna  Li."), as_label("ＴＥＳＴ")
    ('anna li', 'test')
    """
    return " ".join(unicodedata.normalize("NFKC", cell).casefold().split()).rstrip(".")


def recording_of(entry: Entry) -> Recording:
    return read_audio(entry.audio) if entry.segment is None else _whole_recording(entry.audio).excerpt(*entry.segment)


def textgrids_of(entry: Entry, folders: Sequence[Path] = ()) -> list[Path]:
    """One from each of `folders` that has it; without those, the one that the manifest names or that lies beside it."""
    if folders:
        return [path for folder in folders if (path := _first_file(_places_in(folder, entry)))]
    named = next(filter(None, map(entry.path, TEXTGRID_COLUMNS)), None)
    path = named or _first_file([entry.audio.parent / entry.audio.stem])
    return [path] if path else []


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


_whole_recording = lru_cache(maxsize=1)(read_audio)


def _places_in(folder: Path, entry: Entry) -> Iterator[Path]:
    yield folder / file_stem(entry.id)
    if entry.audio.is_relative_to(entry.folder):
        yield folder / entry.audio.parent.relative_to(entry.folder) / entry.audio.stem
    if entry.speaker:
        yield folder / file_stem(entry.speaker) / entry.audio.stem


def _first_file(stems: Iterable[Path]) -> Path | None:
    return next((path for stem in stems for suffix in SUFFIXES if (path := Path(f"{stem}{suffix}")).is_file()), None)


def _prompted(corpus: Path, folders: Sequence[Path]) -> list[Entry]:
    # Read with an empty prompt for all, an entry shows only the problems that a prompt would not cure.
    bare = read_corpus(corpus, "")
    has_no_text_column = any(entry.columns and "text" not in entry.columns for entry in bare)
    return [
        entry if entry.text or without.problem else _with_tier_prompt(entry, folders)
        for entry, without in zip(bare if has_no_text_column else read_corpus(corpus), bare, strict=True)
    ]


def _with_tier_prompt(entry: Entry, folders: Sequence[Path]) -> Entry:
    if not (paths := textgrids_of(entry, folders)):
        return entry
    try:
        words = find_tier(tiers_of(entry, paths[0]), "words").intervals
    except InputError as error:
        return replace(entry, problem=f"{entry.audio}: it has no prompt, and its TextGrid gives none: {error}")
    # A tier that leaves its pauses blank has no other mark for them.
    pauses = PAUSES - WORDS_FOR_PAUSES if any(not word.label for word in words) else PAUSES
    return replace(entry, text=" ".join(w.label for w in words if w.label.lower() not in pauses), problem=None)


def _of_split(entries: list[Entry], split: str | None, corpus: Path) -> list[Entry]:
    if split is None:
        return entries
    chosen = [entry for entry in entries if as_label(entry.columns.get("split", "")) == as_label(split)]
    if not chosen:
        known = ", ".join(sorted({entry.columns.get("split", "") for entry in entries} - {""}))
        hint = f"its splits are {known}" if known else "it has no 'split' column"
        raise InputError(f"{corpus}: no recording is in the split {split!r}; {hint}")
    return chosen
