"""The five experts' marks in `speechocean762`: of sentences, words, stress and phones.

Each expert chose a pronunciation of the word and marked its phones: `{X}` is heavily accented, `(X)` wrong or missing
and `[X]` inserted. A bracket may hold several phones.
"""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from pathlib import Path
from statistics import fmean, median
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from legato.errors import InputError
from legato.phonetics.phones import unstressed

RIGHT, ACCENTED, WRONG = 2, 1, 0
RIGHT_STRESS = 10
FEW_EXPERTS, SOME_EXPERTS, MOST_EXPERTS = 0.25, 0.4, 0.55
"""Shares of the experts. Of five, they are one at most, two or more, and three or more."""
SENTENCE_MARKS = ("accuracy", "fluency", "prosodic", "total")

_AS_ARPABET = {
    "AX": "AH",
    "AXR": "ER",
    "OO": "AO",
    "AR": "AA R",
    "EE": "EH R",
    "IR": "IH R",
    "UR": "UH R",
    "TS": "T S",
    "DZ": "D Z",
    "TR": "T R",
    "DR": "D R",
}
_SYMBOL = re.compile(r"\[[^]]*]|[(){}]|[A-Z]+")
_MARK_FROM = {"(": WRONG, "{": ACCENTED, ")": RIGHT, "}": RIGHT}

Transcript = tuple[tuple[str, int], ...]
"""One expert's symbols, less their stress, each with its mark."""


class Insertion(NamedTuple):
    place: int
    """How many of the word's phones come before it."""
    phone: str | None
    """In ARPAbet, less its stress. None where the expert left the bracket empty."""


@dataclass(frozen=True)
class WordMarks:
    accuracy: float
    """The experts' mean, 0 to 10."""
    misplaced_stress: float
    """The share of the experts who heard its stress misplaced."""
    transcripts: tuple[Transcript, ...]
    insertions: tuple[tuple[Insertion, ...], ...]
    """For each expert, with places among the symbols of that expert's transcript."""

    @property
    def weak_share(self) -> float:
        """The share of the experts who wrote the word with a schwa, and did not fault the schwa."""
        return fmean(any(symbol in ("AX", "AXR") and mark == RIGHT for symbol, mark in one) for one in self.transcripts)

    def of_phones(self, phones: Sequence[str]) -> list[float]:
        """The experts' mean mark, 0 to 2, for each of our phones of this word."""
        return [fmean(marks) for marks in self.each_of_phones(phones)]

    def each_of_phones(self, phones: Sequence[str]) -> list[tuple[int, ...]]:
        """Each expert's mark, for each of our phones of this word."""
        return list(zip(*(_carried_over(transcript, phones) for transcript in self.transcripts), strict=True))

    def inserted_among(self, phones: Sequence[str]) -> list[list[Insertion]]:
        """Each expert's insertions, with places among our phones of this word."""
        return [
            [Insertion(_place_among(phones, transcript, place), phone) for place, phone in insertions]
            for transcript, insertions in zip(self.transcripts, self.insertions, strict=True)
        ]


@dataclass(frozen=True)
class SentenceMarks:
    marks: tuple[float, ...]
    """In the order of `SENTENCE_MARKS`.

    Each is halfway between the experts' median, which is the corpus's own mark, and their mean, which is steadier.
    """
    words: tuple[WordMarks, ...]


def is_clear_form(weak_share: ArrayLike) -> NDArray[np.bool_]:
    """Whether most experts wrote the weak form, or nearly all of them the full one."""
    share = np.asarray(weak_share)
    return (share <= FEW_EXPERTS) | (share >= MOST_EXPERTS)


def read_ratings(path: Path) -> dict[str, SentenceMarks]:
    """By the recording's id."""
    try:
        return {
            sentence["id"]: SentenceMarks(
                tuple((median(sentence[name]) + fmean(sentence[name])) / 2 for name in SENTENCE_MARKS),
                tuple(map(_word_marks, sentence["words"])),
            )
            for sentence in map(json.loads, path.read_text("utf-8").splitlines())
        }
    except (ValueError, KeyError, TypeError) as error:
        raise InputError(f"{path}: these are not ratings in the form of speechocean762's ratings-test.jsonl") from error


def read_transcript(text: str) -> tuple[Transcript, tuple[Insertion, ...]]:
    """
    >>> read_transcript("(DH AX0) [R] {T}")
    ((('DH', 0), ('AX', 0), ('T', 1)), (Insertion(place=2, phone='R'),))
    """
    marked, inserted, mark = list[tuple[str, int]](), list[Insertion](), RIGHT
    for symbol in _SYMBOL.findall(text):
        if symbol in _MARK_FROM:
            mark = _MARK_FROM[symbol]
        elif symbol.startswith("["):
            phones = [phone for each in _SYMBOL.findall(symbol[1:-1]) for phone in _in_arpabet(each)]
            inserted += [Insertion(len(marked), phone) for phone in phones] or [Insertion(len(marked), None)]
        else:
            marked.append((symbol, mark))
    return tuple(marked), tuple(inserted)


def _word_marks(word: dict[str, Any]) -> WordMarks:
    transcripts, insertions = zip(*map(read_transcript, word["phones"]), strict=True)
    misplaced = fmean(mark < RIGHT_STRESS for mark in word["stress"])
    return WordMarks(fmean(word["accuracy"]), misplaced, transcripts, insertions)


def _in_arpabet(symbol: str) -> list[str]:
    return _AS_ARPABET.get(symbol, symbol).split()


def _counterparts(transcript: Transcript, phones: Sequence[str]) -> list[int | None]:
    """For each of our phones, the index of the expert's symbol for it. None where their pronunciation lacks it."""
    theirs = [(phone, index) for index, (symbol, _) in enumerate(transcript) for phone in _in_arpabet(symbol)]
    found: list[int | None] = [None] * len(phones)
    matcher = SequenceMatcher(None, [unstressed(phone) for phone in phones], [phone for phone, _ in theirs])
    for _, start, end, their_start, their_end in matcher.get_opcodes():
        if their_end > their_start:
            for index in range(start, end):
                found[index] = theirs[their_start + (index - start) * (their_end - their_start) // (end - start)][1]
    return found


def _carried_over(transcript: Transcript, phones: Sequence[str]) -> list[int]:
    """A phone that the expert's pronunciation lacks was not faulted, so it counts as right."""
    return [RIGHT if index is None else transcript[index][1] for index in _counterparts(transcript, phones)]


def _place_among(phones: Sequence[str], transcript: Transcript, place: int) -> int:
    if place == len(transcript):
        return len(phones)
    counterparts = enumerate(_counterparts(transcript, phones), 1)
    return max((count for count, index in counterparts if index is not None and index < place), default=0)
