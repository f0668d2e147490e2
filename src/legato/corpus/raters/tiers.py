"""Which tiers hold a task's labels, whose they are, and what they say."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from legato.connected.sites import Task
from legato.errors import InputError
from legato.phonetics.phones import Seconds
from legato.reports.praat import MODEL_LABELS
from legato.textgrid import Tier, holds

TASKS: tuple[Task, ...] = ("reduction", "liaison")
LABELS = {"1": True, "0": False}
NO_LABEL = ("", "?")
UNNAMED = "rater"


@dataclass(frozen=True)
class RaterMark:
    start: Seconds
    end: Seconds
    yes: bool


@dataclass(frozen=True)
class Sheet:
    """One rater's labels for one recording and task."""

    rater: str
    marks: tuple[RaterMark, ...]
    words: Tier | None = None
    """The word tier of the same file, which tells best what each mark lies on."""
    as_prefilled: bool = False
    """Its labels are just those that Legato wrote into the file."""


def read_sheets(tiers: Sequence[Tier], task: Task, names: Sequence[str] = (), owner: str = "") -> list[Sheet]:
    """Tiers that share a name are different raters', told apart by their order."""
    wanted = {name.strip().casefold() for name in names}
    words = next((tier for tier in tiers if holds(tier, "words")), None)
    prefilled = _prefilled_labels(tiers, task)
    sheets, seen = [], Counter[str]()
    for tier in tiers:
        rater = rater_of(tier.name, task)
        if wanted:
            rater = (rater or tier.name.casefold()) if tier.name.casefold() in wanted else None
        if rater is not None:
            name = " ".join(filter(None, (owner, rater))) or UNNAMED
            seen[name] += 1
            marks = _marks(tier)
            unchanged = [mark.yes for mark in marks] == prefilled
            sheets.append(Sheet(name if seen[name] == 1 else f"{name} ({seen[name]})", marks, words, unchanged))
    return sheets


def rater_of(tier_name: str, task: Task) -> str | None:
    """What a tier's name holds besides the task. None if it does not name the task.

    >>> [rater_of(name, "reduction") for name in ("Anna - reduction", "reduction_anna", "Reductions", "words")]
    ['anna', 'anna', '', None]
    """
    rest, found = re.subn(rf"(?<![^\W\d_]){task}s?(?![^\W\d_])", " ", tier_name.casefold())
    return " ".join(re.findall(r"[^\W_]+", rest)) if found else None


def _prefilled_labels(tiers: Sequence[Tier], task: Task) -> list[bool] | None:
    copy = " ".join(interval.label for tier in tiers if tier.name == MODEL_LABELS for interval in tier.intervals)
    found = re.search(rf"{task} ([01?]+)", copy)
    return [LABELS[label] for label in found[1] if label in LABELS] if found else None


def _marks(tier: Tier) -> tuple[RaterMark, ...]:
    marks = []
    for interval in tier.intervals:
        # A Chinese or Japanese keyboard types full-width digits.
        label = unicodedata.normalize("NFKC", interval.label).strip()
        if label in LABELS:
            marks.append(RaterMark(interval.start, interval.end, LABELS[label]))
        elif label not in NO_LABEL:
            raise InputError(
                f"tier {tier.name!r}: the label {label[:30]!r} at {interval.start:g} s is not 1 or 0; "
                "for no label, leave it empty or write ?"
            )
    return tuple(marks)
