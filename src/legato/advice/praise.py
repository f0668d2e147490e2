"""What went well: expected forms that were surely heard."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from legato.advice.links import IMPORTANCE
from legato.advice.passage import Passage
from legato.advice.ranking import Correction, priority
from legato.assessment import Advice
from legato.text.word_classes import ARTICLES

MOST_SKILLS = 2
ARTICLE_IMPORTANCE = 0.5
"""Learners are taught the articles in their weak forms, so those show little."""
BLEND_IMPORTANCE = 1.5


class _Success(NamedTuple):
    skill: str
    words: range
    priority: float
    clause: str


def praise(passage: Passage, corrections: Sequence[Correction]) -> list[Advice]:
    """One point, or none. It keeps clear of the words that have a fault, where it can."""
    corrected = {index for correction in corrections for index in correction.words}
    successes = list(_successes(passage))
    successes = [success for success in successes if corrected.isdisjoint(success.words)] or successes
    chosen: list[_Success] = []
    while successes and len(chosen) < MOST_SKILLS:
        chosen.append(best := max(successes, key=lambda success: success.priority))
        successes = [s for s in successes if s.skill != best.skill and set(s.words).isdisjoint(best.words)]
    if not chosen:
        return []
    return [Advice("praise", chosen[0].words[0], f"Well done: {', and '.join(s.clause for s in chosen)}.")]


def _successes(passage: Passage) -> Iterator[_Success]:
    for span in passage.spans:
        if span.outcome:
            clause = f"you said {passage.quote(span.first, span.last)} as one word"
            value = priority(span.probability, None, BLEND_IMPORTANCE)
            yield _Success("blend", range(span.first, span.last + 1), value, clause)
    for index in passage.said:
        reduction, liaison = passage.words[index].reduction, passage.words[index].liaison
        if reduction and reduction.outcome:
            importance = ARTICLE_IMPORTANCE if passage.typed[index].spelling in ARTICLES else 1.0
            value = priority(reduction.probability, reduction.native_rate, importance)
            clause = f"{passage.quote_in_place(index)} was short and light"
            yield _Success("reduce", range(index, index + 1), value, clause)
        if liaison and liaison.outcome:
            value = priority(liaison.probability, liaison.native_rate, IMPORTANCE[liaison.kind])
            yield _Success(
                "link", range(index, index + 2), value, f"you ran {passage.quote(index, index + 1)} together"
            )
