"""Which word, or pair of words, a rater's interval means. Its edges never quite match anyone else's."""

from collections.abc import Mapping

from legato.alignment.given import match_words, spellings_of
from legato.connected.sites import Task
from legato.corpus.raters.tiers import RaterMark
from legato.phonetics.phones import Seconds
from legato.text.words import Prompt
from legato.textgrid import Tier

Times = Mapping[int, tuple[Seconds, Seconds]]
"""The start and end of each word of the prompt that has a place."""

WHOLE_TIER = 0.8
"""A word tier with this share of the prompt is matched in order. One with less may name only the rated words."""
SAME_WORD: Seconds = 0.3
"""How far a word of such a tier may lie from where we heard it."""
SLACK: Seconds = 0.06
"""How far an interval may miss its word, or its join."""
HALF_A_PHONE: Seconds = 0.04


def word_times(prompt: Prompt, ours: Times, tier: Tier | None) -> Times:
    """Our times, with the raters' own in their place wherever their word tier has the word."""
    if tier is None:
        return ours
    spellings = spellings_of(prompt)
    matched = match_words(spellings, tier)
    if len(matched) < WHOLE_TIER * len(prompt.words):
        matched = {}
        for interval in tier.intervals:
            near = sorted((abs(start - interval.start), word) for word, (start, _) in ours.items())
            alone = Tier(tier.name, (interval,))
            same = (word for distance, word in near if distance <= SAME_WORD and match_words([spellings[word]], alone))
            if (word := next(same, None)) is not None:
                matched[word] = interval
    return {**ours, **{word: (interval.start, interval.end) for word, interval in matched.items()}}


def place(mark: RaterMark, task: Task, times: Times) -> range | None:
    """The words that the mark is about, or None where it lies on none."""
    near = {w: span for w, span in times.items() if span[0] - SLACK < mark.end and mark.start < span[1] + SLACK}
    return _word(mark, near) if task == "reduction" else _pair(mark, near)


def _word(mark: RaterMark, near: Times) -> range | None:
    def shared(word: int) -> float:
        start, end = near[word]
        return (min(end, mark.end) - max(start, mark.start)) / (max(end, mark.end) - min(start, mark.start) or 1)

    if not near:
        return None
    best = max(near, key=shared)
    # One interval may have been drawn around several words, such as "going to". Each further word must earn its place.
    runs = [range(first, last + 1) for first in near for last in near if first <= best <= last]
    return min(runs, key=lambda run: _apart(mark, near[run[0]][0], near[run[-1]][1]) + 2 * SLACK * len(run))


def _pair(mark: RaterMark, near: Times) -> range | None:
    """Raters draw an interval either around the join or around both words."""

    def distance(word: int) -> float:
        (start, left), (right, end) = near[word], near[word + 1]
        outside = max(mark.start - right, left - mark.end, 0)
        return outside + min(_apart(mark, left - HALF_A_PHONE, right + HALF_A_PHONE), _apart(mark, start, end))

    first = min((word for word in near if word + 1 in near), key=distance, default=None)
    return None if first is None else range(first, first + 2)


def _apart(mark: RaterMark, start: Seconds, end: Seconds) -> Seconds:
    return abs(mark.start - start) + abs(mark.end - end)
