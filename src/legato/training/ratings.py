"""The five experts' word and phone marks in `speechocean762`.

Each expert chose a pronunciation of the word and marked its phones: `{X}` is heavily accented, `(X)` wrong or missing
and `[X]` inserted. A bracket may hold several phones.
"""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from pathlib import Path

from legato.phonetics.phones import unstressed

RIGHT, ACCENTED, WRONG = 2, 1, 0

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
_SYMBOL = re.compile(r"[(){}]|[A-Z]+")
_INSERTED = re.compile(r"\[[^]]*]")
_MARK_FROM = {"(": WRONG, "{": ACCENTED, ")": RIGHT, "}": RIGHT}

Transcript = tuple[tuple[str, int], ...]
"""One expert's symbols, less their stress, each with its mark."""


@dataclass(frozen=True)
class WordMarks:
    accuracy: float
    """The experts' mean, 0 to 10."""
    transcripts: tuple[Transcript, ...]

    def of_phones(self, phones: Sequence[str]) -> list[float]:
        """The experts' mean mark, 0 to 2, for each of our phones of this word."""
        marks = [_carried_over(transcript, phones) for transcript in self.transcripts]
        return [sum(column) / len(column) for column in zip(*marks, strict=True)]


def read_ratings(path: Path) -> dict[str, tuple[WordMarks, ...]]:
    sentences = map(json.loads, path.read_text("utf-8").splitlines())
    return {
        sentence["id"]: tuple(
            WordMarks(sum(word["accuracy"]) / len(word["accuracy"]), tuple(map(read_transcript, word["phones"])))
            for word in sentence["words"]
        )
        for sentence in sentences
    }


def read_transcript(text: str) -> Transcript:
    """
    >>> read_transcript("(DH AX0) [R] {T}")
    (('DH', 0), ('AX', 0), ('T', 1))
    """
    marked, mark = [], RIGHT
    for symbol in _SYMBOL.findall(_INSERTED.sub("", text)):
        if symbol in _MARK_FROM:
            mark = _MARK_FROM[symbol]
        else:
            marked.append((symbol, mark))
    return tuple(marked)


def _carried_over(transcript: Transcript, phones: Sequence[str]) -> list[int]:
    """A phone that the expert's pronunciation lacks was not faulted, so it counts as right."""
    theirs = [(phone, mark) for symbol, mark in transcript for phone in _AS_ARPABET.get(symbol, symbol).split()]
    marks = [RIGHT] * len(phones)
    matcher = SequenceMatcher(None, [unstressed(phone) for phone in phones], [phone for phone, _ in theirs])
    for _, start, end, their_start, their_end in matcher.get_opcodes():
        if their_end > their_start:
            for index in range(start, end):
                marks[index] = theirs[their_start + (index - start) * (their_end - their_start) // (end - start)][1]
    return marks
