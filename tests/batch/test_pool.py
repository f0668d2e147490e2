import os
import signal
from contextlib import closing
from functools import partial
from importlib import import_module
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from legato.batch.chunks import MOST_JOBS, chunk_jobs
from legato.batch.pool import LocalPool, map_chunks
from legato.batch.worker import Job
from legato.corpus.entry import Entry


@pytest.fixture
def call_each(tmp_path, monkeypatch):
    """In a module that a worker can import, as it cannot a test's."""
    (tmp_path / "calling.py").write_text("def call_each(parcel): return [call() for call in parcel]")
    monkeypatch.syspath_prepend(tmp_path)
    return import_module("calling").call_each


def test_an_item_that_kills_its_process_costs_only_its_own_answer(call_each):
    items = [partial(str, number) for number in range(8)]
    items[4] = partial(signal.raise_signal, signal.SIGTERM)
    with closing(LocalPool(2)) as pool:
        answers = dict(map_chunks(call_each, [items[:3], items[3:6], items[6:]], pool))
    assert [answers[item] for item in items] == ["0", "1", "2", "3", None, "5", "6", "7"]


@pytest.mark.parametrize("jobs", [1, 2])
def test_no_more_parcels_are_in_flight_than_there_are_jobs(jobs, call_each):
    taken, processes = [], set()
    with closing(LocalPool(jobs)) as pool:
        waiting = (taken.append(number) or [os.getpid] for number in range(20))
        for answered, (_, process) in enumerate(map_chunks(call_each, waiting, pool)):
            assert len(taken) - answered <= jobs
            processes.add(process)
    assert len(processes) == jobs


def task(number, text="Go on.", audio=None, segment=None):
    return Job(number, Entry(str(number), Path(), text, segment=segment), Path(audio or str(number)), None)


@given(st.lists(st.sampled_from(["", "Go on.", "word " * 1000]), max_size=200), st.integers(1, 8))
def test_parcels_hold_every_task_once_and_leave_work_for_every_worker(texts, workers):
    tasks = [task(number, text) for number, text in enumerate(texts)]
    made = list(chunk_jobs(tasks, len(tasks), lambda: workers))
    assert [each for chunk in made for each in chunk] == tasks
    assert len(made) >= min(workers, len(tasks))
    assert all(0 < len(chunk) <= MOST_JOBS for chunk in made)


def test_the_segments_of_a_recording_share_a_parcel():
    tasks = [task(n, "word " * 40, f"talk{n // 100}", (n, n + 1)) for n in range(300)]
    assert [len(chunk) for chunk in chunk_jobs(tasks, 10_000, lambda: 2)] == [100, 100, 100]
