"""Tasks go to the workers in parcels, since handing over a short recording alone would cost a good part of its time."""

from collections.abc import Callable, Iterable, Iterator

from legato.batch.worker import Job

MOST_JOBS = 32
MOST_CHARACTERS = 2000
"""Of prompts: about three minutes of speech. Unscripted speech, whose length is not known, fills a parcel."""
MOST_SEGMENTS = 512
"""Segments of one recording stay together for longer, since each parcel decodes the whole of it."""
CHUNKS_PER_WORKER = 2
"""At least so many are left for each worker, so parcels shrink towards the end and the workers finish together."""


def chunk_jobs(tasks: Iterable[Job], count: int, workers: Callable[[], int]) -> Iterator[list[Job]]:
    """`count` is the most tasks that there may be."""
    chunk: list[Job] = []
    characters = 0
    for task in tasks:
        if chunk:
            same_recording = task.entry.segment is not None and task.audio == chunk[-1].audio
            most = MOST_SEGMENTS if same_recording else MOST_JOBS if characters < MOST_CHARACTERS else 0
            if len(chunk) >= min(most, count // (CHUNKS_PER_WORKER * workers())):
                yield chunk
                chunk, characters, count = [], 0, count - len(chunk)
        chunk.append(task)
        characters += len(task.entry.text) or MOST_CHARACTERS
    if chunk:
        yield chunk
