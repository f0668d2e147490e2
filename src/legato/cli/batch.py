"""`legato batch`: a corpus."""

import os
import sys
from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from legato.cli.extras import needing
from legato.cli.messages import UNREADABLE_INPUT, complain, say
from legato.cli.options import (
    DeviceName,
    DeviceOption,
    L1ModelOption,
    ModelsOption,
    PauseRule,
    PausesOption,
    RecogniserOption,
    TextFileOption,
    TextOption,
    given_prompt,
)
from legato.errors import InputError

if TYPE_CHECKING:
    from legato.batch.pool import Pool
    from legato.batch.worker import JobOutcome

THREAD_VARIABLES = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS")
"""NumPy reads these when it is imported, and would otherwise use every core in every job."""

PROGRESS_STEPS = 10
"""How many lines of progress a log gets, where there is no terminal for a bar."""


def batch(
    corpus: Annotated[
        Path,
        typer.Argument(
            metavar="CORPUS", readable=False, help="A manifest, a folder of recordings, or a Kaldi data folder."
        ),
    ],
    out: Annotated[Path, typer.Option(metavar="DIR", help="The folder for the results.")],
    text: TextOption = None,
    text_file: TextFileOption = None,
    html: Annotated[bool, typer.Option("--html", help="Add a page for each recording, and one for the class.")] = False,
    jobs: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="How many cores to use. By default, all.")
    ] = None,
    cluster: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Run on the workers of the Dask scheduler at this address.")
    ] = None,
    models: ModelsOption = None,
    l1_model: L1ModelOption = None,
    alignment: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Use the boundaries in this folder's TextGrids.")
    ] = None,
    pauses: PausesOption = PauseRule.EXCLUDE,
    recogniser: RecogniserOption = None,
    device: DeviceOption = DeviceName.CPU,
) -> None:
    """Assess many recordings, into a JSON file and a TextGrid for each, and tables by recording, speaker and word.

    Run it again to go on after an interruption: only what is missing or has changed is done.
    """
    if cluster is not None and not cluster.strip():
        raise typer.BadParameter("--cluster needs a scheduler's address, such as tcp://127.0.0.1:8786")
    prompt = given_prompt(text, text_file)
    os.environ.update(dict.fromkeys(THREAD_VARIABLES, "1"))
    if prompt is not None:
        _check_prompt(prompt, text_file or "--text")

    from legato.batch.result_files import CLASS_PAGE
    from legato.batch.run import SUMMARY, Batch
    from legato.batch.settings import BatchSettings
    from legato.corpus.layouts import stream_corpus
    from legato.reports.classroom import FAILED
    from legato.reports.output import BACKUPS

    settings = BatchSettings(
        tuple(folder.absolute() for folder in models or ()),
        l1_model and l1_model.absolute(),
        pauses.value,
        _name_or_folder(recogniser),
        device.value,
    )
    entries = stream_corpus(corpus, prompt)
    work = Batch(
        corpus, entries, out, settings, alignments=alignment, inputs=[text_file] if text_file else [], html=html
    )
    if work.unscripted:
        say(f"{work.unscripted} of the {work.size} recordings have no text, so their words will be recognised.")

    backups = set((out / BACKUPS).rglob("*"))
    statuses: Counter[str] = Counter()
    kept = 0
    with closing(work.run(_pool(jobs, cluster))) as outcomes:
        for outcome in _with_progress(outcomes, work.size):
            statuses[str(outcome.row["status"])] += 1
            kept += outcome.kept
            if outcome.row["status"] == FAILED:
                complain(f"{outcome.row['id']}: {outcome.row['error']}")
    if set((out / BACKUPS).rglob("*")) - backups:
        say(f"Earlier files that Legato had no record of were moved to {out / BACKUPS}")
    counts = ", ".join(f"{count} {status}" for status, count in statuses.most_common())
    earlier = f" ({kept} kept from an earlier run)" if kept else ""
    say(f"{counts}{earlier}. See {out / (CLASS_PAGE if work.html else SUMMARY)}")
    if statuses[FAILED]:
        raise typer.Exit(UNREADABLE_INPUT)


def _check_prompt(prompt: str, source: str | Path) -> None:
    """One that cannot be used would fail every recording."""
    from legato.text import read_prompt

    try:
        read_prompt(prompt)
    except InputError as error:
        raise InputError(f"{source}: {error}") from error


def _name_or_folder(recogniser: str | None) -> str | Path | None:
    folder = Path(recogniser or "").expanduser().absolute()
    return folder if recogniser and os.path.isfile(folder / "config.json") else recogniser


def _pool(jobs: int | None, cluster: str | None) -> "Pool":
    if cluster is None:
        from legato.batch.pool import LocalPool

        return LocalPool(jobs or _cores())
    with needing("cluster"):
        from legato.batch.cluster import ClusterPool

    pool = ClusterPool(cluster, jobs)
    if not pool.threads():
        say(f"{cluster} has no workers yet. Waiting for one.")
    return pool


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _with_progress(outcomes: Iterator["JobOutcome"], total: int) -> Iterator["JobOutcome"]:
    if sys.stderr.isatty():
        from rich.console import Console
        from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeRemainingColumn

        console = Console(stderr=True)
        with Progress("Assessing", BarColumn(), MofNCompleteColumn(), TimeRemainingColumn(), console=console) as bar:
            yield from bar.track(outcomes, total)
        return
    for done, outcome in enumerate(outcomes, start=1):
        yield outcome
        if done * PROGRESS_STEPS // total > (done - 1) * PROGRESS_STEPS // total:
            say(f"Assessing {done}/{total}")
