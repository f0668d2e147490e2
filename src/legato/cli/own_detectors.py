"""`legato train detector`, `legato train prefill` and `legato evaluate detectors`: from raters' labels to a model."""

from collections.abc import Iterator, Sequence
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from legato.cli.extras import needing
from legato.cli.figures import (
    THREADS,
    CorpusOptions,
    FiguresFormat,
    FormatOption,
    OneTaskOption,
    RaterOptions,
    TaskName,
    progress,
    show,
)
from legato.cli.messages import say
from legato.cli.options import ModelsOption

if TYPE_CHECKING:
    from legato.corpus.entry import Entry
    from legato.training.detectors.prefill import Prefilled

FOLDS = REPEATS = 5


class Kind(StrEnum):
    NETWORK = "network"
    CNN = "cnn"
    ATTENTION = "attention"
    TRANSFORMER = "transformer"
    ADAPTED = "adapted"


KindsOption = Annotated[
    list[Kind] | None,
    typer.Option("--kind", case_sensitive=False, help="Try only this kind of detector. May be repeated."),
]
FoldsOption = Annotated[int, typer.Option(min=2, metavar="N", help="How many groups the speakers are split into.")]
SeedOption = Annotated[int, typer.Option(min=0, metavar="N", help="For the folds and the networks' first weights.")]


def detector(
    corpus: CorpusOptions,
    raters: RaterOptions,
    task: Annotated[TaskName, typer.Option(case_sensitive=False, help="What the labels are of.")],
    out: Annotated[Path, typer.Option(metavar="DIR", help="The folder for the model.")],
    kinds: KindsOption = None,
    folds: FoldsOption = FOLDS,
    seed: SeedOption = 0,
    form: FormatOption = FiguresFormat.TERMINAL,
) -> None:
    """Train a detector on your raters' Praat tiers of 1 and 0. The kind that cross-validates best is kept."""
    with needing("train"):
        from legato.training.detectors.comparison import TrainingRun, training_lines
        from legato.training.detectors.crossvalidation import CrossValidation
        from legato.training.detectors.model_folder import detector_destination
        from legato.training.detectors.own_detector import train_detector
        from legato.training.detectors.rated import read_rated
    from legato.assessor import Assessor

    detector_destination(out, task.value)
    source = raters.source(task)
    entries = corpus.read(source.folders)
    warn_of_unnamed_speakers(entries)
    assessor = Assessor(threads=THREADS)
    (rated,), left_out = read_rated(entries, [task.value], source, assessor, progress)
    plan = CrossValidation([kind.value for kind in dict.fromkeys(kinds or Kind)], folds, seed=seed)
    trained = train_detector(rated, plan, assessor.models.acoustic.folder, out, progress)
    run = TrainingRun(task.value, str(out), rated.census, trained, left_out)
    show(run, training_lines(run), form)


def detectors(
    corpus: CorpusOptions,
    raters: RaterOptions,
    task: OneTaskOption = None,
    kinds: KindsOption = None,
    folds: FoldsOption = FOLDS,
    repeats: Annotated[int, typer.Option(min=1, metavar="N", help="How often to cross-validate.")] = REPEATS,
    seed: SeedOption = 0,
    form: FormatOption = FiguresFormat.TERMINAL,
) -> None:
    """Cross-validate each kind of detector by speaker on the corpus's tiers of 1 and 0, as Chen et al. do."""
    source = raters.source(task)
    with needing("train"):
        from legato.training.detectors.comparison import compare_detectors, comparison_lines
        from legato.training.detectors.crossvalidation import CrossValidation
        from legato.training.detectors.rated import read_rated
    from legato.assessor import Assessor
    from legato.corpus.raters.tiers import TASKS

    entries = corpus.read(source.folders)
    warn_of_unnamed_speakers(entries)
    rated, left_out = read_rated(entries, [task.value] if task else TASKS, source, Assessor(threads=THREADS), progress)
    plan = CrossValidation([kind.value for kind in dict.fromkeys(kinds or Kind)], folds, repeats, seed)
    comparison = compare_detectors(rated, left_out, plan, progress)
    show(comparison, comparison_lines(comparison), form)


def prefill(
    corpus: CorpusOptions,
    out: Annotated[Path, typer.Option(metavar="DIR", help="The folder for the TextGrids and the worklist.")],
    models: ModelsOption = None,
    form: FormatOption = FiguresFormat.TERMINAL,
) -> None:
    """Write TextGrids with a model's labels for raters to correct, and a worklist, the least certain items first."""
    from legato.assessor import Assessor
    from legato.training.detectors.prefill import prefill as write_textgrids

    entries = corpus.read()
    result = write_textgrids(entries, Assessor(models or (), threads=THREADS), out, progress)
    show(result, _prefill_lines(result), form)


def _prefill_lines(result: "Prefilled") -> Iterator[str]:
    from legato.evaluation.tables import recording_lines

    yield f"TextGrids to correct: {result.textgrids}"
    yield f"Model-labelled items in them: {result.items}, of which {result.unsure} are marked ?"
    if result.worklist:
        yield f"Worklist, the least certain first: {result.worklist}"
    if result.kept:
        yield f"TextGrids that were already there, and are kept as they are: {len(result.kept)}"
    yield from recording_lines("Left out", result.left_out)


def warn_of_unnamed_speakers(entries: Sequence["Entry"]) -> None:
    if unnamed := sum(not entry.speaker for entry in entries):
        say(
            f"{unnamed} recordings name no speaker, so each counts as a speaker of its own. If some share one, the "
            "figures will be too high: add a 'speaker' column, or give each speaker a subfolder."
        )
