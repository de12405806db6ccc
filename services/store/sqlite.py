"""The store as one SQLite file."""

import os
import sqlite3
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import cast

from eventsourcing.persistence import InfrastructureFactory, OperationalError
from eventsourcing.sqlite import (
    SQLiteApplicationRecorder,
    SQLiteConnection,
    SQLiteConnectionPool,
    SQLiteCursor,
    SQLiteFactory,
)
from eventsourcing.utils import Environment

from projections.database import Row, Transaction
from projections.history_tables import HistoryTables
from services.store.application import Events, Store

FILE_NAME = "footfall.sqlite"
_CONNECTIONS = 14  # More than there are worker threads: the library's pool leaks its writer lock when it runs dry.


class _Pool(SQLiteConnectionPool):
    def _create_connection(self) -> SQLiteConnection:
        connection = sqlite3.connect(self.db_name, uri=True, check_same_thread=False, isolation_level=None, timeout=3)
        connection.execute("PRAGMA journal_mode=WAL")
        connection.execute("PRAGMA synchronous=FULL")  # An answer of 200 means that it is on disk.
        connection.row_factory = sqlite3.Row
        return SQLiteConnection(connection, max_age=None)

    def put_connection(self, conn: SQLiteConnection) -> None:
        conn.rollback()  # The library leaves the transaction open when a commit fails.
        super().put_connection(conn)


class _Transaction:
    def __init__(self, cursor: SQLiteCursor) -> None:
        self._cursor = cursor

    def execute(self, statement: str, *parameters: object) -> list[Row]:
        self._cursor.execute(statement, parameters)
        return list(self._cursor.fetchall())

    def execute_many(self, statement: str, parameters: Sequence[Sequence[object]]) -> None:
        self._cursor.executemany(statement, parameters)

    def insert(self, table: str, rows: Sequence[Sequence[object]]) -> None:
        self.execute_many(f"INSERT INTO {table} VALUES ({', '.join('?' * len(rows[0]))})", rows)


class SQLiteStore(Store):
    events_table = "stored_events"
    position_column = "rowid"
    one_writer = True  # A writer who waits for the library's pool keeps the readers out of it too.

    def __init__(self, path: Path) -> None:
        if not path.exists():
            path.touch(mode=0o600)  # It holds the dice's secret and the storyteller's.
        super().__init__({"SQLITE_DBNAME": path.resolve().as_uri()})
        self.dice_secret = self.remember("dice_secret").encode()
        HistoryTables(self).create_tables()

    def construct_factory(self, env: Environment) -> InfrastructureFactory:
        factory = SQLiteFactory(env)
        self._datastore = factory.datastore
        self._datastore.pool = _Pool(db_name=env["SQLITE_DBNAME"], pool_size=_CONNECTIONS, max_overflow=0)
        return cast(InfrastructureFactory, factory)

    def query(self, statement: str, *parameters: object) -> list[Row]:
        try:
            with self._datastore.get_connection(commit=False) as connection:
                return _Transaction(connection.cursor()).execute(statement, *parameters)
        except sqlite3.Error as error:
            raise OperationalError(error) from error

    @contextmanager
    def transaction(self) -> Iterator[Transaction]:
        with self._datastore.transaction(commit=True) as cursor:
            yield _Transaction(cursor)

    @contextmanager
    def exclusively(self) -> Iterator[Callable[[Events], object]]:
        recorder = cast(SQLiteApplicationRecorder, self.recorder)
        with self._datastore.transaction(commit=True) as cursor:
            cursor.execute(f"DELETE FROM {self.events_table} WHERE 0")  # Takes the file's write lock.
            yield lambda events: recorder._insert_events(cursor, [self.mapper.to_stored_event(e) for e in events])


def back_up(source: Path, target: Path) -> None:
    """A consistent copy, even while a server writes. It appears whole or not at all."""
    with TemporaryDirectory(dir=target.parent) as folder:
        copy = Path(folder, FILE_NAME)
        copy.touch(mode=0o600)
        with closing(sqlite3.connect(source)) as original, closing(sqlite3.connect(copy)) as duplicate:
            original.backup(duplicate)
        os.replace(copy, target)
