"""`legato evaluate slips`, `robustness` and `stability`: speech as it really comes."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated

import typer

from legato.cli.extras import needing
from legato.cli.figures import THREADS, CorpusOptions, EveryOption, FiguresFormat, FormatOption, progress, show

if TYPE_CHECKING:
    from legato.corpus.entry import Entry
    from legato.evaluation.degradation import Conditions

LimitOption = Annotated[int | None, typer.Option(min=1, metavar="N", help="Only N recordings, evenly spaced.")]


def slips(corpus: CorpusOptions, limit: LimitOption = None, form: FormatOption = FiguresFormat.TERMINAL) -> None:
    """Whether skipped and added words and wrong texts are found, in edited copies of faithful readings."""
    from legato.assessor import Assessor
    from legato.evaluation.slips import measure_slips
    from legato.evaluation.tables import INTERVALS, percent, recording_lines, table

    figures = measure_slips(_spaced(corpus.read(), limit), Assessor(threads=THREADS), progress)
    rows = ([name, str(rate.cases), percent(rate.share)] for name, rate in figures.rates.items())
    lines = [*table(["", "cases", "share"], *rows), INTERVALS, *recording_lines("Left out", figures.left_out)]
    show(figures, lines, form)


def robustness(corpus: CorpusOptions, limit: LimitOption = None, form: FormatOption = FiguresFormat.TERMINAL) -> None:
    """How verdicts and scores move under mild and severe noise, reverberation and clipping, and a telephone's band."""
    with needing("train"):
        from legato.evaluation.degradation import POOR_SOUND

    _compare(_spaced(corpus.read(), limit), POOR_SOUND, form)


def stability(corpus: CorpusOptions, every: EveryOption = 1, form: FormatOption = FiguresFormat.TERMINAL) -> None:
    """The same, under changes of tempo and speed, and mildly poor sound."""
    with needing("train"):
        from legato.evaluation.degradation import MILD_CHANGES

    _compare(corpus.read()[::every], MILD_CHANGES, form)


def _compare(entries: Sequence["Entry"], conditions: "Conditions", form: FiguresFormat) -> None:
    from legato.assessor import Assessor
    from legato.evaluation.robustness import measure_robustness, robustness_lines

    figures = measure_robustness(entries, Assessor(threads=THREADS), conditions, progress)
    show(figures, robustness_lines(figures), form)


def _spaced(entries: Sequence["Entry"], limit: int | None) -> list["Entry"]:
    count = min(limit or len(entries), len(entries))
    return [entries[step * len(entries) // count] for step in range(count)]
