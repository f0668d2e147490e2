"""How verdicts and grades move when a recording is made worse. The clean recording's own result is the reference."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from legato.assessment import Assessment
from legato.assessor import Assessor
from legato.audio import Recording, Samples
from legato.corpus.audio import recording_of
from legato.corpus.entry import Entry
from legato.corpus.processing import LeftOut, Progress, no_progress, process_entries

Condition = Callable[[Samples, np.random.Generator], Samples]
CLEAN = "as recorded"


@dataclass(frozen=True)
class Movement:
    assessed: float
    """The share of the recordings whose status is still `ok`."""
    sure: float
    """The share of their verdicts that are not `unsure`."""
    reversed: float
    """Of the verdicts that are sure both times, the share that changed sides."""
    total_change: float
    total_distance: float
    """The mean change in the total score, and the mean of its size."""


@dataclass(frozen=True)
class RobustnessFigures:
    recordings: int
    conditions: dict[str, Movement]
    left_out: list[LeftOut]


def measure_robustness(
    entries: Sequence[Entry], assessor: Assessor, conditions: Mapping[str, Condition], progress: Progress = no_progress
) -> RobustnessFigures:
    rng = np.random.default_rng(0)

    def assess(entry: Entry) -> dict[str, Assessment]:
        clean = recording_of(entry).samples
        versions = {CLEAN: clean} | {name: worsen(clean, rng) for name, worsen in conditions.items()}
        return {name: assessor.assess(Recording(samples), entry.text) for name, samples in versions.items()}

    result = process_entries(progress(entries, "Assessing"), assess)
    usable = [results for _, results in result.done if results[CLEAN].status == "ok"]
    movements = {name: _movement([(one[CLEAN], one[name]) for one in usable]) for name in (CLEAN, *conditions)}
    return RobustnessFigures(len(usable), movements, result.left_out)


def _movement(pairs: Sequence[tuple[Assessment, Assessment]]) -> Movement:
    verdicts = [(dict(_verdicts(clean)), dict(_verdicts(poor))) for clean, poor in pairs]
    both = [(before.get(key, "unsure"), now) for before, after in verdicts for key, now in after.items()]
    changes = [poor.scores.total - clean.scores.total for clean, poor in pairs if clean.scores and poor.scores]
    return Movement(
        _mean([poor.status == "ok" for _, poor in pairs]),
        _mean([now != "unsure" for _, now in both]),
        _mean([before != now for before, now in both if "unsure" not in (before, now)]),
        _mean(changes),
        _mean([abs(change) for change in changes]),
    )


def _verdicts(result: Assessment) -> Iterator[tuple[tuple[int, str], str]]:
    for index, word in enumerate(word for word in result.words if word.status != "added"):
        for task, judgement in (("reduction", word.reduction), ("liaison", word.liaison)):
            if judgement:
                yield (index, task), judgement.verdict


def _mean(values: Sequence[float]) -> float:
    return round(sum(values) / len(values), 4) if values else 0.0
