"""The little that the stored projection asks of a database. Statements use `?`, in SQL that both stores accept."""

from collections.abc import Sequence
from contextlib import AbstractContextManager
from typing import Any, Protocol

Row = Any  # Indexed by column name.


class Transaction(Protocol):
    def execute(self, statement: str, *parameters: object) -> list[Row]: ...

    def execute_many(self, statement: str, parameters: Sequence[Sequence[object]]) -> None: ...

    def insert(self, table: str, rows: Sequence[Sequence[object]]) -> None: ...


class Database(Protocol):
    events_table: str

    def query(self, statement: str, *parameters: object) -> list[Row]: ...

    def transaction(self) -> AbstractContextManager[Transaction]: ...
