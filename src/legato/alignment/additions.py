"""What the speech outside the prompt was: words said twice, a false start, an "um", or something else."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import inf

from legato.acoustics.description import Costs
from legato.acoustics.spectra import Matrix
from legato.alignment.aligner import AlignedPhone, Alignment, align
from legato.alignment.fit import gop_cost, match
from legato.assessment import Slip
from legato.text.words import Form, Prompt, PromptWord, Token

REACH = 6
"""Words on each side that a speaker may have said again."""
LONGEST_NAMED = 600
"""Frames."""
NAMING = Costs(skip=3.0, skip_more=0.0, unscripted=inf, early_stop=3.0)
"""Like `RESTART`, this only chooses among the candidates, and is not fitted: the GOP cost decides whether one fits."""
WORST_GOP_COST = 1.0
"""A word keeps a name only if its mean GOP cost is below this."""
WHOLE_WORD_GOP_COST = 0.5
"""Below this, whole words are taken without trying a false start."""
LONGEST_RESTART, QUICKEST_WORD = 6000, 15
"""Frames."""
RESTART = Costs(skip_more=0.0, unscripted=inf, early_stop=0.0)
RESTART_PHONES, RESTART_SHARE = 12, 0.55
"""The least credit that a line read twice must earn, in phones and as a share of the added speech."""


def _word(text: str, *forms: tuple[str, ...]) -> PromptWord:
    return PromptWord(text, ((Token(text, tuple(map(Form, forms))),),))


FILLERS = (
    _word("um", ("AH1", "M"), ("AH0", "M"), ("EH1", "M"), ("ER1", "M"), ("M",), ("N",)),
    _word("uh", ("AH1",), ("AH0",), ("EH1",), ("ER1",), ("AA1",)),
)


@dataclass(frozen=True)
class Addition:
    text: str | None
    slip: Slip
    start: int
    end: int


def name_additions(scores: Matrix, prompt: Prompt, segments: Sequence[AlignedPhone], following: int) -> list[Addition]:
    """For the segments of unscripted speech that come just before the word `following`, or after the last word."""
    named = [one for segment in segments for one in _name(scores, prompt, segment, following)]
    if any(one.slip == "other" for one in named):
        return _restart(scores, prompt, segments, following) or named
    return named


def _restart(scores: Matrix, prompt: Prompt, segments: Sequence[AlignedPhone], following: int) -> list[Addition]:
    """The words of a line or more that was read twice, with its pauses. Its length bears out a looser match."""
    start, end, spoken = segments[0].start, segments[-1].end, sum(segment.end - segment.start for segment in segments)
    if end - start > LONGEST_RESTART:
        return []
    near = Prompt("", sum(_around(prompt, following, spoken // QUICKEST_WORD + 1), ()))
    found = align(scores[start:end], near, RESTART, beam=inf)
    if not found.places:
        return []
    fit = match(gop_cost(scores[start:end], found), found, near, spoken)
    if fit.phones < RESTART_PHONES or fit.of_speech < RESTART_SHARE:
        return []
    return [Addition(near.words[index].text, "repeat", *_frames_of(found, index, start)) for index in found.places]


def _around(prompt: Prompt, following: int, reach: int) -> tuple[tuple[PromptWord, ...], tuple[PromptWord, ...]]:
    """Either of two tries may be the one that was aligned, or the start of one and the end of the other."""
    return prompt.words[following : following + reach], prompt.words[max(following - reach, 0) : following]


def _frames_of(found: Alignment, word: int, offset: int) -> tuple[int, int]:
    place = found.places[word]
    return offset + found.segments[place.start].start, offset + found.segments[place.stop - 1].end


def _name(scores: Matrix, prompt: Prompt, segment: AlignedPhone, following: int) -> list[Addition]:
    """Whole words are tried first, since most of a word and a hum would fit one as well."""
    named = None
    if segment.end - segment.start <= LONGEST_NAMED:
        named = _fitted(scores, prompt, segment, following, False) or _fitted(scores, prompt, segment, following, True)
    return named or [Addition(None, "other", segment.start, segment.end)]


def _fitted(scores: Matrix, prompt: Prompt, segment: AlignedPhone, following: int, broken: bool) -> list[Addition]:
    ahead, behind = _around(prompt, following, REACH)
    candidates: list[tuple[PromptWord, Slip]] = [(word, "filler") for word in FILLERS]
    candidates += [(word, "repeat") for word in (*ahead, *behind)]
    candidates += [(_beginnings(word), "false-start") for word in ahead[:1] if broken and len(word.citation) > 1]
    candidates += [(word, "filler") for word in FILLERS]
    frames = scores[segment.start : segment.end]
    found = align(frames, Prompt("", tuple(word for word, _ in candidates)), NAMING)
    worst = WORST_GOP_COST if broken else WHOLE_WORD_GOP_COST
    if not found.places or gop_cost(frames, found).mean() > worst or not _in_step(found, len(ahead), len(behind)):
        return []
    return [
        Addition(
            None if candidates[index][1] == "false-start" else candidates[index][0].text,
            candidates[index][1],
            *_frames_of(found, index, segment.start),
        )
        for index in found.places
    ]


def _beginnings(word: PromptWord) -> PromptWord:
    return _word(word.text, *(word.citation[:count] for count in range(1, len(word.citation))))


def _in_step(found: Alignment, ahead: int, behind: int) -> bool:
    """Whether the words said again are those next to the place. A word further off matches only by chance."""
    rows = [index - len(FILLERS) for index in found.places]
    onward, back = [row for row in rows if 0 <= row < ahead], [row for row in rows if ahead <= row < ahead + behind]
    return onward == list(range(len(onward))) and back == list(range(ahead + behind - len(back), ahead + behind))
