"""The store in PostgreSQL, shared by any number of nodes."""

import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, cast

import psycopg
from eventsourcing.persistence import InfrastructureFactory, InterfaceError, OperationalError, StoredEvent
from eventsourcing.postgres import PostgresApplicationRecorder, PostgresFactory
from eventsourcing.utils import Environment, retry
from psycopg.conninfo import conninfo_to_dict

from projections.database import Row, Transaction
from projections.history_tables import HistoryTables
from services.errors import Unavailable
from services.store.application import Events, Store

_SET_UP_LOCK = 0x466F6F74
_CONNECTIONS = 11  # One for each worker thread, and a second for the writer when it decides alone.
_WRITE_SECONDS = 2.5


class _Recorder(PostgresApplicationRecorder):
    def insert_events(self, stored_events: Sequence[StoredEvent], **kwargs: Any) -> Sequence[int] | None:
        ids: Sequence[int] | None = super().insert_events(stored_events, give_up=time.monotonic() + _WRITE_SECONDS)
        return ids

    def _insert_events(self, curs: Any, stored_events: Sequence[StoredEvent], **kwargs: Any) -> None:
        # Runs before each of the library's ten tries, which could otherwise commit long after the client's 503.
        if time.monotonic() > kwargs["give_up"]:
            raise Unavailable

    def _notify_channel(self, curs: Any) -> None:
        """Nothing listens: Redis wakes the other nodes."""


class _Factory(PostgresFactory):
    application_recorder_class = _Recorder


class _Transaction:
    def __init__(self, cursor: Any) -> None:
        self._cursor = cursor

    def execute(self, statement: str, *parameters: object) -> list[Row]:
        self._cursor.execute(statement.replace("?", "%s"), parameters)
        return list(self._cursor.fetchall()) if self._cursor.description else []

    def execute_many(self, statement: str, parameters: Sequence[Sequence[object]]) -> None:
        self._cursor.executemany(statement.replace("?", "%s"), parameters)

    def insert(self, table: str, rows: Sequence[Sequence[object]]) -> None:
        with self._cursor.copy(f"COPY {table} FROM STDIN") as copy:
            for row in rows:
                copy.write_row(row)


class PostgresStore(Store):
    events_table = "footfall_events"
    position_column = "notification_id"
    one_writer = False

    def __init__(self, url: str) -> None:
        self._parameters = {"connect_timeout": 3, "tcp_user_timeout": 10_000, **conninfo_to_dict(url)}
        # Nodes that start together would collide while creating the tables.
        with psycopg.connect(**cast(Any, self._parameters), autocommit=True) as lock:
            lock.execute("SELECT pg_advisory_lock(%s)", [_SET_UP_LOCK])
            required = dict.fromkeys(("POSTGRES_DBNAME", "POSTGRES_HOST", "POSTGRES_USER", "POSTGRES_PASSWORD"), "-")
            super().__init__({**required, "POSTGRES_LOCK_TIMEOUT": "1", "POSTGRES_POOL_SIZE": str(_CONNECTIONS)})
            self.dice_secret = self.remember("dice_secret").encode()
            HistoryTables(self).create_tables()

    def construct_factory(self, env: Environment) -> InfrastructureFactory:
        factory = _Factory(env)
        self._datastore = factory.datastore
        pool = self._datastore.pool
        # The whole URL, as the library's own settings have no place for options such as sslmode.
        pool.kwargs = {**self._parameters, "row_factory": psycopg.rows.dict_row}
        pool.timeout = 0.15  # For each of ten tries.
        pool.reconnect_timeout = 1  # Then the next request connects afresh, instead of waiting out a long back-off.
        pool.open(wait=True)
        return cast(InfrastructureFactory, factory)

    @retry((InterfaceError, OperationalError), max_attempts=_CONNECTIONS + 1, wait=0.05)
    def query(self, statement: str, *parameters: object) -> list[Row]:
        with self._datastore.cursor() as cursor:
            return _Transaction(cursor).execute(statement, *parameters)

    @contextmanager
    def transaction(self) -> Iterator[Transaction]:
        with self._datastore.transaction(commit=True) as cursor:
            cursor.execute("SET LOCAL lock_timeout = '2s'")
            yield _Transaction(cursor)

    @contextmanager
    def exclusively(self) -> Iterator[Callable[[Events], object]]:
        recorder = cast(_Recorder, self.recorder)
        with self._datastore.transaction(commit=True) as cursor:
            recorder._lock_table(cursor)
            yield lambda events: recorder._insert_stored_events(
                cursor, [self.mapper.to_stored_event(e) for e in events]
            )
