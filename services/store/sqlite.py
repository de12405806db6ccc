"""The store as one SQLite file."""

import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, cast

from eventsourcing.persistence import InfrastructureFactory, IntegrityError, OperationalError, StoredEvent
from eventsourcing.sqlite import (
    SQLiteApplicationRecorder,
    SQLiteConnection,
    SQLiteConnectionPool,
    SQLiteCursor,
    SQLiteFactory,
    SQLiteRecorder,
)
from eventsourcing.utils import Environment

from projections.history.database import ALWAYS, Row, Transaction, placeholders
from projections.history.tables import HistoryTables
from services.errors import CannotRun
from services.store import sqlite_file
from services.store.application import CREATE_PICTURES, NO_GAPS, SETTINGS, SNAPSHOTS, Store
from services.store.log_tail import Swapped

_ROWS_AT_ONCE = 32
_TRIGGER = f"""
    CREATE TRIGGER IF NOT EXISTS {NO_GAPS} BEFORE INSERT ON stored_events
    WHEN NEW.originator_version <> 1 AND NOT EXISTS (
        SELECT 1 FROM stored_events
        WHERE originator_id = NEW.originator_id AND originator_version = NEW.originator_version - 1)
    BEGIN SELECT RAISE(ABORT, 'The event before this one is not stored'); END"""


@contextmanager
def _as_the_librarys_errors() -> Iterator[None]:
    try:
        yield
    except sqlite3.IntegrityError as error:
        raise IntegrityError(error) from error
    except (sqlite3.Error, OSError) as error:
        raise OperationalError(error) from error


class _Connection(SQLiteConnection):
    @contextmanager
    def transaction(self, *, commit: bool) -> Iterator[SQLiteCursor]:
        with _as_the_librarys_errors(), self._sqlite_conn, (cursor := self.cursor()):
            # A transaction that reads first would be refused the write lock at once, without waiting for it.
            cursor.execute("BEGIN IMMEDIATE" if commit else "BEGIN")
            yield cursor


class _Pool(SQLiteConnectionPool):
    """A pool for one file. It notices when a restore has put another file at the same path."""

    def __init__(self, path: Path) -> None:
        super().__init__(db_name=str(path), pool_size=16, max_overflow=1_000)
        self._path, self._inode = path, path.stat().st_ino

    def is_current(self) -> bool:
        try:
            return not self.closed and self._path.stat().st_ino == self._inode
        except FileNotFoundError:
            return False

    def _create_connection(self) -> SQLiteConnection:
        connection = sqlite_file.connect(self._path)
        connection.row_factory = sqlite3.Row
        return _Connection(connection, max_age=None)

    def get_connection(self, timeout: float | None = None, *, is_writer: bool | None = None) -> SQLiteConnection:
        with _as_the_librarys_errors():
            if not self.is_current():
                raise Swapped
            # `is_writer` is dropped, as the library's write lock is never released if connecting fails. SQLite's own
            # lock keeps writers apart.
            return super().get_connection(timeout)

    def close(self) -> None:
        """A connection that is in use is left to its thread, as closing it under a running query crashes Python."""
        with self._put_condition:
            self._in_use.clear()
            super().close()

    def retire(self) -> None:
        """Empties the write-ahead log into the old file, so that the new file cannot adopt it, and closes the pool."""
        if self.num_in_use:
            raise Swapped
        if self.num_in_pool:
            with _as_the_librarys_errors():
                self._pool[0].cursor().execute("PRAGMA wal_checkpoint(TRUNCATE)")
        self.close()


class _Recorder(SQLiteApplicationRecorder):
    def _insert_events(
        self, c: SQLiteCursor, stored_events: Sequence[StoredEvent], **kwargs: Any
    ) -> Sequence[int] | None:
        condition, parameters = kwargs.get("only_if", ALWAYS)
        sql = _Transaction(c)
        if not sql.execute(f"SELECT 1 WHERE {condition}", *parameters):
            raise IntegrityError
        sql.insert(
            self.events_table_name, [(e.originator_id, e.originator_version, e.topic, e.state) for e in stored_events]
        )
        # Each row gets the number after the highest, and no one else is writing.
        return range(c.lastrowid - len(stored_events) + 1, c.lastrowid + 1)


class _Factory(SQLiteFactory):
    application_recorder_class = _Recorder


class _Transaction:
    def __init__(self, cursor: SQLiteCursor) -> None:
        self._cursor = cursor

    def execute(self, statement: str, *parameters: object) -> list[Row]:
        self._cursor.execute(statement, parameters)
        return list(self._cursor.fetchall())

    def execute_many(self, statement: str, parameters: Sequence[Sequence[object]]) -> None:
        self._cursor.executemany(statement, parameters)

    def insert(self, table: str, rows: Sequence[Sequence[object]]) -> None:
        """Inserts many rows with each statement, as each statement releases the GIL and has to wait to get it back."""
        for first in range(0, len(rows), _ROWS_AT_ONCE):
            some = rows[first : first + _ROWS_AT_ONCE]
            values = ", ".join([f"({placeholders(some[0])})"] * len(some))
            self._cursor.execute(f"INSERT INTO {table} VALUES {values}", [value for row in some for value in row])


class SQLiteStore(Store):
    events_table = "stored_events"
    snapshots_table = f"stored_{SNAPSHOTS}"
    tracking_table = "tracking"
    position_column = "rowid"
    has_trigger = f"EXISTS (SELECT 1 FROM sqlite_master WHERE name = '{NO_GAPS}')"
    one_writer = True  # A second thread would only poll for the file's lock.

    def __init__(self, path: Path) -> None:
        sqlite_file.check_version()
        self._path = path = path.resolve()
        if not path.exists():
            sqlite_file.create(path)
        sqlite_file.check(path)
        super().__init__({"SQLITE_DBNAME": str(path)})
        self.tail = self.open()

    def construct_factory(self, env: Environment) -> InfrastructureFactory:
        factory = _Factory(env)
        self._datastore = factory.datastore
        self._datastore.pool = self._pool = _Pool(self._path)
        return cast(InfrastructureFactory, factory)

    def _set_up(self, *, after_swap: bool) -> None:
        if after_swap and not self._pool.is_current():
            self._open_the_new_file()
        self.query("PRAGMA journal_mode=WAL")
        assert self.snapshots
        for recorder in (self.recorder, self.snapshots.recorder, self.factory.tracking_recorder()):
            cast(SQLiteRecorder, recorder).create_table()
        with self.transaction() as sql:
            sql.execute(SETTINGS)
            sql.execute(CREATE_PICTURES)
            sql.execute(_TRIGGER)
        HistoryTables(self).create_tables()

    def _open_the_new_file(self) -> None:
        self._pool.retire()
        with _as_the_librarys_errors():
            try:
                sqlite_file.check(self._path)
            except CannotRun as error:
                raise OperationalError(error) from error
            self._datastore.pool = self._pool = _Pool(self._path)

    def query(self, statement: str, *parameters: object) -> list[Row]:
        with _as_the_librarys_errors(), self._datastore.get_connection(commit=False) as connection:
            return _Transaction(connection.cursor()).execute(statement, *parameters)

    @contextmanager
    def transaction(self) -> Iterator[Transaction]:
        with self._datastore.transaction(commit=True) as cursor:
            yield _Transaction(cursor)
