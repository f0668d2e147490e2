"""A long recording in a fixed amount of space: how it went over time, what was missed most, and a few passages."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from statistics import fmean

from legato.assessment import Advice, Assessment, Word
from legato.phonetics.phones import Seconds, is_vowel
from legato.reports.counts import Count, count_liaisons, count_reductions
from legato.reports.misses import FormOutcome, MissedForm, MissTally, form_outcomes

LONG_WORDS = 300
LONG_SPEECH: Seconds = 300
"""A result with more words, or whose words are spread over more time, is summarised."""

SECTIONS = 10
PASSAGES, PASSAGE_WORDS = 3, 30
FORMS = 8


@dataclass(frozen=True)
class Section:
    words: range
    start: Seconds | None
    """None where none of the words was said."""
    pace: float | None
    """Syllables a second, pauses included."""
    score: float | None
    """The mean of its words' scores."""
    reduced: Count
    linked: Count
    slips: int


@dataclass(frozen=True)
class Overview:
    sections: tuple[Section, ...]
    misses: tuple[MissedForm, ...]
    passages: tuple[range, ...]
    """Those with most to work on, in order."""


def is_long(assessment: Assessment) -> bool:
    start, end = extent(assessment.words) or (0, 0)
    return len(assessment.words) > LONG_WORDS or end - start > LONG_SPEECH


def make_overview(assessment: Assessment) -> Overview:
    words, outcomes, tally = assessment.words, list(form_outcomes(assessment)), MissTally()
    tally.add(assessment)
    parts = min(SECTIONS, len(words))
    edges = [len(words) * part // parts for part in range(parts + 1)]
    sections = tuple(_section(words, range(first, stop)) for first, stop in pairwise(edges))
    return Overview(sections, tally.commonest(FORMS), _hardest_passages(words, outcomes))


def advice_time(assessment: Assessment, advice: Advice) -> Seconds | None:
    """Where to listen in a long recording. In a short one, the sentence shows it."""
    return assessment.words[advice.word].start if advice.word is not None and is_long(assessment) else None


def extent(words: Sequence[Word]) -> tuple[Seconds, Seconds] | None:
    timed = [(word.start, word.end) for word in words if word.start is not None and word.end is not None]
    return (timed[0][0], timed[-1][1]) if timed else None


def clock(time: Seconds) -> str:
    """
    >>> clock(7.9), clock(3725)
    ('0:07', '1:02:05')
    """
    minutes, seconds = divmod(int(time), 60)
    return f"{minutes // 60}:{minutes % 60:02}:{seconds:02}" if minutes >= 60 else f"{minutes}:{seconds:02}"


def _section(words: Sequence[Word], part: range) -> Section:
    own = words[part.start : part.stop]
    times = extent(own)
    syllables = sum(is_vowel(phone.phone) for word in own for phone in word.phones)
    scores = [word.score for word in own if word.status == "said" and word.score is not None]
    return Section(
        part,
        times[0] if times else None,
        syllables / (times[1] - times[0]) if times and times[1] > times[0] else None,
        fmean(scores) if scores else None,
        count_reductions(own),
        count_liaisons(own),
        sum(word.status != "said" for word in own),
    )


def _hardest_passages(words: Sequence[Word], outcomes: Sequence[FormOutcome]) -> tuple[range, ...]:
    faults = Counter(outcome.word // PASSAGE_WORDS for outcome in outcomes if outcome.missed)
    heard = {index // PASSAGE_WORDS for index, word in enumerate(words) if word.status == "said"}
    chosen = sorted(sorted(heard, key=lambda passage: (-faults[passage], passage))[:PASSAGES])
    return tuple(range(n * PASSAGE_WORDS, min((n + 1) * PASSAGE_WORDS, len(words))) for n in chosen)
