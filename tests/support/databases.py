"""Either kind of store, behind the server's back."""

import socket
import sqlite3
import threading
from contextlib import closing, suppress

import psycopg

from services.store.postgres import PostgresStore
from services.store.sqlite import SQLiteStore


class SQLite:
    events, refusal = "stored_events", sqlite3.IntegrityError

    def __init__(self, folder):
        self.path, self.variables = folder / "data" / "footfall.sqlite", {}
        self.path.parent.mkdir(parents=True, exist_ok=True)

    def open(self):
        return SQLiteStore(self.path)

    def run(self, statement, *parameters):
        with closing(sqlite3.connect(self.path)) as connection, connection:
            return connection.execute(statement, parameters).fetchall()

    def copy(self):
        copy = sqlite3.connect(":memory:")
        with closing(sqlite3.connect(self.path)) as connection:
            connection.backup(copy)
        return copy

    def restore(self, copy):
        with closing(sqlite3.connect(self.path)) as connection:
            copy.backup(connection)

    def as_the_first_release_made_it(self):
        self.run("DROP TRIGGER footfall_no_gaps")


class PostgreSQL:
    events, refusal = "footfall_events", psycopg.IntegrityError

    def __init__(self, server, options=""):
        self.server, self.url = server, server.new_database(options)
        self.variables = {"database_url": self.url}

    def open(self):
        return PostgresStore(self.url)

    def run(self, statement, *parameters):
        with psycopg.connect(self.url, autocommit=True) as connection:
            cursor = connection.execute(statement.replace("?", "%s"), parameters or None)
            return cursor.fetchall() if cursor.description else []

    def copy(self):
        return self.server.dump(self.url)

    def restore(self, copy):
        self.server.restore(self.url, copy)

    def as_the_first_release_made_it(self):
        self.run("DROP FUNCTION footfall_no_gaps, footfall_in_order CASCADE; DROP TABLE footfall_turns")
        self.run("DELETE FROM footfall_settings WHERE name = 'has_triggers'")


class Relay:
    """Stands between a node and its database, and can go silent without closing anything."""

    def __init__(self, port):
        self._target, self._listener = port, socket.create_server(("127.0.0.1", 0))
        self.port, self._sockets, self._silenced = self._listener.getsockname()[1], [], set()
        self.accepting, self.silent_after = True, None
        threading.Thread(target=self._accept, daemon=True).start()

    def go_silent(self):
        """For good, on the connections that are open now."""
        self._silenced.update(self._sockets)

    def _accept(self):
        with suppress(OSError):
            while True:
                self._sockets.append(near := self._listener.accept()[0])
                if self.accepting:
                    self._sockets.append(far := socket.create_connection(("127.0.0.1", self._target)))
                    for ends in ((near, far), (far, near)):
                        ends[0].setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                        threading.Thread(target=self._pass_on, args=ends, daemon=True).start()

    def _pass_on(self, source, target):
        with suppress(OSError):
            while (data := source.recv(65536)) and source not in self._silenced:
                if self.silent_after and self.silent_after in data:
                    self.silent_after = None
                    self.go_silent()
                target.sendall(data)
            if source not in self._silenced:
                target.shutdown(socket.SHUT_WR)

    def close(self):
        for each in (self._listener, *self._sockets):
            with suppress(OSError):
                each.shutdown(socket.SHUT_RDWR)
            each.close()
