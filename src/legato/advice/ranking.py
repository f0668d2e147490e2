"""From every correction that a reading calls for to the few that are most worth a learner's attention."""

import math
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, replace

from legato.advice.passage import listing
from legato.assessment import Advice

# These weights are set by judgement: nothing records which advice helps a learner most.
UNKNOWN_NATIVE_RATE = 0.8
REPEAT_GAIN = 0.4
"""How much a fault gains each time that its count doubles. A habit matters more than an accident."""
SAME_CODE_DISCOUNT = 0.5
"""What is left of a correction's priority for each point already made with its code."""
MORE_EXAMPLES = 2


@dataclass(frozen=True)
class Correction:
    advice: Advice
    pattern: str
    """The word, the blend, or the kind of link or slip. Corrections of one code and pattern make one point."""
    words: range
    priority: float
    example: str | None
    """How another point may refer to it, if it can."""


def priority(confidence: float, native_rate: float | None, importance: float = 1.0) -> float:
    return confidence * (UNKNOWN_NATIVE_RATE if native_rate is None else native_rate) * importance


def most_useful(corrections: Iterable[Correction], count: int) -> list[Advice]:
    by_pattern = defaultdict(list)
    for correction in corrections:
        by_pattern[correction.advice.code, correction.pattern].append(correction)
    groups = list(by_pattern.values())
    chosen: list[Advice] = []

    def usefulness(group: list[Correction]) -> float:
        repeats = 1 + REPEAT_GAIN * math.log2(len(group))
        variety = SAME_CODE_DISCOUNT ** sum(advice.code == group[0].advice.code for advice in chosen)
        return max(correction.priority for correction in group) * repeats * variety

    while groups and len(chosen) < count:
        group = max(groups, key=usefulness)
        lead = max(group, key=lambda correction: correction.priority)
        chosen.append(_merged(lead, group))
        # One thing at a time for any one word.
        rest = (
            [each for each in other if set(each.words).isdisjoint(lead.words)] for other in groups if other is not group
        )
        groups = [other for other in rest if other]
    return chosen


def _merged(lead: Correction, group: list[Correction]) -> Advice:
    if len(group) == 1:
        return lead.advice
    examples = {correction.example.casefold(): correction.example for correction in group if correction.example}
    examples.pop((lead.example or "").casefold(), None)
    named = list(examples.values())[:MORE_EXAMPLES]
    if not named:
        more = f"This came up {len(group)} times."
    elif len(named) == len(group) - 1:
        more = f"Do the same in {listing(named)}."
    else:
        more = f"This came up {len(group)} times, also in {listing(named)}."
    return replace(lead.advice, message=f"{lead.advice.message} {more}")
