"""The detectors side by side, as in Tables 2 and 3 of Chen et al., and the account of a training run."""

import shlex
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from legato.connected.sites import Task
from legato.corpus.processing import LeftOut, Progress, no_progress
from legato.evaluation.tables import (
    INTERVALS,
    Lines,
    agreement_lines,
    figure,
    percent,
    recording_lines,
    table,
    word_count_lines,
)
from legato.training.detectors.crossvalidation import BASELINE, CrossValidation, Standing, cross_validate, standings
from legato.training.detectors.own_detector import Trained
from legato.training.detectors.rated import Census, Rated


@dataclass(frozen=True)
class Published:
    accuracy: float
    weighted_f1: float


PAPER: dict[Task, dict[str, Published]] = {
    "reduction": {
        "network": Published(0.7038, 0.690),
        "cnn": Published(0.7619, 0.757),
        "attention": Published(0.7701, 0.763),
    },
    "liaison": {
        "network": Published(0.7085, 0.692),
        "cnn": Published(0.7149, 0.719),
        "attention": Published(0.7211, 0.720),
    },
}
"""On the paper's own learners, whose recordings are private. It calls the recognition network ASR."""


@dataclass(frozen=True)
class TaskComparison:
    census: Census
    folds: int
    repeats: int
    detectors: dict[str, Standing]
    paper: dict[str, Published]


@dataclass(frozen=True)
class DetectorComparison:
    tasks: dict[str, TaskComparison]
    left_out: list[LeftOut]


@dataclass(frozen=True)
class TrainingRun:
    task: Task
    folder: str
    census: Census
    detector: Trained
    left_out: list[LeftOut]


def compare_detectors(
    tasks: Sequence[Rated], left_out: list[LeftOut], plan: CrossValidation, progress: Progress = no_progress
) -> DetectorComparison:
    def compare(rated: Rated) -> TaskComparison:
        held_out = cross_validate(rated, plan, progress)
        folds = int(held_out.folds.max()) + 1
        return TaskComparison(rated.census, folds, plan.repeats, standings(rated, held_out), PAPER[rated.task])

    return DetectorComparison({rated.task: compare(rated) for rated in tasks}, left_out)


def comparison_lines(comparison: DetectorComparison) -> Lines:
    for task, found in comparison.tasks.items():
        yield from _census_lines(task, found.census)
        runs = f", the mean of {found.repeats} runs" if found.repeats > 1 else ""
        yield f"Cross-validation by speaker: {found.folds} folds{runs}"
        yield from _standing_lines(found.detectors, found.paper)
    yield "The paper's accuracy and F1 are on its own learners, so they are landmarks and not a like-for-like test."
    yield INTERVALS
    yield from recording_lines("Left out", comparison.left_out)


def training_lines(run: TrainingRun) -> Lines:
    detector, band = run.detector, run.detector.calibration
    yield from _census_lines(run.task, run.census)
    yield from recording_lines("Recordings left out", run.left_out)
    yield f"Cross-validation by speaker: {detector.folds} folds"
    yield from _standing_lines(detector.standings, {})
    yield INTERVALS
    yield f"Unsure between {band.no_below:.2f} and {band.yes_above:.2f}"
    yield f"Sure verdicts: {percent(detector.sure)}, of which right: {percent(detector.sure_accuracy)}"
    ours, baseline = (detector.standings[name].brier.value or 0 for name in (detector.kind, BASELINE))
    if ours >= baseline:
        yield "This detector does no better than knowing only the word. It needs more labels, or more consistent ones."
    yield f"Wrote the {detector.kind} detector. Use it with --model {shlex.quote(run.folder)}"


def _census_lines(task: str, census: Census) -> Lines:
    yield from agreement_lines(task, census.labels)
    yield from word_count_lines("Labels that fell on no site", census.no_site)
    yield f"Labels used: {census.used}, from {census.speakers} speakers"
    if census.as_prefilled:
        yield (
            f"Of those, {census.as_prefilled} are from prefilled files in which no label was changed. "
            "Unless raters checked them, they are model-labelled, and the figures are too high."
        )


def _standing_lines(detectors: Mapping[str, Standing], paper: Mapping[str, Published]) -> Lines:
    rows = [["Detector", "accuracy", "weighted F1", "AUC within words", "Brier score", "the paper" if paper else ""]]
    for name, found in detectors.items():
        theirs = f"{paper[name].accuracy:.2%}, {paper[name].weighted_f1:.3f}" if name in paper else ""
        scores = figure(found.weighted_f1), figure(found.auc_within, 2), figure(found.brier)
        rows.append([name, percent(found.accuracy), *scores, theirs])
    yield from table(*rows)
