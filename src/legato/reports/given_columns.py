"""A manifest's other columns, such as `l1` and `age`, as they stand in Legato's tables."""

import re
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from decimal import Decimal

from legato.reports.table import GRADE_PREFIX, Row

PREFIX = "given_"

_NEGATIVE_NUMBER = re.compile(r"-\d*\.?\d+(e[-+]?\d{1,2})?", re.IGNORECASE | re.ASCII)


@dataclass(frozen=True)
class GivenColumns:
    names: dict[str, str]
    """From the manifest's name to the tables'."""

    @classmethod
    def beside(cls, ours: Collection[str], given: Collection[str]) -> "GivenColumns":
        """
        >>> GivenColumns.beside(["total", "l1"], ["age", "l1", "given_l1"]).names
        {'age': 'age', 'l1': 'given_given_l1', 'given_l1': 'given_l1'}
        """
        names = {}
        for column in given:
            name = column
            while name in ours or name.startswith(GRADE_PREFIX) or (name != column and name in given):
                name = PREFIX + name
            names[column] = name
        return cls(names)

    @property
    def columns(self) -> tuple[str, ...]:
        return tuple(self.names.values())

    def cells(self, given: Mapping[str, str]) -> Row:
        """A negative number is no formula, so it stays a number."""
        texts = {name: given.get(column, "") for column, name in self.names.items()}
        return {name: Decimal(text) if _NEGATIVE_NUMBER.fullmatch(text) else text for name, text in texts.items()}

    def shared_cells(self, rows: Iterable[Mapping[str, str]]) -> Row:
        """What is true of all the rows. An empty cell contradicts nothing, since an age is often typed only once."""
        shared: dict[str, str] = {}
        for row in rows:
            for column, cell in row.items():
                if cell and shared.setdefault(column, cell).casefold() != cell.casefold():
                    shared[column] = ""
        return self.cells(shared)
