"""What the speaker added to the text: hesitations, restarts and other words."""

from collections.abc import Iterator

from legato.advice.passage import Passage
from legato.advice.ranking import Correction
from legato.assessment import Advice, Slip

PRIORITY = 0.45
"""Below that of a pause, since everyone slips now and then. Repeats of one kind raise it."""

_PHRASE_FIRST = "Read the phrase silently first, then say it in one breath."
_WORDING: dict[Slip, tuple[str, str]] = {
    "filler": ("There was an “um” or “uh”", "If you need time, pause silently at the end of a phrase."),
    "repeat": ("You repeated yourself", _PHRASE_FIRST),
    "false-start": ("You began a word and started again", _PHRASE_FIRST),
    "other": ("Extra speech was heard", "Read each word of the text once, and nothing else."),
}


def slip_corrections(passage: Passage, *, has_script: bool) -> Iterator[Correction]:
    """One for each run of added words. Speech with no script can hesitate, but cannot depart from its text."""
    previous = None
    for index, word in enumerate(passage.words):
        if word.status == "said":
            previous = index
        if word.status != "added" or (index and passage.words[index - 1].status == "added"):
            continue
        if (slip := word.slip or "other") == "other" and not has_script:
            continue
        finding, remedy = _WORDING[slip]
        opening = f"at the start, before {passage.quote(next(iter(passage.typed)))}"
        place = opening if previous is None else f"after {passage.quote(previous)}"
        advice = Advice("slip", index, f"{finding} {place}. {remedy}")
        yield Correction(advice, slip, range(index, index + 1), PRIORITY, example=None)
