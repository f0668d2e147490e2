"""Our verdicts against a corpus's tiers of 1 and 0."""

from collections import Counter, defaultdict
from collections.abc import Container, Sequence
from dataclasses import dataclass
from itertools import accumulate

import numpy as np

from legato.assessment import Assessment, Liaison, Reduction, Span
from legato.assessor import Assessor
from legato.connected.sites import Task
from legato.corpus.audio import recording_of
from legato.corpus.entry import Entry, speaker_of
from legato.corpus.processing import LeftOut, Progress, no_progress, process_entries
from legato.corpus.raters.items import Item, gather_items
from legato.corpus.raters.ratings import LabelSource, Ratings
from legato.corpus.raters.tiers import TASKS, Sheet
from legato.evaluation.agreement import Agreement, measure_agreement
from legato.evaluation.bootstrap import BootstrapEstimate, estimate_mean, estimate_of
from legato.evaluation.boundaries import said_words
from legato.evaluation.metrics import EVEN_ODDS, accuracy, auc, auc_within, brier, entity_baseline, weighted_f1
from legato.text.prompt import parse_prompt

Judgement = Reduction | Liaison | Span


@dataclass(frozen=True)
class Quality:
    """Of the items that have both a label and a probability."""

    items: int
    yes: int
    accuracy: BootstrapEstimate
    weighted_f1: BootstrapEstimate
    auc: BootstrapEstimate
    auc_within: BootstrapEstimate
    brier: BootstrapEstimate
    sure: BootstrapEstimate
    """The share whose verdict was not `unsure`."""
    sure_accuracy: BootstrapEstimate
    baseline_accuracy: BootstrapEstimate
    baseline_auc: BootstrapEstimate
    baseline_f1: BootstrapEstimate
    """From the word, or the pair of phones, alone: its share of yeses among the other speakers."""


@dataclass(frozen=True)
class TaskFigures:
    labels: Agreement
    overall: Quality
    by_kind: dict[str, Quality]
    no_verdict: dict[str, dict[str, int]]
    """Labelled items that got no probability, by reason and then by word."""
    accuracy_of_all: BootstrapEstimate
    """With each of those counted as wrong."""


@dataclass(frozen=True)
class VerdictFigures:
    recordings: int
    speakers: int
    models: dict[str, str]
    tasks: dict[str, TaskFigures]
    left_out: list[LeftOut]
    warnings: list[str]


@dataclass(frozen=True)
class JudgedItem:
    item: Item
    speaker: str
    judgement: Judgement | str
    """Or the reason why there is none."""


def measure_verdicts(
    entries: Sequence[Entry],
    assessor: Assessor,
    source: LabelSource,
    tasks: Sequence[Task] = TASKS,
    progress: Progress = no_progress,
) -> VerdictFigures:
    ratings = Ratings(entries, tasks, source)

    def judge(entry: Entry) -> dict[Task, list[JudgedItem]]:
        sheets = ratings.of(entry)
        assessment = assessor.assess(recording_of(entry), entry.text)
        return {task: outcomes_of(assessment, sheets[task], task, speaker_of(entry)) for task in tasks}

    result = process_entries(progress(entries, "Assessing"), judge)
    outcomes = {task: [outcome for _, judged in result.done for outcome in judged[task]] for task in tasks}
    return VerdictFigures(
        len(entries),
        len({speaker_of(entry) for entry, _ in result.done}),
        assessor.models.fingerprints,
        {task: score_outcomes(found) for task, found in outcomes.items() if found},
        result.left_out,
        ratings.uncorrected,
    )


def outcomes_of(assessment: Assessment, sheets: Sequence[Sheet], task: Task, speaker: str) -> list[JudgedItem]:
    said = said_words(assessment)
    in_prompt = list(accumulate((word.status != "added" for word in assessment.words), initial=0))
    spans = {(in_prompt[span.first], in_prompt[span.last]): span for span in assessment.spans}

    def judgement(item: Item) -> Judgement | str:
        if assessment.status != "ok":
            return f"in a recording that is {assessment.status}"
        if item.across in spans:
            return spans[item.across]
        found = getattr(said[item.word], task) if item.word in said else None
        return found or why_no_verdict(item, task, said)

    times = {index: (word.start or 0, word.end or 0) for index, word in said.items()}
    items = gather_items(sheets, task, parse_prompt(assessment.text), times)
    return [JudgedItem(item, speaker, judgement(item)) for item in items]


def why_no_verdict(item: Item, task: Task, said: Container[int]) -> str:
    if item.word is None:
        return "not on one word" if task == "reduction" else "not on a pair"
    if item.word not in said or (task == "liaison" and item.word + 1 not in said):
        return "on a word that was not heard"
    return "on a word that is not judged" if task == "reduction" else "on a pair that is not judged"


def _kind(judgement: Judgement) -> str:
    return judgement.kind if isinstance(judgement, Liaison) else "across words" if isinstance(judgement, Span) else ""


def score_outcomes(outcomes: Sequence[JudgedItem]) -> TaskFigures:
    labelled = [outcome for outcome in outcomes if outcome.item.label is not None]
    missing: dict[str, Counter[str]] = defaultdict(Counter)
    judged, right = [], []
    for outcome in labelled:
        if isinstance(outcome.judgement, str):
            missing[outcome.judgement][outcome.item.text] += 1
            right.append(False)
        else:
            judged.append((outcome.item, outcome.speaker, outcome.judgement))
            right.append((outcome.judgement.probability >= EVEN_ODDS) == outcome.item.label)
    labels = np.array([item.label for item, _, _ in judged], bool)
    entities = np.unique([item.entity for item, _, _ in judged], return_inverse=True)[1]
    speakers = np.array([speaker for _, speaker, _ in judged])
    probabilities = np.array([judgement.probability for _, _, judgement in judged])
    verdicts = np.array([judgement.verdict for _, _, judgement in judged], str)
    kinds = np.array([_kind(judgement) for _, _, judgement in judged], str)
    baseline = entity_baseline(labels, entities, speakers)
    sure, agrees = verdicts != "unsure", np.isin(verdicts, ("reduced", "linked")) == labels

    def quality(rows: np.ndarray) -> Quality:
        ours, words_only = ((speakers[rows], labels[rows], scores[rows]) for scores in (probabilities, baseline))
        return Quality(
            items=int(rows.sum()),
            yes=int(labels[rows].sum()),
            accuracy=estimate_of(accuracy, *ours),
            weighted_f1=estimate_of(weighted_f1, *ours),
            auc=estimate_of(auc, *ours),
            auc_within=estimate_of(auc_within, *ours, entities[rows]),
            brier=estimate_of(brier, *ours),
            sure=estimate_mean(sure[rows], speakers[rows]),
            sure_accuracy=estimate_mean(agrees[rows & sure], speakers[rows & sure]),
            baseline_accuracy=estimate_of(accuracy, *words_only),
            baseline_auc=estimate_of(auc, *words_only),
            baseline_f1=estimate_of(weighted_f1, *words_only),
        )

    return TaskFigures(
        measure_agreement([outcome.item for outcome in outcomes]),
        quality(np.ones(len(judged), bool)),
        {kind: quality(kinds == kind) for kind, _ in Counter(kinds.tolist()).most_common() if kind},
        {reason: dict(words.most_common()) for reason, words in missing.items()},
        estimate_mean(right, [outcome.speaker for outcome in labelled]),
    )
