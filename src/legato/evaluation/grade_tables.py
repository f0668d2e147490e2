"""The figures of grades and first languages as lines of plain text."""

from collections.abc import Mapping

from legato.evaluation.grade_figures import GradeFigures, LanguageFigures
from legato.evaluation.grade_metrics import ClassificationAccuracy, GradeAccuracy
from legato.evaluation.tables import INTERVALS, Lines, figure, percent, recording_lines, table


def grade_lines(figures: GradeFigures) -> Lines:
    yield f"Recordings with scores: {figures.recordings - len(figures.left_out)} of {figures.recordings}"
    names = next(iter(figures.groups.values())).medians
    yield from table(
        ["Medians", "recordings", *names, "misplaced stress"],
        *(
            [name, str(own.recordings), *(figure(m, 1) for m in own.medians.values()), percent(own.misplaced_stress)]
            for name, own in figures.groups.items()
        ),
    )
    if figures.marks:
        yield from grade_accuracy_lines("Against the marks", figures.marks)
    for name, share in figures.covered.items():
        yield f"Speakers whose mean {name} mark lay in their interval: {percent(share)}"
    if stress := figures.stress:
        yield f"Stress was called misplaced in {stress.misplaced} of {stress.words} words"
        for verdict, share in stress.doubted.items():
            yield f"  of those called {verdict}, two experts in five or more faulted {percent(share)}"
    yield INTERVALS
    yield from recording_lines("Left out", figures.left_out)


def language_lines(figures: LanguageFigures) -> Lines:
    yield from table(["Guessed", "recordings"], *([name, str(count)] for name, count in figures.guessed.items()))
    if figures.known:
        yield from classification_lines("Of the model's languages", {"all": figures.known})
        yield from confusion_lines("Confusions", figures.known)
        yield INTERVALS
    yield from recording_lines("Left out", figures.left_out)


def grade_accuracy_lines(title: str, rows: Mapping[str, GradeAccuracy]) -> Lines:
    yield from table(
        [title, "items", "PCC", "MSE", "PCC by speaker"],
        *([name, str(c.items), figure(c.pcc), figure(c.mse), figure(c.speaker_pcc)] for name, c in rows.items()),
    )


def classification_lines(title: str, rows: Mapping[str, ClassificationAccuracy]) -> Lines:
    yield from table(
        [title, "accuracy", "balanced accuracy"],
        *([name, percent(own.accuracy), percent(own.balanced_accuracy)] for name, own in rows.items()),
    )


def confusion_lines(title: str, found: ClassificationAccuracy) -> Lines:
    yield from table(
        [f"{title} (true by guessed)", *next(iter(found.confusions.values()))],
        *([language, *map(str, counts.values())] for language, counts in found.confusions.items()),
    )
