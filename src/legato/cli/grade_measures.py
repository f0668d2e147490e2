"""`legato evaluate grades`, `first-language` and `tables`."""

from pathlib import Path
from typing import Annotated

import typer

from legato.cli.extras import needing
from legato.cli.figures import (
    THREADS,
    CorpusOptions,
    EveryOption,
    FiguresFormat,
    FormatOption,
    progress,
    show,
)
from legato.cli.options import CorpusArgument, ModelsOption, TextFileOption, TextOption
from legato.cli.own_detectors import FOLDS, FoldsOption
from legato.cli.own_graders import (
    L1_COLUMN,
    L1Option,
    LanguagesOption,
    LevelsOption,
    TextGridsOption,
    WorkOption,
    entries_of,
    level_names,
)


def grades(
    corpus: CorpusOptions,
    mark: Annotated[
        str | None, typer.Option(metavar="COLUMN", help="Your marks, to compare with the total and with each --model.")
    ] = None,
    models: ModelsOption = None,
    ratings: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Marks for words, phones and stress, as speechocean762 has.")
    ] = None,
    by: Annotated[str | None, typer.Option(metavar="COLUMN", help="Give the medians for each value of this.")] = None,
    every: EveryOption = 1,
    form: FormatOption = FiguresFormat.TERMINAL,
) -> None:
    """Compare scores with the manifest's columns accuracy, fluency, prosody and total, and give their medians."""
    from legato.assessor import Assessor
    from legato.corpus.ratings import read_ratings
    from legato.evaluation.grade_figures import assess_all, columns_for, measure_grades
    from legato.evaluation.grade_marks import column_named
    from legato.evaluation.grade_tables import grade_lines

    entries = corpus.read()[::every]
    assessor = Assessor(models or (), threads=THREADS)
    columns, group = columns_for(entries, mark, assessor), by and column_named(entries, by)
    experts = read_ratings(ratings) if ratings else None
    figures = measure_grades(assess_all(entries, assessor, progress), columns, group, experts)
    show(figures, grade_lines(figures), form)


def first_language(
    corpus: CorpusOptions,
    l1_model: Annotated[Path, typer.Option(metavar="DIR", help="The model to measure.")],
    l1: L1Option = L1_COLUMN,
    every: EveryOption = 1,
    form: FormatOption = FiguresFormat.TERMINAL,
) -> None:
    """Count a first-language model's guesses, and compare them with the manifest's where it has them."""
    from legato.assessor import Assessor
    from legato.evaluation.grade_figures import assess_all, measure_languages
    from legato.evaluation.grade_marks import column_named
    from legato.evaluation.grade_tables import language_lines

    entries = corpus.read()[::every]
    column = l1 if l1 == L1_COLUMN else column_named(entries, l1)
    figures = measure_languages(assess_all(entries, Assessor((), l1_model, threads=THREADS), progress), column)
    show(figures, language_lines(figures), form)


def tables(
    corpus: CorpusArgument,
    mark: Annotated[
        str | None, typer.Option(metavar="COLUMN", help="Marks, for Tables 1, 3 and 4. By default total or level.")
    ] = None,
    l1: Annotated[
        str | None, typer.Option("--l1", metavar="COLUMN", help="First languages, for Tables 2 and 3. By default l1.")
    ] = None,
    paper: Annotated[bool, typer.Option("--paper", help="Follow the paper's set-up, one sequence a speaker.")] = False,
    levels: LevelsOption = None,
    languages: LanguagesOption = None,
    textgrids: TextGridsOption = False,
    splits: Annotated[
        tuple[str, str] | None,
        typer.Option(metavar="TRAIN TEST", help="By default train and test, or without those, cross-validation."),
    ] = None,
    text: TextOption = None,
    text_file: TextFileOption = None,
    folds: FoldsOption = FOLDS,
    work: WorkOption = None,
    form: FormatOption = FiguresFormat.TERMINAL,
) -> None:
    """Train and test the systems of Kyriakopoulos et al. on a corpus, and print their Tables 1 to 4."""
    named = level_names(levels)
    with needing("train"):
        from legato.training.graders.paper import Columns, paper_tables
        from legato.training.graders.reports import paper_lines
    from legato.evaluation.grade_corpus import FeatureCache
    from legato.training.graders.experiments import Setup

    feature_cache = FeatureCache(work, textgrids)
    entries = entries_of(CorpusOptions(corpus, None, text, text_file), feature_cache)
    columns = Columns(mark, named, l1, languages or ())
    found = paper_tables(entries, columns, feature_cache, Setup(paper, folds, splits, progress))
    show(found, paper_lines(found), form)
