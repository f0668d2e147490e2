"""From the search's boundaries to phoneticians'.

The search gives a consonant much of its transition into a vowel, which phoneticians count as the vowel's. The encoder's
description says how far to move each kind of boundary.
"""

from collections.abc import Mapping, Sequence
from itertools import pairwise

from legato.acoustics.sounds import GLOTTAL
from legato.acoustics.spectra import FRAME
from legato.alignment.aligner import AlignedPhone
from legato.phonetics.phones import AFFRICATES, FRICATIVES, NASALS, STOPS, Seconds

SHORTEST_PHONE: Seconds = 0.01

_CLASSES = {
    **dict.fromkeys(STOPS, "stop"),
    **dict.fromkeys(FRICATIVES | AFFRICATES, "fricative"),
    **dict.fromkeys(NASALS, "nasal"),
    **{"W": "glide", "Y": "glide", "L": "l", "R": "r", "HH": "h"},
}


def boundary_kind(left: str, right: str) -> str:
    """
    >>> boundary_kind("W", "IY1"), boundary_kind("AH0", "L")
    ('glide|vowel', 'vowel|l')
    """
    return f"{_CLASSES.get(left, 'vowel')}|{_CLASSES.get(right, 'vowel')}"


def phone_times(segments: Sequence[AlignedPhone], offsets: Mapping[str, float]) -> list[tuple[Seconds, Seconds]]:
    """For each segment that is a phone. A glottal onset is the start of its vowel, as in phoneticians' word tiers."""
    edges = [segment.start * FRAME for segment in segments] + [segment.end * FRAME for segment in segments[-1:]]
    for row, (left, right) in enumerate(pairwise(segments), 1):
        if left.phone and right.phone and (shift := offsets.get(boundary_kind(left.phone, right.phone), 0) / 1000):
            giver = right if shift > 0 else left
            # Half of what the phone can spare, since its other boundary may move too.
            spare = ((giver.end - giver.start) * FRAME - SHORTEST_PHONE) / 2
            edges[row] += max(min(shift, spare), -spare)
    return [
        (round(edges[row - 1 if row and segments[row - 1].sound == GLOTTAL else row], 3), round(edges[row + 1], 3))
        for row, segment in enumerate(segments)
        if segment.phone
    ]
