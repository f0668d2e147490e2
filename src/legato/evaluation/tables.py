"""Figures as lines and tables of plain text. An interval follows its figure, in brackets."""

from collections.abc import Iterator, Mapping, Sequence

from legato.corpus.processing import LeftOut
from legato.evaluation.agreement import Agreement
from legato.evaluation.bootstrap import BootstrapEstimate
from legato.evaluation.boundaries import TOLERANCES, BoundaryFigures
from legato.evaluation.natives import NativeFigures
from legato.evaluation.verdicts import Quality, TaskFigures, VerdictFigures

Lines = Iterator[str]

NAMED = 5
WORDS_NAMED = 12
"""How many recordings, and words, a terminal lists. The JSON has them all."""
INTERVALS = "In brackets: 95% intervals, from resampling speakers."


def boundary_lines(figures: BoundaryFigures) -> Lines:
    yield f"Recordings aligned: {_part(figures.aligned, figures.recordings)}, from {figures.speakers} speakers"
    yield f"Recordings with every word placed: {_part(figures.every_word_placed, figures.recordings)}"
    yield f"Words placed: {_part(figures.words_placed, figures.prompt_words)}"
    yield f"Recordings with a word tier to compare with: {figures.compared}"
    if figures.words_without_reference:
        yield f"Words of their prompts that the tiers lack: {figures.words_without_reference}"
    if columns := {name: found for name in ("words", "phones") if (found := getattr(figures, name))}:
        yield from table(
            ["Boundaries", *columns],
            ["matched", *(f"{found.matched} of {found.units}" for found in columns.values())],
            *([f"within {ms} ms", *(percent(found.within_ms[ms]) for found in columns.values())] for ms in TOLERANCES),
            ["mean error, ms", *(figure(found.mean_error_ms, 1) for found in columns.values())],
        )
        yield "A word that was not placed counts as a miss. Phones count only where they matched."
        yield from (f"Bias of {name}: {figure(bias, 1)}" for name, bias in figures.rhythm_bias.items())
        yield INTERVALS
    yield from recording_lines("Not wholly placed", figures.incomplete)
    yield from recording_lines("Not wholly compared", figures.not_compared)
    yield from recording_lines("Left out", figures.left_out)


def verdict_lines(figures: VerdictFigures) -> Lines:
    yield f"{figures.recordings - len(figures.left_out)} recordings, from {figures.speakers} speakers"
    yield models_line(figures.models)
    yield from (f"Warning: {warning}" for warning in figures.warnings)
    for task, found in figures.tasks.items():
        yield ""
        yield from _task_lines(task, found)
    yield ""
    yield INTERVALS
    yield from recording_lines("Left out", figures.left_out)


def native_lines(figures: NativeFigures) -> Lines:
    for name, group in figures.groups.items():
        yield f"{name}: {group.recordings} recordings, from {group.speakers} speakers"
    yield models_line(figures.models)
    for task, ratio in figures.ratio.items():
        columns = [group.tasks[task] for group in figures.groups.values()]
        yield from table(
            [task.capitalize(), *figures.groups],
            ["judged", *(str(column.judged) for column in columns)],
            ["  unsure", *(percent(column.unsure_of_all) for column in columns)],
            ["  expected", *(percent(column.expected) for column in columns)],
            ["    full or separate", *(percent(column.corrected) for column in columns)],
            ["    unsure", *(percent(column.unsure) for column in columns)],
        )
        if ratio is not None:
            yield f"The others are judged full or separate {ratio:.2f} times as often."
    yield "Each share is of the row that it is indented under."
    languages = ([name, str(one.speakers), percent(one.corrected)] for name, one in figures.languages.items())
    yield from table(["First language", "speakers", "expected, but full or separate"], *languages)
    yield INTERVALS
    yield from recording_lines("Left out", figures.left_out)


def agreement_lines(task: str, labels: Agreement) -> Lines:
    raters = f"{len(labels.raters)} raters" if len(labels.raters) != 1 else "one tier"
    tied = f"; {labels.no_majority} more have no majority, and are left out" if labels.no_majority else ""
    yield f"{task.capitalize()}: {labels.yes} yes and {labels.no} no, from {raters}{tied}"
    for pair in labels.cohen:
        kappa = figure(BootstrapEstimate(pair.kappa), 2)
        yield f"  Cohen's kappa, {' and '.join(pair.raters)}: {kappa} on {pair.items} items"
    if labels.cohen:
        yield f"  Fleiss's kappa: {figure(BootstrapEstimate(labels.fleiss), 2)}"


def word_count_lines(title: str, by_reason: Mapping[str, Mapping[str, int]]) -> Lines:
    yield f"{title}: {sum(sum(words.values()) for words in by_reason.values())}"
    for reason, words in by_reason.items():
        named = ", ".join(f"{word} {count}" for word, count in list(words.items())[:WORDS_NAMED])
        more = f", and {len(words) - WORDS_NAMED} others" if len(words) > WORDS_NAMED else ""
        yield f"  {reason}, {sum(words.values())}: {named}{more}"


def recording_lines(title: str, recordings: Sequence[LeftOut]) -> Lines:
    if recordings:
        yield f"{title}: {len(recordings)}"
    yield from (f"  {recording.id}: {recording.reason}" for recording in recordings[:NAMED])
    if len(recordings) > NAMED:
        yield f"  and {len(recordings) - NAMED} more, which --format json lists"


def table(*rows: Sequence[str]) -> Lines:
    """The first row is the header. No figure is ever cut to fit a terminal."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    yield ""
    for row in rows:
        yield "   ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=True)).rstrip()
    yield ""


def figure(estimate: BootstrapEstimate, decimals: int = 3, scale: float = 1, unit: str = "") -> str:
    """
    >>> figure(BootstrapEstimate(0.7634, 0.74, 0.78)), figure(BootstrapEstimate(None))
    ('0.763 (0.740-0.780)', '-')
    """
    value, low, high = (f"{scale * (x or 0):.{decimals}f}" for x in (estimate.value, estimate.low, estimate.high))
    return "-" if estimate.value is None else value + unit + ("" if estimate.low is None else f" ({low}-{high})")


def percent(estimate: BootstrapEstimate) -> str:
    return figure(estimate, 1, 100, "%")


def _task_lines(task: str, figures: TaskFigures) -> Lines:
    found, entity = figures.overall, "word" if task == "reduction" else "phone pair"
    yield from agreement_lines(task, figures.labels)
    yield from table(
        [f"{found.items} items", "Legato", f"knowing only the {entity}"],
        ["accuracy", percent(found.accuracy), percent(found.baseline_accuracy)],
        ["weighted F1", figure(found.weighted_f1), figure(found.baseline_f1)],
        ["AUC", figure(found.auc), figure(found.baseline_auc)],
        [f"AUC within each {entity}", figure(found.auc_within), "0.500, by definition"],
        ["Brier score", figure(found.brier), ""],
        ["sure verdicts", percent(found.sure), ""],
        ["  of which right", percent(found.sure_accuracy), ""],
    )
    yield from word_count_lines("Labelled items with no probability", figures.no_verdict)
    if figures.no_verdict:
        yield f"Accuracy with those counted as wrong: {percent(figures.accuracy_of_all)}"
    if figures.by_kind:
        header = ["Kind", "yes", "no", "weighted F1", "AUC", "sure", "of which right"]
        yield from table(header, *(_kind_row(kind, quality) for kind, quality in figures.by_kind.items()))


def _kind_row(kind: str, found: Quality) -> list[str]:
    counts = [kind, str(found.yes), str(found.items - found.yes)]
    shares = [figure(share, 0, 100, "%") for share in (found.sure, found.sure_accuracy)]
    return [*counts, figure(found.weighted_f1, 2), figure(found.auc, 2), *shares]


def models_line(models: Mapping[str, str]) -> str:
    return f"Models: {', '.join(f'{name} {fingerprint}' for name, fingerprint in models.items())}"


def _part(count: int, total: int) -> str:
    return f"{count} of {total} ({count / max(total, 1):.1%})"
