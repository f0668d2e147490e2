"""Levels and marks as teachers write them: CEFR levels, a scale's own names, or numbers."""

import re
import unicodedata
from collections.abc import Sequence

CEFR = ("pre-A1", "A1", "A2", "B1", "B2", "C1", "C2")
ALSO_WRITTEN = {"<a1": "pre-a1", "a0": "pre-a1", "prea1": "pre-a1"}
PLUS = 0.5
"""What the plus of B1+ adds to its level."""


def number_in(cell: str) -> float | None:
    """
    >>> number_in("17,5"), number_in("80 %"), number_in("７．５"), number_in("1.2E+01"), number_in("nan")
    (17.5, 80.0, 7.5, 12.0, None)
    """
    found = re.fullmatch(
        r"([-+]?(?:\d+(?:[.,]\d*)?|[.,]\d+)(?:[eE][-+]\d\d?)?)\s*%?", unicodedata.normalize("NFKC", cell)
    )
    return float(found[1].replace(",", ".")) if found else None


def level_in(cell: str, levels: Sequence[str] = CEFR) -> float | None:
    """Counted from the lowest of `levels`.

    >>> level_in("b1"), level_in("B1+"), level_in("< A1"), level_in("B3")
    (3, 3.5, 0, None)
    """
    key, *keys = ("".join(unicodedata.normalize("NFKC", text).lower().split()) for text in (cell, *levels))
    for known, extra in ((key, 0), (ALSO_WRITTEN.get(key), 0), (key.removesuffix("+"), PLUS)):
        if known in keys:
            return min(keys.index(known) + extra, len(keys) - 1)
    return None
