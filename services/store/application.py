"""The `eventsourcing` application, and what both stores have in common."""

import secrets
from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from contextlib import AbstractContextManager, suppress
from functools import cached_property
from typing import Any

from eventsourcing.application import Application
from eventsourcing.persistence import EventStore, IntegrityError, Mapper, ProgrammingError, Tracking, TrackingRecorder
from eventsourcing.utils import Environment, EnvType

from projections.history.database import ALWAYS, Condition, Row, Transaction
from projections.history.tables import HistoryTables
from services.limits import CHUNK_EVENTS
from services.store.log_tail import PREFIX_BYTES, TAIL_ROWS, LogTail, RowKey, Swapped
from services.store.mapper import FootfallMapper
from services.store.restarts import restart_row

Events = Sequence[Any]

SNAPSHOTS = "snapshots_v1"  # The library cannot delete snapshots, so a change to their format takes a new table.
NO_GAPS = "footfall_no_gaps"  # This trigger refuses an event unless the one before it is stored.
HALF_MOVED = "half_moved"  # This setting is present from the start of `move-to-postgres` until its last commit.
SETTINGS = "CREATE TABLE IF NOT EXISTS footfall_settings (name TEXT PRIMARY KEY, value TEXT)"
PICTURES = "footfall_pictures"
CREATE_PICTURES = f"""CREATE TABLE IF NOT EXISTS {PICTURES} (
    campaign TEXT, id TEXT, part INTEGER, bytes BYTEA NOT NULL, PRIMARY KEY (campaign, id, part))"""
SET = "INSERT INTO footfall_settings VALUES (?, ?) ON CONFLICT (name) DO UPDATE SET value = excluded.value"
PREFIX = f"substr(state, 1, {PREFIX_BYTES})"


class Store(Application[str], ABC):
    """Its methods block, so they run on worker threads."""

    log_section_size = 2 * CHUNK_EVENTS  # The notification log gives at most this many rows at once.

    events_table: str
    snapshots_table: str
    tracking_table: str
    position_column: str
    has_trigger: str  # This SQL expression says whether the NO_GAPS trigger is in place.
    one_writer: bool  # This says whether all writes must share one thread.
    dice_secret: bytes
    tail: LogTail

    def construct_env(self, name: str, env: EnvType | None = None) -> Environment:
        # The library's defaults are avoided. It would put the class's name in table names, and let stray variables in
        # os.environ override these settings.
        fixed = {"IS_SNAPSHOTTING_ENABLED": "y", "ORIGINATOR_ID_TYPE": "text", "CREATE_TABLE": "n"}
        return Environment("footfall", {**fixed, **(env or {})})

    def construct_mapper(self) -> Mapper[str]:
        return FootfallMapper()

    def construct_snapshot_store(self) -> EventStore[str]:
        return EventStore(self.mapper, self.factory.aggregate_recorder(purpose=SNAPSHOTS))

    @abstractmethod
    def query(self, statement: str, *parameters: object) -> list[Row]: ...

    @abstractmethod
    def transaction(self) -> AbstractContextManager[Transaction]: ...

    @abstractmethod
    def _set_up(self, *, after_swap: bool) -> None:
        """Checks the database, and creates whatever it lacks."""

    def open(self, *, after_swap: bool = False) -> LogTail:
        """Prepares the database as it now is, and returns the tail of its log."""
        self._set_up(after_swap=after_swap)
        self._read_dice_secret()
        history = HistoryTables(self)
        history.drop_retired()
        if history.position() > (head := self.head()):
            history.clear()  # The history is ahead of the log, so the log was restored without it.
        if after_swap:
            self.record_restart()
        tail = LogTail()
        self._rows(tail, f"{self.position_column} > ?", [head - TAIL_ROWS], limit=TAIL_ROWS)
        return tail

    def record_restart(self) -> None:
        if self.head():  # An empty store has no cursors to lose, and must stay empty for `move-to-postgres`.
            self.recorder.insert_events([restart_row()])

    def _read_dice_secret(self) -> None:
        self.dice_secret = self.remember("dice_secret").encode()

    def setting(self, name: str) -> str | None:
        return next((row["value"] for row in self.query("SELECT * FROM footfall_settings WHERE name = ?", name)), None)

    def remember(self, name: str, value: str | None = None) -> str:
        """Returns a setting, first storing `value` or a new secret if it has none. It is not in the log or exports."""
        if self.setting(name) is None:
            with self.transaction() as sql:
                statement = "INSERT INTO footfall_settings VALUES (?, ?) ON CONFLICT DO NOTHING"
                sql.execute(statement, name, value or secrets.token_hex())
        return str(self.setting(name))

    def settings_under(self, prefix: str) -> dict[str, str]:
        rows = self.query("SELECT * FROM footfall_settings WHERE name LIKE ?", f"{prefix}%")
        return {row["name"]: row["value"] for row in rows}

    def forget(self, name: str) -> None:
        with self.transaction() as sql:
            sql.execute("DELETE FROM footfall_settings WHERE name = ?", name)

    def append(self, events: Events, tail: LogTail | None = None) -> bool:
        """Stores all the events or none. Returns False if a version is taken, or another node has the lease.

        `tail` is the one that the events were decided under. If the database has been swapped since, it raises
        `Swapped`.
        """
        tail = tail or self.tail
        if self._insert(events, tail):
            return True
        first = events[0]
        if first.originator_version > 1:
            self.add_to_tail(tail, first.originator_id, first.originator_version - 1)
        # An insert is retried when its connection drops, so the conflict may be with its own first try.
        if not all(self._is_stored(event) for event in (first, events[-1])):
            return False
        for event in (first, events[-1]):
            self.add_to_tail(tail, event.originator_id, event.originator_version)
        return True

    def append_together(self, batch: Sequence[tuple[Events, LogTail]]) -> list[bool]:
        """Stores several writes in one commit or, if any of them conflicts, each by itself."""
        tail = batch[0][1]
        alike = len(batch) > 1 and all(theirs is tail for _, theirs in batch)
        if alike and self._insert([event for events, _ in batch for event in events], tail):
            return [True] * len(batch)
        return [not theirs.lost and self.append(events, theirs) for events, theirs in batch]

    def _insert(self, events: Events, tail: LogTail) -> bool:
        rows = [self.mapper.to_stored_event(event) for event in events]
        try:
            positions = self.recorder.insert_events(rows, only_if=self._unswapped(tail)) or ()
        except IntegrityError:
            self._rows(tail, "1 = 0", [])  # This empty query raises `Swapped` if a swap caused the failure.
            return False
        tail.add(map(RowKey.of, positions[-TAIL_ROWS:], rows[-TAIL_ROWS:]))
        return True

    def _is_stored(self, event: Any) -> bool:
        mine = self.mapper.to_stored_event(event)
        stored = self.recorder.select_events(mine.originator_id, gt=mine.originator_version - 1, limit=1)
        return [row.state for row in stored] == [mine.state]

    def keep_snapshots(self, snapshots: Events, tail: LogTail | None = None) -> None:
        condition, parameters = self._unswapped(tail or self.tail)
        rows = [self.mapper.to_stored_event(snapshot) for snapshot in snapshots]
        with self.transaction() as sql:
            if sql.execute(f"SELECT 1 WHERE {condition}", *parameters):
                sql.execute_many(
                    f"INSERT INTO {self.snapshots_table} VALUES (?, ?, ?, ?) ON CONFLICT DO NOTHING",
                    [(row.originator_id, row.originator_version, row.topic, row.state) for row in rows],
                )

    def take_lease(self, stream: str, seconds: float) -> bool:
        """Takes or renews a lease, or returns False if another node has it.

        A lease that is named after a stream also keeps other nodes from appending to that stream.
        """
        return True  # SQLite has only one node, which needs no lease.

    def release_lease(self, stream: str) -> None:
        return

    def try_writing(self) -> None:
        """Takes the log's lock and commits something, as a real write would."""
        self.recorder.insert_events([])
        with self.transaction() as sql:
            sql.execute(SET, "probe", secrets.token_hex(8))

    def head(self) -> int:
        """The position of the log's last row, or 0 if the log is empty."""
        return self.recorder.max_notification_id() or 0

    @cached_property
    def _tracking(self) -> TrackingRecorder:
        return self.factory.tracking_recorder()

    def position_of(self, follower: str) -> int | None:
        return self._tracking.max_tracking_id(follower)

    def save_position(self, follower: str, position: int) -> None:
        with suppress(IntegrityError):  # The library refuses to move a position back, and the later one stands.
            self._tracking.insert_tracking(Tracking(follower, position))

    def written_since(self, position: int, limit: int) -> list[RowKey]:
        """Returns the rows after a position. If the database has been swapped, it returns none and the tail is lost."""
        tail = self.tail
        try:
            news = self._rows(tail, f"{self.position_column} > ?", [position], limit)
        except (Swapped, ProgrammingError):  # A ProgrammingError means that a restore has dropped the table.
            tail.lose()
            return []
        if news and not position:
            self._read_dice_secret()  # `move-to-postgres` may have filled this empty store, and brought its own secret.
        return news

    def add_to_tail(self, tail: LogTail, stream: str, version: int) -> None:
        """Adds to the tail an event that this node has read ahead of its polling, so that losing it is noticed too."""
        if not self._rows(tail, "originator_id = ? AND originator_version = ?", [stream, version]):
            raise tail.lose()

    def _rows(self, tail: LogTail, where: str, values: Iterable[object], limit: int = 1) -> list[RowKey]:
        """Selects rows and adds them to the tail. The same statement checks for a swap, so none can come between."""
        condition, parameters = self._unswapped(tail)
        rows = self.query(
            f"SELECT found.* FROM (SELECT 1 AS one WHERE {condition}) AS unswapped LEFT JOIN ("
            f"SELECT {self.position_column} AS position, originator_id, originator_version, {PREFIX} AS prefix"
            f" FROM {self.events_table} WHERE {where} ORDER BY 1 LIMIT {limit}) AS found ON 1 = 1 ORDER BY 1",
            *parameters,
            *values,
        )
        if not rows:
            raise tail.lose()
        found = [
            RowKey(row["position"], row["originator_id"], row["originator_version"], row["prefix"])
            for row in rows
            if row["position"]
        ]
        tail.add(found)
        return found

    def _unswapped(self, tail: LogTail) -> Condition:
        """Returns an SQL condition that holds only while the database still has the tail's rows and its trigger."""
        if tail.lost:
            raise Swapped
        condition, parameters = self.still_has(tail.latest)
        return f"{self.has_trigger} AND {condition}", parameters

    def still_has(self, rows: Sequence[RowKey]) -> Condition:
        """Returns an SQL condition that holds while all these rows are in the log."""
        is_there = (
            f"EXISTS (SELECT 1 FROM {self.events_table} WHERE {self.position_column} = ?"
            f" AND originator_id = ? AND originator_version = ? AND {PREFIX} = ?)"
        )
        return " AND ".join([is_there] * len(rows)) or ALWAYS[0], [part for row in rows for part in row]
