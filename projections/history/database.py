"""The little that the stored projection asks of a database. Statements use `?`, in SQL that both stores accept."""

from bisect import bisect_right
from collections.abc import Sequence
from contextlib import AbstractContextManager
from itertools import accumulate
from typing import Any, Protocol

Row = Any  # Indexed by column name.
Condition = tuple[str, Sequence[object]]  # SQL, and its parameters.

ALWAYS: Condition = ("true", ())


class Transaction(Protocol):
    def execute(self, statement: str, *parameters: object) -> list[Row]: ...

    def execute_many(self, statement: str, parameters: Sequence[Sequence[object]]) -> None: ...

    def insert(self, table: str, rows: Sequence[Sequence[object]]) -> None: ...


class Database(Protocol):
    events_table: str
    position_column: str

    def query(self, statement: str, *parameters: object) -> list[Row]: ...

    def transaction(self) -> AbstractContextManager[Transaction]: ...


def placeholders(values: Sequence[object]) -> str:
    return ", ".join("?" * len(values))


def fitting(sizes: Sequence[int], room: int) -> int:
    """How many fit, from the first on. The first always does, or a large one would never be read."""
    return max(1, bisect_right(list(accumulate(sizes)), room))
