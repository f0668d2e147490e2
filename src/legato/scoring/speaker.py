"""One grade for a speaker, from many recordings.

More speech averages out the errors of single recordings, but not the error that a voice or a microphone causes in all
of them. So the interval narrows to a floor, and not to nothing.
"""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cache

import msgspec

from legato.assessment import Assessment, Scale
from legato.files import DATA
from legato.phonetics.phones import Seconds

PACKAGED = DATA / "grader" / "model.json"


@dataclass(frozen=True)
class Estimate:
    """The raters' mean mark is expected between `low` and `high` for 9 speakers in 10."""

    value: float
    low: float
    high: float
    label: str | None = None


@dataclass(frozen=True)
class SpeakerGrade:
    recordings: int
    """Those that had scores."""
    accuracy: Estimate
    fluency: Estimate
    prosody: Estimate
    completeness: Estimate
    """A count of the words that were said, so its interval has no width."""
    total: Estimate
    grades: dict[str, Estimate] = field(default_factory=dict)
    """Users' graders, by name."""


def grade_speaker(assessments: Iterable[Assessment]) -> SpeakerGrade | None:
    """Each recording counts by its time spent speaking. None where no recording has scores."""
    scales = packaged_scales()
    own: dict[str, list[tuple[float, Seconds]]] = {name: [] for name in scales}
    theirs: dict[str, list[tuple[float, Seconds]]] = {}
    their_scales: dict[str, Scale] = {}
    recordings, words, said = 0, 0, 0.0
    for assessment in assessments:
        if assessment.scores is None:
            continue
        length = speaking_time(assessment)
        prompted = max(sum(word.status != "added" for word in assessment.words), 1)
        recordings, words, said = recordings + 1, words + prompted, said + prompted * assessment.scores.completeness
        for name, values in own.items():
            values.append((getattr(assessment.scores, name), length))
        for name, grade in assessment.grades.items():
            theirs.setdefault(name, []).append((grade.value, length))
            their_scales[name] = grade.scale or Scale(-math.inf, math.inf)
    if not recordings:
        return None
    completeness = round(said / words, 2)
    return SpeakerGrade(
        recordings,
        completeness=Estimate(completeness, completeness, completeness),
        grades={name: estimate(values, their_scales[name]) for name, values in theirs.items()},
        **{name: estimate(values, scales[name]) for name, values in own.items()},
    )


def estimate(recordings: Sequence[tuple[float, Seconds]], scale: Scale) -> Estimate:
    """From each recording's value and its length."""
    length = sum(seconds for _, seconds in recordings)
    value = sum(value * seconds for value, seconds in recordings) / length
    margin = scale.reach * standard_error(length, scale)
    low, high = max(value - margin, scale.lowest), min(value + margin, scale.highest)
    return Estimate(round(value, 2), round(low, 2), round(high, 2), level_of(value, scale))


def standard_error(length: Seconds, scale: Scale) -> float:
    return math.sqrt(scale.speaker_error**2 + scale.recording_error**2 * scale.recording_length / length)


def level_of(value: float, scale: Scale) -> str | None:
    """
    >>> level_of(1.4, Scale(0, 2, ("A2", "B1", "B2")))
    'B1'
    """
    return scale.levels[min(max(round(value), 0), len(scale.levels) - 1)] if scale.levels else None


def speaking_time(assessment: Assessment) -> Seconds:
    phones = (phone.end - phone.start for word in assessment.words for phone in word.phones)
    return sum(phones) or assessment.duration or 1.0


@dataclass(frozen=True)
class _Scales:
    scales: dict[str, Scale]


@cache
def packaged_scales() -> dict[str, Scale]:
    """Read without the rest of the model, so that a table of stored results needs no ONNX Runtime."""
    return msgspec.json.decode(PACKAGED.read_bytes(), type=_Scales).scales
