"""Labels that are still a model's. A detector that is measured against its own labels scores 100%."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from legato.connected.sites import Task
from legato.corpus.raters.tiers import Sheet
from legato.reports.praat import MODEL_LABELS


def find_uncorrected(task: Task, sheets: Iterable[Sheet]) -> Iterator[str]:
    """A message for each rater who has changed no label in any file."""
    by_rater = defaultdict[str, list[Sheet]](list)
    for sheet in sheets:
        if sheet.marks:
            by_rater[sheet.rater].append(sheet)
    for rater, own in by_rater.items():
        if all(sheet.as_prefilled for sheet in own):
            whose = f" of {rater!r}" if len(by_rater) > 1 else ""
            yield (
                f"every {task} label{whose} is still as Legato wrote it, so a model is measured against itself. "
                "Have raters correct the TextGrids, or name their own tiers with --task and --tier. "
                f"If they checked every label and changed none, delete the tier {MODEL_LABELS!r}"
            )
