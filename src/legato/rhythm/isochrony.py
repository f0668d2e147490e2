"""The times between syllables, from which the six isochrony features of Hönig et al. (2012) are taken.

A syllable is timed from the start of its vowel, where listeners place its beat.
"""

from collections.abc import Sequence

from legato.phonetics.phones import Seconds
from legato.rhythm.intervals import Pauses, Segment


def beats(spoken: Sequence[Segment], pauses: Pauses) -> tuple[list[Seconds], list[Seconds]]:
    """In a `timeline`, the times from each stressed syllable to the next, and from each unstressed one to the next.

    With `exclude` the clock stops in a pause. No time is taken across unknown speech, or across a vowel whose stress
    is not known, since either may hide a beat.
    """
    gaps: dict[bool, list[Seconds]] = {True: [], False: []}
    latest: dict[bool, Seconds] = {}
    clock = 0.0
    for segment in spoken:
        if segment.kind == "vowel" and segment.stressed is not None:
            if segment.stressed in latest:
                gaps[segment.stressed].append(clock - latest[segment.stressed])
            latest[segment.stressed] = clock
        elif segment.kind in ("vowel", "unknown"):
            latest.clear()
        if segment.kind != "pause" or pauses == "join":
            clock += segment.duration
    return gaps[True], gaps[False]
