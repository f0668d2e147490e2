"""Chunks of work spread over processes, any of which may die."""

import multiprocessing
import os
import signal
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ProcessPoolExecutor, wait
from concurrent.futures.process import BrokenProcessPool
from contextlib import suppress
from multiprocessing.connection import Connection
from threading import RLock, Thread
from typing import Protocol, TypeVar

from legato.garbage import spare_old_objects

Item = TypeVar("Item")
Answer = TypeVar("Answer")
Function = Callable[[Sequence[Item]], list[Answer]]

RECOUNT_SECONDS = 5
"""How soon a pool that has grown is given more work."""


class Pool(Protocol):
    def capacity(self) -> int:
        """How many chunks may be in flight."""

    def submit(self, function: Function[Item, Answer], chunk: Sequence[Item]) -> Future[list[Answer]]: ...

    def collect(self, future: Future[list[Answer]]) -> list[Answer] | None:
        """None where the worker died."""

    def close(self) -> None: ...


def map_chunks(
    function: Function[Item, Answer], chunks: Iterable[Sequence[Item]], pool: Pool
) -> Iterator[tuple[Item, Answer | None]]:
    """Each item with its answer, as they are finished. None answers for an item that kills its worker.

    A death does not say which item caused it, or whether any did. So the items of a lost chunk are tried again at the
    end, one at a time, when each has the machine's memory to itself.
    """
    suspects: list[Item] = []
    for chunk, answers in _as_finished(function, iter(chunks), pool):
        if answers is None:
            suspects += chunk
        else:
            yield from zip(chunk, answers, strict=True)
    for item in suspects:
        answers = pool.collect(pool.submit(function, [item]))
        yield item, None if answers is None else answers[0]


def _as_finished(
    function: Function[Item, Answer], chunks: Iterator[Sequence[Item]], pool: Pool
) -> Iterator[tuple[Sequence[Item], list[Answer] | None]]:
    in_flight: dict[Future[list[Answer]], Sequence[Item]] = {}
    while True:
        while len(in_flight) < pool.capacity() and (chunk := next(chunks, None)):
            in_flight[pool.submit(function, chunk)] = chunk
        if not in_flight:
            return
        for future in wait(in_flight, RECOUNT_SECONDS, FIRST_COMPLETED).done:
            yield in_flight.pop(future), pool.collect(future)


class LocalPool:
    """A process for each job, with one chunk at a time.

    One job therefore takes turns with its caller, and the two use one core between them. Each process has an executor
    of its own, since a death breaks all the work of an executor.
    """

    def __init__(self, jobs: int) -> None:
        self._jobs = jobs
        # Forking would copy the locks of the progress bar's thread, and the folder's lock.
        self._context = multiprocessing.get_context("spawn")
        self._their_end, self._lifeline = self._context.Pipe(duplex=False)
        self._idle: list[ProcessPoolExecutor] = []
        self._busy: dict[object, ProcessPoolExecutor] = {}

    def capacity(self) -> int:
        return self._jobs

    def submit(self, function: Function[Item, Answer], chunk: Sequence[Item]) -> Future[list[Answer]]:
        executor = self._idle.pop() if self._idle else self._start()
        try:
            future = executor.submit(function, chunk)
        except BrokenProcessPool as error:  # It died while it had nothing to do.
            future = Future()
            future.set_exception(error)
        self._busy[future] = executor
        return future

    def collect(self, future: Future[list[Answer]]) -> list[Answer] | None:
        if isinstance(future.exception(), BrokenProcessPool):
            self._busy.pop(future).shutdown()
            return None
        self._idle.append(self._busy.pop(future))
        return future.result()

    def close(self) -> None:
        self._lifeline.close()
        for executor in (*self._idle, *self._busy.values()):
            executor.shutdown()
        self._their_end.close()

    def _start(self) -> ProcessPoolExecutor:
        return ProcessPoolExecutor(1, self._context, _start_worker, (self._their_end,))


def _start_worker(lifeline: Connection) -> None:
    spare_old_objects()
    with suppress(ImportError):
        from tqdm import tqdm

        # The recogniser uses tqdm, whose own lock is a semaphore. Python would warn of it when the worker has ended.
        tqdm.set_lock(RLock())
    _exit_with_parent(lifeline)


def _exit_with_parent(lifeline: Connection) -> None:
    """A worker ends as soon as its parent lets go, or is killed. Ctrl-C is the parent's to handle."""

    def watch() -> None:
        try:
            lifeline.poll(None)
        finally:
            os._exit(0)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    Thread(target=watch, daemon=True).start()
