"""A reduction's three cues in words."""

from collections import Counter, defaultdict
from dataclasses import asdict, dataclass

from legato.assessment import Assessment, ReductionCues
from legato.reports.findings import abridge

FULL_BELOW, WEAK_ABOVE = 0.35, 0.65
"""Between these, a cue tells nothing."""

_ENDS = {"vowel": ("full", "weak"), "length": ("long", "short"), "loudness": ("loud", "quiet")}


@dataclass(frozen=True)
class NamedCue:
    name: str
    weakness: float
    finding: str | None


def name_cues(cues: ReductionCues) -> list[NamedCue]:
    return [
        NamedCue(name, value, _ENDS[name][value > WEAK_ABOVE] if not FULL_BELOW <= value <= WEAK_ABOVE else None)
        for name, value in asdict(cues).items()
    ]


def describe_cues(cues: ReductionCues) -> str:
    """For a missed weak form. Empty where the cues do not show why it was missed.

    >>> describe_cues(ReductionCues(0.1, 0.9, 0.8))
    'short and quiet, but with a full vowel'
    >>> describe_cues(ReductionCues(0.1, 0.2, 0.5)), describe_cues(ReductionCues(0.5, 0.2, 0.9))
    ('long, with a full vowel', 'long but quiet')
    """
    vowel, *others = name_cues(cues)
    sides = [cue.weakness > WEAK_ABOVE for cue in others if cue.finding]
    manner = (" and " if len(set(sides)) == 1 else " but ").join(cue.finding for cue in others if cue.finding)
    if set(sides) <= {True} and vowel.weakness > WEAK_ABOVE:
        return ""
    if vowel.finding is None:
        return f"{manner}, but the vowel was not clearly weak" if set(sides) == {True} else manner
    contrast = "but " if set(sides) == {vowel.weakness < FULL_BELOW} else ""
    return ", ".join(filter(None, [manner, f"{contrast}with a {vowel.finding} vowel"]))


def full_form_lines(assessment: Assessment) -> list[str]:
    """How each word whose weak form was missed was most often said. Those that were said alike share a line."""
    manners = defaultdict[str, Counter[str]](Counter)
    for word in assessment.words:
        cues = word.reduction.cues if word.reduction and word.reduction.fault else None
        if cues and (manner := describe_cues(cues)):
            manners[(word.text or "").lower()][manner] += 1
    words = defaultdict[str, list[str]](list)
    for text in sorted(manners, key=lambda text: -manners[text].total()):
        words[manners[text].most_common(1)[0][0]].append(f"“{text}”")
    return [f"{', '.join(abridge(own))}: {manner}" for manner, own in words.items()]
