"""The packaged grader, from the training split of speechocean762 and some LibriSpeech readers.

The fusion, the intervals and the stress threshold are all fitted on answers for speakers whom the networks had not met.
"""

import logging
from collections.abc import Sequence
from itertools import compress
from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from legato.assessment import Scale
from legato.evaluation.grade_metrics import pearson
from legato.rhythm.tuned_pvi import TUNINGS
from legato.runtime import DESCRIPTION, write_json
from legato.scoring.deep_rhythm import rhythm_inputs
from legato.scoring.grader import MARKED, TOP, GraderDescription, after_slips, levelled, network_outputs
from legato.scoring.stress import rightly_stressed, syllables_of
from legato.scoring.summary import hesitancy, mean_states, summarise
from legato.training.folds import speaker_folds
from legato.training.graders.calibration import calibrated
from legato.training.graders.deep import answers_of, train_deep
from legato.training.graders.examples import NATIVE_MARK, GraderExample
from legato.training.graders.fusion import FusionSettings, by_recording, export_fusion, fit_fusion, recordings_of
from legato.training.graders.pronunciation_network import (
    Answer,
    export_pronunciation,
    pronounce,
    train_pronunciation,
)
from legato.training.graders.pvi_tuning import tune_pvi
from legato.training.graders.rhythm_network import export_rhythm, rhythm_network
from legato.training.graders.ridge import tensor
from legato.training.graders.sgd import Rows

FOLDS = 4
NATIVE_RHYTHM_WEIGHT = 0.15
NATIVES_MISSTRESSED = 0.005
"""The share of native readers' words that may be called misplaced."""

log = logging.getLogger(__name__)


def train_grader(lessons: Sequence[GraderExample], out: Path) -> None:
    marks = np.array([lesson.sentence for lesson in lessons])
    totals = np.nan_to_num(marks[:, MARKED.index("total")], nan=NATIVE_MARK)
    folds = speaker_folds([lesson.speaker for lesson in lessons], FOLDS, totals)
    as_marked = [lesson for lesson in lessons if _is_as_marked(lesson)]
    tunings = tune_pvi([each.table.spoken for each in as_marked], np.array([each.sentence for each in as_marked]))
    answers = _pronunciation(lessons, folds, out)
    rhythms = _rhythm(lessons, marks, folds, out)
    groups = [
        tensor([summarise(lesson.table, tunings) for lesson in lessons]),
        tensor([network_outputs(*answer[:3], rhythm) for answer, rhythm in zip(answers, rhythms, strict=True)]),
        tensor([mean_states(lesson.table) for lesson in lessons]),
    ]
    export_fusion(fit_fusion(lessons, groups, FusionSettings()), groups, out)
    scales = _scales(lessons, unseen_scores(lessons, groups, folds, FusionSettings()))
    write_json(out / DESCRIPTION, GraderDescription(scales=scales, misplaced_below=_stress_threshold(lessons, answers)))
    write_json(out / TUNINGS, tunings)


@torch.no_grad()
def unseen_scores(
    lessons: Sequence[GraderExample], groups: Sequence[Tensor], folds: Rows, settings: FusionSettings
) -> NDArray:
    """Each recording's scores, from a fusion that never met its speaker."""
    fused = np.zeros((len(lessons), len(MARKED)), np.float32)
    for fold in np.unique(folds):
        rows = np.flatnonzero(folds != fold).tolist()
        fusion = fit_fusion([lessons[row] for row in rows], [group[rows] for group in groups], settings)
        fused[folds == fold] = fusion(*(group[folds == fold] for group in groups)).numpy()
    stretches = [after_slips(values, lesson.table) for values, lesson in zip(levelled(fused), lessons, strict=True)]
    owners, takes = recordings_of(lessons)
    scores = by_recording(np.array(stretches), lessons, owners)
    scores[:, MARKED.index("total")] *= [take.completeness for take in takes]
    return scores


def _pronunciation(lessons: Sequence[GraderExample], folds: Rows, out: Path) -> list[Answer]:
    """The networks of the folds are also the committee that is shipped."""
    networks, answers = [], dict[int, Answer]()
    for fold in range(FOLDS):
        log.info("pronunciation network %d of %d", fold + 1, FOLDS)
        networks.append(train_pronunciation(list(compress(lessons, folds != fold)), fold))
        rows = np.flatnonzero(folds == fold).tolist()
        answers.update(zip(rows, pronounce(networks[-1], [lessons[row].table for row in rows]), strict=True))
    export_pronunciation(networks, lessons[0].table, out)
    marked = [row for row, lesson in enumerate(lessons) if _is_as_marked(lesson)]
    for name in ("phones", "words"):
        theirs, ours = (np.concatenate([getattr(own[row], name) for row in marked]) for own in (lessons, answers))
        log.info("%s of unseen speakers: PCC %.3f", name, pearson(theirs, ours))
    return [answers[row] for row in range(len(lessons))]


def _rhythm(lessons: Sequence[GraderExample], marks: NDArray, folds: Rows, out: Path) -> NDArray:
    """One network is shipped, since its embedding is part of the result. It learns from every fold."""
    inputs = [rhythm_inputs(lesson.table.spoken) for lesson in lessons]
    weights = np.array([NATIVE_RHYTHM_WEIGHT if lesson.native else 1.0 for lesson in lessons])
    # LibriSpeech has no punctuation, so its readers' rests would teach that hesitations are a native's habit.
    spoken = np.array([e.condition != "mistaken" and not (e.native and hesitancy(e.table) > 0) for e in lessons])
    answers = np.zeros_like(marks)
    for fold in range(FOLDS + 1):
        log.info("rhythm network %d of %d", fold + 1, FOLDS + 1)
        rows, asked = np.flatnonzero(spoken & (folds != fold)), np.flatnonzero(folds == fold)
        network = train_deep(rhythm_network(len(MARKED)), [inputs[row] for row in rows], marks[rows], weights[rows])
        if len(asked):
            answers[asked] = answers_of(network, [inputs[row] for row in asked])
    export_rhythm(network, out)
    return answers


def _scales(lessons: Sequence[GraderExample], scores: NDArray) -> dict[str, Scale]:
    owners, takes = recordings_of(lessons)
    times = [sum(segment.duration for segment in lesson.table.spoken if segment.phone) for lesson in lessons]
    rows = [row for row, take in enumerate(takes) if _is_as_marked(take)]
    lengths, speakers = np.bincount(owners, times)[rows], [takes[row].speaker for row in rows]
    scales = {}
    for name, ours, theirs in zip(
        MARKED, scores[rows].T, np.array([takes[row].sentence for row in rows]).T, strict=True
    ):
        log.info("%s of unseen speakers: PCC %.3f", name, pearson(theirs, ours))
        scales[name] = calibrated(Scale(0.0, TOP), ours - theirs, speakers, lengths)
    return scales


def _stress_threshold(lessons: Sequence[GraderExample], answers: Sequence[Answer]) -> float:
    probabilities = [
        rightly_stressed(lesson.table, rows, answer.prominence)
        for lesson, answer in zip(lessons, answers, strict=True)
        if lesson.native and lesson.condition != "mistaken"
        for rows in syllables_of(lesson.table).values()
    ]
    return round(float(np.quantile(probabilities, NATIVES_MISSTRESSED)), 4)


def _is_as_marked(lesson: GraderExample) -> bool:
    return not lesson.native and lesson.condition == "clean"
