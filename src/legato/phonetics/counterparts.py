"""Which phones of two forms of a word stand in each other's places."""

from collections.abc import Sequence
from difflib import SequenceMatcher

from legato.phonetics.phones import is_vowel


def counterparts(ours: Sequence[str], theirs: Sequence[str]) -> Sequence[int | None]:
    """For each of our phones, the index of theirs, or None where they have no one phone there. Any two vowels match.

    >>> list(counterparts(["HH", "IH1", "M"], ["AH0", "M"]))
    [None, 0, 1]
    """
    own, other = (tuple(["vowel" if is_vowel(phone) else phone for phone in form]) for form in (ours, theirs))
    if own == other:
        return range(len(own))
    found: list[int | None] = []
    for _, start, end, their_start, their_end in SequenceMatcher(None, own, other).get_opcodes():
        found += range(their_start, their_end) if end - start == their_end - their_start else [None] * (end - start)
    return found
