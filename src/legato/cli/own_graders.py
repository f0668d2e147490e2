"""`legato train grader` and `legato train first-language`, and the options that `legato evaluate` shares with them."""

import math
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from legato.cli.extras import needing
from legato.cli.figures import (
    CorpusOptions,
    FiguresFormat,
    FormatOption,
    progress,
    show,
)
from legato.cli.own_detectors import FOLDS, FoldsOption, warn_of_unnamed_speakers

if TYPE_CHECKING:
    from legato.corpus.entry import Entry
    from legato.evaluation.grade_corpus import FeatureCache

L1_COLUMN = "l1"

OutOption = Annotated[Path, typer.Option(metavar="DIR", help="The folder for the model.")]
LevelsOption = Annotated[
    str | None, typer.Option(metavar="A,B,C", help="The names of the levels, from the lowest. CEFR needs none.")
]
TextGridsOption = Annotated[bool, typer.Option("--textgrids", help="Read phone tiers in place of audio: rhythm alone.")]
LanguagesOption = Annotated[
    list[str] | None, typer.Option("--language", metavar="NAME", help="Only this language. May be repeated.")
]
L1Option = Annotated[str, typer.Option("--l1", metavar="COLUMN", help="The manifest's column of first languages.")]
WorkOption = Annotated[Path | None, typer.Option(metavar="DIR", help="Cache the features here, for the next run.")]


def grader(
    corpus: CorpusOptions,
    mark: Annotated[str, typer.Option(metavar="COLUMN", help="The manifest's column of marks.")],
    out: OutOption,
    name: Annotated[str | None, typer.Option(help="What results call the grade. By default, the column.")] = None,
    levels: LevelsOption = None,
    scale: Annotated[
        tuple[float, float] | None, typer.Option(metavar="LOW HIGH", help="By default, the lowest and highest mark.")
    ] = None,
    textgrids: TextGridsOption = False,
    folds: FoldsOption = FOLDS,
    work: WorkOption = None,
    form: FormatOption = FiguresFormat.TERMINAL,
) -> None:
    """Train a grader on your own marks: numbers on any scale, CEFR levels, or levels that you name."""
    if scale and levels:
        raise typer.BadParameter("give --levels or --scale, not both")
    if scale and not -math.inf < scale[0] < scale[1] < math.inf:
        raise typer.BadParameter("--scale needs the lowest mark and then the highest")
    named = level_names(levels)
    with needing("train"):
        from legato.training.graders.labelled import extract_labelled
        from legato.training.graders.own_model import GRADER, GraderPlan, destination, train_grader
        from legato.training.graders.reports import training_lines
    from legato.evaluation.grade_corpus import FeatureCache
    from legato.evaluation.grade_marks import mark_column

    plan = GraderPlan(destination(out, GRADER), FeatureCache(work, textgrids), folds, progress)
    entries = entries_of(corpus, plan.feature_cache)
    column = mark_column(entries, mark, named, scale)
    labelled = extract_labelled(entries, column.of, plan.feature_cache, progress)
    training = train_grader(labelled, (name or "").strip() or column.name, column.scale, plan)
    show(training, training_lines(training), form)


def first_language(
    corpus: CorpusOptions,
    out: OutOption,
    l1: L1Option = L1_COLUMN,
    languages: LanguagesOption = None,
    textgrids: TextGridsOption = False,
    folds: FoldsOption = FOLDS,
    work: WorkOption = None,
    form: FormatOption = FiguresFormat.TERMINAL,
) -> None:
    """Train a model for --l1-model on your own first-language labels."""
    with needing("train"):
        from legato.training.graders.labelled import extract_languages
        from legato.training.graders.own_model import FIRST_LANGUAGE, GraderPlan, destination, train_first_language
        from legato.training.graders.reports import training_lines
    from legato.evaluation.grade_corpus import FeatureCache

    plan = GraderPlan(destination(out, FIRST_LANGUAGE), FeatureCache(work, textgrids), folds, progress)
    entries = entries_of(corpus, plan.feature_cache)
    training = train_first_language(extract_languages(entries, l1, languages or (), plan.feature_cache, progress), plan)
    show(training, training_lines(training), form)


def entries_of(corpus: CorpusOptions, feature_cache: "FeatureCache") -> Sequence["Entry"]:
    from legato.training.graders.labelled import entries_for

    entries = entries_for(feature_cache, corpus.path, corpus.prompt, corpus.split)
    warn_of_unnamed_speakers(entries)
    return entries


def level_names(levels: str | None) -> list[str]:
    names = [name.strip() for name in (levels or "").replace(";", ",").split(",") if name.strip()]
    if levels is not None and not 2 <= len(names) == len({name.lower() for name in names}):
        raise typer.BadParameter("--levels needs two different names or more, with commas between them")
    return names
