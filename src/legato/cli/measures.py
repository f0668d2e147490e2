"""`legato evaluate boundaries`, `verdicts` and `natives`, which work in a plain install."""

from pathlib import Path
from typing import Annotated

import typer

from legato.cli.figures import (
    THREADS,
    CorpusOptions,
    FiguresFormat,
    FormatOption,
    OneTaskOption,
    PerLanguageOption,
    RaterOptions,
    progress,
    show,
)
from legato.cli.options import ModelsOption


def boundaries(
    corpus: CorpusOptions,
    labels: Annotated[Path | None, typer.Option(metavar="DIR", help="The folder of the TextGrids.")] = None,
    form: FormatOption = FiguresFormat.TERMINAL,
) -> None:
    """How many recordings align, and how near our word and phone boundaries lie to the corpus's own."""
    from legato.assessor import Assessor
    from legato.evaluation.boundaries import measure_boundaries
    from legato.evaluation.tables import boundary_lines

    folders = [labels] if labels else []
    entries = corpus.read(folders)
    figures = measure_boundaries(entries, Assessor(threads=THREADS), folders, progress)
    show(figures, boundary_lines(figures), form)


def verdicts(
    corpus: CorpusOptions,
    raters: RaterOptions,
    models: ModelsOption = None,
    task: OneTaskOption = None,
    form: FormatOption = FiguresFormat.TERMINAL,
) -> None:
    """Our verdicts on reduction and liaison, against the corpus's tiers of 1 and 0."""
    source = raters.source(task)
    from legato.assessor import Assessor
    from legato.corpus.raters.tiers import TASKS
    from legato.evaluation.tables import verdict_lines
    from legato.evaluation.verdicts import measure_verdicts

    entries = corpus.read(source.folders)
    assessor = Assessor(models or (), threads=THREADS)
    figures = measure_verdicts(entries, assessor, source, [task.value] if task else TASKS, progress)
    show(figures, verdict_lines(figures), form)


def natives(
    corpus: CorpusOptions,
    models: ModelsOption = None,
    per_language: PerLanguageOption = None,
    form: FormatOption = FiguresFormat.TERMINAL,
) -> None:
    """How often native speakers would be corrected, beside the others. The manifest needs an l1 column."""
    from legato.assessor import Assessor
    from legato.evaluation.natives import check_languages, first_speakers, measure_natives
    from legato.evaluation.tables import native_lines

    entries = corpus.read()
    check_languages(entries, corpus.path)
    if per_language:
        entries = first_speakers(entries, per_language) or entries
    figures = measure_natives(entries, Assessor(models or (), threads=THREADS), progress)
    show(figures, native_lines(figures), form)
