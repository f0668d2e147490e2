"""Compiling with Numba. Its cache only saves time, so no fault in the cache may stop an assessment."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

import numba
from numba.core.caching import FunctionCache
from numba.core.runtime import rtsys


class _DisposableCache(FunctionCache):
    """Numba's own raises on a file that a power cut left empty, and on a full disk."""

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        try:
            # Numba's own would first import its whole compiler and SciPy, for 0.2 s. Cached code needs only this.
            rtsys.initialize(target_context)
            return self._load_overload(sig, target_context)
        except Exception:  # Unpickling a damaged file can raise anything.
            try:
                self.flush()
            except OSError:
                self.disable()
            return None

    def save_overload(self, sig: Any, data: Any) -> None:
        with suppress(OSError):
            super().save_overload(sig, data)


def compiled(function: Callable) -> Callable:
    dispatcher: Any = numba.njit(nogil=True)(function)
    # Numba has no option for the cache's class. It raises where no folder can be written; each run then compiles.
    with suppress(RuntimeError):
        dispatcher._cache = _DisposableCache(function)
    return dispatcher
