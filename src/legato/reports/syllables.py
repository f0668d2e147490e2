"""The syllables of a recording, with their times.

Each vowel is one syllable, and no syllable crosses a word's edge.
"""

from dataclasses import dataclass

from legato.assessment import Assessment
from legato.phonetics.notation import syllables
from legato.phonetics.phones import Seconds


@dataclass(frozen=True)
class Syllable:
    word: int
    phones: tuple[str, ...]
    start: Seconds
    end: Seconds
    stressed: bool
    """Whether the form that was heard has its primary stress here."""

    @property
    def duration(self) -> Seconds:
        return self.end - self.start


def find_syllables(assessment: Assessment) -> list[Syllable]:
    """In order. A word that was said with no vowel, as *and* may be, is one syllable."""
    found = []
    for index, word in enumerate(assessment.words):
        first = 0
        for phones in filter(None, syllables([phone.phone for phone in word.phones])):
            own, first = word.phones[first : first + len(phones)], first + len(phones)
            found.append(Syllable(index, phones, own[0].start, own[-1].end, any(p.endswith("1") for p in phones)))
    return found
