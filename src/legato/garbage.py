"""Python's garbage collector in Legato's own processes: the command and its workers. A library user's is left alone."""

import gc

YOUNG_COLLECTIONS = 500
"""Between two collections of older objects. Starting up takes up to 300."""


def spare_old_objects() -> None:
    """Sweeping again and again what the imports made would cost a sixth of the time for a short file.

    Young objects are swept as often as ever: each of PyAV's resamplers is a cycle that holds over a megabyte.
    """
    gc.set_threshold(gc.get_threshold()[0], YOUNG_COLLECTIONS)
