"""The workers of a Dask cluster, as a pool."""

import logging
import math
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import CancelledError, Future
from contextlib import contextmanager
from functools import partial

from distributed import Client, KilledWorker
from distributed.client import ClosedClientError

from legato.batch.pool import RECOUNT_SECONDS, Answer, Function, Item
from legato.errors import InputError

CONNECT_SECONDS = 10
CHUNKS_PER_THREAD = 2
"""One is worked on while the next is on its way."""


class ClusterPool:
    """Dask itself gives a dead worker's tasks to another. `most` limits the chunks in flight."""

    def __init__(self, address: str, most: int | None = None) -> None:
        self._address, self._most = address, most
        self._threads, self._counted = 0, -math.inf
        logging.getLogger("distributed.client").setLevel(logging.CRITICAL)  # It logs tracebacks beside its errors.
        try:
            self._client = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError, TypeError, RuntimeError) as error:
            raise InputError(f"{address}: no Dask scheduler answers at this address ({error})") from error
        self._executor = self._client.get_executor(pure=False)

    def threads(self) -> int:
        if time.monotonic() - self._counted > RECOUNT_SECONDS:
            with self._connected():
                self._threads, self._counted = sum(self._client.nthreads().values()), time.monotonic()
        return self._threads

    def capacity(self) -> int:
        capacity = CHUNKS_PER_THREAD * max(self.threads(), 1)
        return min(capacity, self._most or capacity)

    def submit(self, function: Function[Item, Answer], chunk: Sequence[Item]) -> Future[list[Answer]]:
        with self._connected():
            # Dask would search plain arguments for the names of other tasks.
            return self._executor.submit(partial(function, chunk))

    def collect(self, future: Future[list[Answer]]) -> list[Answer] | None:
        try:
            with self._connected():
                return future.result()
        except KilledWorker:
            return None

    def close(self) -> None:
        self._client.close()

    @contextmanager
    def _connected(self) -> Iterator[None]:
        try:
            if self._client.status != "running":
                raise ConnectionError
            yield
        except (CancelledError, ClosedClientError, OSError) as error:
            raise InputError(
                f"{self._address}: the scheduler was lost; the same command will keep what is done and do the rest"
            ) from error
