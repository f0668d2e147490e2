"""The check before and after practice: the same held-back sentences, read with no model and no feedback."""

import math
import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Literal

from legato.app.store import Attempt, Check
from legato.assessment import Assessment
from legato.lessons import Skill
from legato.reports.counts import Count

SENTENCES = 12
FEWEST_PAIRS = 6
Z = 1.96
MOST_SKIPPED = 0.25
"""A reading that leaves out more of its words than this share is asked for again."""


@dataclass(frozen=True)
class Change:
    """In the share of sure verdicts that were successes, with a 95% interval."""

    before: Count
    after: Count
    sentences: int
    difference: float
    low: float
    high: float
    finding: Literal["better", "worse", "unclear"]


def choose_texts(skills: Sequence[Skill]) -> list[str]:
    """From skills spread over the course, the longest sentence of each, since it gives most evidence."""
    texts = [max((sentence.text for sentence in skill.checks), key=len) for skill in skills if skill.checks]
    count = min(SENTENCES, len(texts))
    return [texts[place * (len(texts) - 1) // max(count - 1, 1)] for place in range(count)]


def is_whole_reading(result: Assessment) -> bool:
    skipped = [word.status == "skipped" for word in result.words if word.status != "added"]
    return result.status == "ok" and sum(skipped) <= MOST_SKIPPED * len(skipped)


def readings(check: Check, attempts: Sequence[Attempt], only: Collection[str] | None = None) -> dict[str, Count]:
    """By text, for those that have been read. `only` names the skills to count."""
    own = {each.text: each.outcomes for each in attempts if each.check_id == check.id}
    flat = {
        text: [outcome for skill in by_skill if only is None or skill in only for outcome in by_skill[skill]]
        for text, by_skill in own.items()
    }
    return {text: Count(sum(outcomes), len(outcomes)) for text, outcomes in flat.items()}


def compare_checks(first: Check, last: Check, attempts: Sequence[Attempt]) -> Change | None:
    """A sentence that the learner has since practised, by typing it in, is left out."""
    practised = {_letters(attempt.text) for attempt in attempts if attempt.check_id is None}
    # A release may have added skills between the two, whose successes would look like progress.
    known = {skill for each in attempts if each.check_id == first.id for skill in each.outcomes}
    before, after = readings(first, attempts), readings(last, attempts, known)
    return change([(before[text], after[text]) for text in before if text in after and _letters(text) not in practised])


def change(pairs: Sequence[tuple[Count, Count]]) -> Change | None:
    """None with too few sentences. The interval is the wider of two.

    Agresti and Caffo's holds where verdicts are independent. A t interval over the sentences holds where those in one
    reading go well or badly together.
    """
    pairs = [(before, after) for before, after in pairs if before.judged and after.judged]
    if len(pairs) < FEWEST_PAIRS:
        return None
    before, after = (total_of([pair[side] for pair in pairs]) for side in (0, 1))
    difference = after.made / after.judged - before.made / before.judged

    (p, p_variance), (q, q_variance) = _shrunk(before), _shrunk(after)
    independent = Z * math.sqrt(p_variance + q_variance)
    squares = sum((_residual(late, after) - _residual(early, before)) ** 2 for early, late in pairs)
    clustered = student_t(len(pairs) - 1) * math.sqrt(squares * len(pairs) / (len(pairs) - 1))
    low = max(min(q - p - independent, difference - clustered), -1)
    high = min(max(q - p + independent, difference + clustered), 1)
    return Change(
        before, after, len(pairs), difference, low, high, "better" if low > 0 else "worse" if high < 0 else "unclear"
    )


def total_of(counts: Sequence[Count]) -> Count:
    return Count(sum(count.made for count in counts), sum(count.judged for count in counts))


def _shrunk(count: Count) -> tuple[float, float]:
    """The share with one success and one failure added, and its variance."""
    share = (count.made + 1) / (count.judged + 2)
    return share, share * (1 - share) / (count.judged + 2)


def _residual(part: Count, whole: Count) -> float:
    return (part.made - part.judged * whole.made / whole.judged) / whole.judged


def student_t(freedom: int) -> float:
    """The 97.5th percentile, by Cornish and Fisher's expansion. Tables give 2.571 and 2.201.

    >>> round(student_t(5), 2), round(student_t(11), 2)
    (2.57, 2.2)
    """
    return Z + 2.372 / freedom + 2.823 / freedom**2 + 2.556 / freedom**3


def _letters(text: str) -> str:
    return re.sub(r"\W", "", text.casefold())
