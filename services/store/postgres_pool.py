"""Connections to PostgreSQL that never wait for ever, and behave alike whatever the server's defaults."""

import time
from collections.abc import Generator
from typing import Any

import psycopg
from psycopg.conninfo import conninfo_to_dict
from psycopg.rows import DictRow, dict_row
from psycopg_pool import ConnectionPool

_SILENCE_SECONDS = 3
_KEEPALIVES = {"keepalives_idle": 3, "keepalives_interval": 1, "keepalives_count": 3}
_SESSION = {
    "lock_timeout": "3s",  # This is longer than deadlock_timeout, after which an autovacuum gives up its lock.
    # This and the keepalives release the locks of a node that has vanished.
    "idle_in_transaction_session_timeout": "5s",
    "default_transaction_isolation": "read committed",
    **{f"tcp_{name}": str(value) for name, value in _KEEPALIVES.items()},
}
_CONFIGURE = "SELECT pg_backend_pid() AS pid, " + ", ".join(
    [
        *(f"set_config('{name}', '{value}', false)" for name, value in _SESSION.items()),
        # A write must be on disk before it is answered, so `off` is raised to `local`. A stricter setting stands.
        "set_config('synchronous_commit', replace(current_setting('synchronous_commit'), 'off', 'local'), false)",
    ]
)
_AT_WORK = """
    SELECT 1 FROM pg_stat_activity
    WHERE pid = %s AND state = 'active' AND wait_event_type IS DISTINCT FROM 'Client'"""


class Connection(psycopg.Connection[DictRow]):
    """A connection that gives up on a silent server. Keepalives miss that, as a proxy or a frozen host answers them."""

    pool: "Pool | None" = None
    pid = 0

    def wait(self, gen: Any, *arguments: Any, **options: Any) -> Any:
        try:
            return super().wait(self._while_it_answers(gen), *arguments, **options)
        except _Abandoned as abandoned:
            self.close()
            if self.pool and self.pool.closed:
                # Unlike an OperationalError, a plain Error is not retried.
                raise psycopg.Error("The server is stopping.") from abandoned
            if self.pool:
                self.pool.drain()  # The idle connections are probably dead too, so they are replaced.
            raise psycopg.OperationalError("The database has stopped answering.") from abandoned

    def _while_it_answers(self, exchange: Generator[Any, Any, Any]) -> Generator[Any, Any, Any]:
        try:
            wanted, heard = next(exchange), time.monotonic()
            while True:
                ready = yield wanted  # psycopg sends a false value every tenth of a second while it waits.
                if ready:
                    heard = time.monotonic()
                elif self.pool and self.pool.closed:
                    raise _Abandoned
                elif time.monotonic() - heard > _SILENCE_SECONDS:
                    if not self._is_at_work():
                        raise _Abandoned
                    heard = time.monotonic()
                wanted = exchange.send(ready)
        except StopIteration as done:
            return done.value

    def _is_at_work(self) -> bool:
        """A long statement is silent too, so ask about it through another connection."""
        if not self.pool or not self.pid:
            return False
        try:
            parameters: dict[str, Any] = {**self.pool.parameters, "connect_timeout": 2}
            with Connection.connect(**parameters) as other:
                return other.execute(_AT_WORK, [self.pid]).fetchone() is not None
        except psycopg.OperationalError:
            return False


class _Abandoned(Exception):
    pass


def parameters_of(url: str) -> dict[str, Any]:
    """Parses the whole URL, as the library's own settings have no place for options such as sslmode."""
    defaults = {"connect_timeout": 3, "tcp_user_timeout": 6_000, **_KEEPALIVES}
    fixed = {"client_encoding": "UTF8", "autocommit": True, "row_factory": dict_row}
    return {**defaults, **conninfo_to_dict(url), **fixed}


class Pool(ConnectionPool[Connection]):
    def __init__(self, parameters: dict[str, Any], size: int) -> None:
        self.parameters, self._stopped = parameters, False
        super().__init__(
            connection_class=Connection,
            kwargs=parameters,
            configure=self._prepare,
            min_size=min(size, 4),
            max_size=size,
            timeout=0.2,  # The wait for a connection is short, as callers retry.
            reconnect_timeout=1,  # Giving up soon lets the next request connect afresh, without a long back-off.
            open=True,
        )

    def _prepare(self, connection: Connection) -> None:
        connection.pool = self
        connection.pid = connection.execute(_CONFIGURE).fetchall()[0]["pid"]

    def open(self, wait: bool = False, timeout: float = 30.0) -> None:
        """The library calls this before every use. On a closed pool it must raise an error that is not retried."""
        if self._stopped:
            raise psycopg.Error("The server is stopping.")
        super().open(wait, timeout)

    def close(self, timeout: float = 0) -> None:
        self._stopped = True
        super().close(timeout)
