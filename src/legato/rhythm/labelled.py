"""Segments that know their phone and stress, as far as a TextGrid's labels tell them."""

import re
import unicodedata
from bisect import bisect_left
from dataclasses import replace

from legato.errors import InputError
from legato.phonetics.labels import identify, sounds_by_kind, to_arpabet
from legato.phonetics.phones import is_vowel
from legato.rhythm.intervals import Segment
from legato.textgrid import Tier

_DIGIT = re.compile(r"([012])(_[BIES])?$", re.IGNORECASE)
_MAIN_STRESS = {"IPA": "ˈ'", "SAMPA": "\"'"}


def read_segments(tier: Tier) -> list[Segment]:
    """A tier's vowels, consonants and unknown speech. Pauses are the gaps between them."""
    return [Segment(kind, sound.start, sound.end) for sound, kind in sounds_by_kind(tier)]


def labelled_segments(tier: Tier) -> list[Segment]:
    """As `read_segments`. A tier that marks no vowel's stress leaves it unknown, and one not in English its phones."""
    stresses = _stresses(tier)
    try:
        phones = to_arpabet(tier)
    except InputError:
        phones = []
    starts = [phone.start for phone in phones]

    def labelled(segment: Segment) -> Segment:
        at = bisect_left(starts, segment.start)
        phone = phones[at].label if at < len(phones) and starts[at] < segment.end else ""
        vowel = segment.kind == "vowel"
        stressed = stresses.get(segment.start) if vowel else None
        return replace(segment, stressed=stressed, phone=phone if is_vowel(phone) == vowel else "")

    return [labelled(segment) for segment in read_segments(tier)]


def _stresses(tier: Tier) -> dict[float, bool]:
    """By the start of each vowel."""
    label_set = identify(tier)
    if label_set not in _MAIN_STRESS:
        return {i.start: digit[1] == "1" for i in tier.intervals if (digit := _DIGIT.search(i.label))}
    vowels = {segment.start for segment in read_segments(tier) if segment.kind == "vowel"}
    stresses, pending = {}, False
    # The mark may stand on the syllable's first consonant, or on its vowel.
    for interval in tier.intervals:
        pending |= any(mark in unicodedata.normalize("NFD", interval.label) for mark in _MAIN_STRESS[label_set])
        if interval.start in vowels:
            stresses[interval.start], pending = pending, False
    return stresses if any(stresses.values()) else {}
