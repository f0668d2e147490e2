"""`legato evaluate slips` and `robustness`: speech as it really comes."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated

import typer

from legato.cli.extras import needing
from legato.cli.figures import CorpusArgument, FiguresFormat, FormatOption, SplitOption, progress, show

if TYPE_CHECKING:
    from legato.corpus.entry import Entry

LimitOption = Annotated[int | None, typer.Option(min=1, metavar="N", help="Only N recordings, evenly spaced.")]

evaluate = typer.Typer()


@evaluate.command()
def slips(
    corpus: CorpusArgument,
    split: SplitOption = None,
    limit: LimitOption = None,
    form: FormatOption = FiguresFormat.TERMINAL,
) -> None:
    """Whether skipped and added words and wrong texts are found, in edited copies of faithful readings."""
    from legato.assessor import Assessor
    from legato.corpus.layouts import read_corpus
    from legato.evaluation.slips import measure_slips
    from legato.evaluation.tables import INTERVALS, percent, recording_lines, table

    figures = measure_slips(_spaced(read_corpus(corpus, None, split), limit), Assessor(threads=1), progress)
    rows = ([name, str(rate.cases), percent(rate.share)] for name, rate in figures.rates.items())
    show(
        figures,
        [*table(["", "cases", "share"], *rows), INTERVALS, *recording_lines("Left out", figures.left_out)],
        form,
    )


@evaluate.command()
def robustness(
    corpus: CorpusArgument,
    split: SplitOption = None,
    limit: LimitOption = None,
    form: FormatOption = FiguresFormat.TERMINAL,
) -> None:
    """How verdicts and grades move with noise, reverberation, clipping and a telephone's band."""
    from legato.assessor import Assessor
    from legato.corpus.layouts import read_corpus
    from legato.evaluation.robustness import measure_robustness
    from legato.evaluation.tables import recording_lines, table

    with needing("train"):
        from legato.evaluation.degradation import CONDITIONS

    entries = _spaced(read_corpus(corpus, None, split), limit)
    figures = measure_robustness(entries, Assessor(threads=1), CONDITIONS, progress)
    header = [f"{figures.recordings} recordings", "assessed", "sure", "reversed", "total: change", "its size"]
    rows = (
        [
            name,
            f"{m.assessed:.1%}",
            f"{m.sure:.1%}",
            f"{m.reversed:.1%}",
            f"{m.total_change:+.2f}",
            f"{m.total_distance:.2f}",
        ]
        for name, m in figures.conditions.items()
    )
    show(figures, [*table(header, *rows), *recording_lines("Left out", figures.left_out)], form)


def _spaced(entries: Sequence["Entry"], limit: int | None) -> list["Entry"]:
    count = min(limit or len(entries), len(entries))
    return [entries[step * len(entries) // count] for step in range(count)]
