"""What one result shows of each skill. A failure is exactly a `fault`."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import NamedTuple

from legato.assessment import Assessment, Liaison, Reduction, Span, Stress, Word
from legato.lessons.course import RHYTHM, STRESS, skill_of_form

LEAST_WEAK_FORMS = 2
"""Successes or failures in expected weak forms that a phrase needs before it says anything of rhythm."""
LEAST_RHYTHM_FAULTS = 2
"""Faults in a phrase before its rhythm is a failure. A single one may be the detector's."""


class SkillVerdict(NamedTuple):
    skill: str
    word: int
    judgement: Reduction | Liaison | Span | Stress


def outcomes(result: Assessment) -> dict[str, list[bool]]:
    """By skill id, the successes and failures in order of the text. A skill with neither is left out.

    An `optional` form is never a failure. It is a success if it was used and the text has no expected form of its
    skill, so that a skill which native speakers use by choice can still be learnt.
    """
    verdicts = list(verdicts_by_skill(result))
    expected = {each.skill for each in verdicts if isinstance(each.judgement, Stress) or each.judgement.expected}
    # Keyed by word, since "did you" is both a blend and a link, and counts once.
    counted: defaultdict[str, dict[int, bool]] = defaultdict(dict)
    for skill, word, judgement in verdicts:
        if judgement.outcome is not None:
            counted[skill][word] = judgement.outcome and counted[skill].get(word, True)
        elif skill not in expected and _is_used_by_choice(judgement):
            counted[skill][word] = True
    by_skill = {skill: list(own.values()) for skill, own in counted.items()}
    if phrases := list(_rhythm(result.words)):
        by_skill[skill_of_form()[RHYTHM]] = phrases
    return by_skill


def verdicts_by_skill(result: Assessment) -> Iterator[SkillVerdict]:
    skill_of, spans = skill_of_form(), {span.first: span for span in result.spans}
    for index, word in enumerate(result.words):
        span = spans.get(index)
        for form, judgement in (
            (word.reduction and (word.reduction.form or (word.text or "").lower()), word.reduction),
            (span and span.form, span),
            (word.liaison and word.liaison.kind, word.liaison),
            (STRESS, word.stress),
        ):
            if judgement and form in skill_of:
                yield SkillVerdict(skill_of[form], index, judgement)


def _is_used_by_choice(judgement: Reduction | Liaison | Span | Stress) -> bool:
    return not isinstance(judgement, Stress) and judgement.optional and judgement.verdict in ("reduced", "linked")


def _rhythm(words: Sequence[Word]) -> Iterator[bool]:
    """For each phrase, whether its small words were all light and its stresses in place.

    Measures such as nPVI are not used: in one sentence they say more about the text than about the speaker.
    """
    phrases = defaultdict(list)
    for number, word in zip(accumulate((word.ends_phrase for word in words), initial=0), words, strict=False):
        phrases[number].append(word)
    for phrase in phrases.values():
        weak_forms = sum(word.reduction.outcome is not None for word in phrase if word.reduction)
        faults = sum(judgement.fault for word in phrase for judgement in (word.reduction, word.stress) if judgement)
        if weak_forms >= LEAST_WEAK_FORMS and (not faults or faults >= LEAST_RHYTHM_FAULTS):
            yield not faults
