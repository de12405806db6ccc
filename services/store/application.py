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

from projections.database import ALWAYS, Condition, Row, Transaction
from projections.history_tables import HistoryTables
from services.limits import PORTION_EVENTS
from services.store.mapper import FootfallMapper
from services.store.marks import KEPT, OPENING_BYTES, Mark, Marks, Swapped
from services.store.restarts import restart_mark

Events = Sequence[Any]

SNAPSHOTS = "snapshots_v1"  # The library cannot delete snapshots, so a change to their format takes a new table.
NO_GAPS = "footfall_no_gaps"  # The trigger that refuses an event unless the one before it is stored.
HALF_MOVED = "half_moved"  # A setting, which stands from the start of `move-to-postgres` until its last commit.
SETTINGS = "CREATE TABLE IF NOT EXISTS footfall_settings (name TEXT PRIMARY KEY, value TEXT)"
SET = "INSERT INTO footfall_settings VALUES (?, ?) ON CONFLICT (name) DO UPDATE SET value = excluded.value"
OPENING = f"substr(state, 1, {OPENING_BYTES})"


class Store(Application[str], ABC):
    """Its methods block, so they run on worker threads."""

    log_section_size = 2 * PORTION_EVENTS  # The notification log gives at most this many rows at once.

    events_table: str
    snapshots_table: str
    tracking_table: str
    position_column: str
    has_trigger: str  # In SQL, whether NO_GAPS is in place.
    one_writer: bool  # Whether all writes must share a thread.
    dice_secret: bytes
    marks: Marks

    def construct_env(self, name: str, env: EnvType | None = None) -> Environment:
        # Not the class's name, which would end up in table names, nor os.environ, whose stray variables would win.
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

    def open(self, *, after_swap: bool = False) -> Marks:
        """Takes the database as it now is. The marks that it gives stand at the end of the log."""
        self._set_up(after_swap=after_swap)
        self._read_dice_secret()
        history = HistoryTables(self)
        history.drop_retired()
        if history.position() > (head := self.head()):
            history.clear()  # The log was restored without it.
        if after_swap:
            self.mark_restart()
        marks = Marks()
        self._rows(marks, f"{self.position_column} > ?", [head - KEPT], limit=KEPT)
        return marks

    def mark_restart(self) -> None:
        if self.head():  # An empty store has lost no cursor, and must stay empty to be moved into.
            self.recorder.insert_events([restart_mark()])

    def _read_dice_secret(self) -> None:
        self.dice_secret = self.remember("dice_secret").encode()

    def setting(self, name: str) -> str | None:
        return next((row["value"] for row in self.query("SELECT * FROM footfall_settings WHERE name = ?", name)), None)

    def remember(self, name: str, value: str | None = None) -> str:
        """The first value ever given for this name, or a new secret. It stays out of the log, and of exports."""
        if self.setting(name) is None:
            with self.transaction() as sql:
                statement = "INSERT INTO footfall_settings VALUES (?, ?) ON CONFLICT DO NOTHING"
                sql.execute(statement, name, value or secrets.token_hex())
        return str(self.setting(name))

    def append(self, events: Events, marks: Marks | None = None) -> bool:
        """False if someone else got there first, or has the turn. `marks` are those that it was decided under."""
        marks = marks or self.marks
        if self._insert(events, marks):
            return True
        first = events[0]
        if first.originator_version > 1:
            self.witness(marks, first.originator_id, first.originator_version - 1)
        # A write is tried again when its connection drops, and may then collide with its own commit.
        if not all(self._is_stored(event) for event in (first, events[-1])):
            return False
        for event in (first, events[-1]):
            self.witness(marks, event.originator_id, event.originator_version)
        return True

    def append_together(self, batch: Sequence[tuple[Events, Marks]]) -> list[bool]:
        marks = batch[0][1]
        alike = len(batch) > 1 and all(theirs is marks for _, theirs in batch)
        if alike and self._insert([event for events, _ in batch for event in events], marks):
            return [True] * len(batch)
        return [not theirs.lost and self.append(events, theirs) for events, theirs in batch]

    def _insert(self, events: Events, marks: Marks) -> bool:
        rows = [self.mapper.to_stored_event(event) for event in events]
        try:
            positions = self.recorder.insert_events(rows, only_if=self._unswapped(marks)) or ()
        except IntegrityError:
            self._rows(marks, "1 = 0", [])  # Raises if a swap was the cause.
            return False
        marks.add(map(Mark.of, positions[-KEPT:], rows[-KEPT:]))
        return True

    def _is_stored(self, event: Any) -> bool:
        mine = self.mapper.to_stored_event(event)
        stored = self.recorder.select_events(mine.originator_id, gt=mine.originator_version - 1, limit=1)
        return [row.state for row in stored] == [mine.state]

    def keep_snapshots(self, snapshots: Events, marks: Marks | None = None) -> None:
        condition, parameters = self._unswapped(marks or self.marks)
        rows = [self.mapper.to_stored_event(snapshot) for snapshot in snapshots]
        with self.transaction() as sql:
            if sql.execute(f"SELECT 1 WHERE {condition}", *parameters):
                sql.execute_many(
                    f"INSERT INTO {self.snapshots_table} VALUES (?, ?, ?, ?) ON CONFLICT DO NOTHING",
                    [(row.originator_id, row.originator_version, row.topic, row.state) for row in rows],
                )

    def take_turn(self, stream: str, seconds: float) -> bool:
        """Keeps other nodes from writing to one stream for a while. False if another has the turn."""
        return True  # Only PostgreSQL has other nodes.

    def end_turn(self, stream: str) -> None:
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

    def written_since(self, position: int, limit: int) -> list[Mark]:
        """Nothing, if the marks turn out to be lost."""
        marks = self.marks
        try:
            news = self._rows(marks, f"{self.position_column} > ?", [position], limit)
        except (Swapped, ProgrammingError):  # The second, when a restore has dropped the table.
            marks.lose()
            return []
        if news and not position:
            self._read_dice_secret()  # An empty store may have been moved into.
        return news

    def witness(self, marks: Marks, stream: str, version: int) -> None:
        """Adds to the marks an event that the node is about to rely on, before the news has brought it."""
        if not self._rows(marks, "originator_id = ? AND originator_version = ?", [stream, version]):
            raise marks.lose()

    def _rows(self, marks: Marks, where: str, values: Iterable[object], limit: int = 1) -> list[Mark]:
        """One statement, so that the rows come from the very database in which the marks were found."""
        condition, parameters = self._unswapped(marks)
        rows = self.query(
            f"SELECT found.* FROM (SELECT 1 AS one WHERE {condition}) AS unswapped LEFT JOIN ("
            f"SELECT {self.position_column} AS position, originator_id, originator_version, {OPENING} AS opening"
            f" FROM {self.events_table} WHERE {where} ORDER BY 1 LIMIT {limit}) AS found ON 1 = 1 ORDER BY 1",
            *parameters,
            *values,
        )
        if not rows:
            raise marks.lose()
        found = [
            Mark(row["position"], row["originator_id"], row["originator_version"], row["opening"])
            for row in rows
            if row["position"]
        ]
        marks.add(found)
        return found

    def _unswapped(self, marks: Marks) -> Condition:
        if marks.lost:
            raise Swapped
        condition, parameters = self.still_has(marks.latest)
        return f"{self.has_trigger} AND {condition}", parameters

    def still_has(self, rows: Sequence[Mark]) -> Condition:
        is_there = (
            f"EXISTS (SELECT 1 FROM {self.events_table} WHERE {self.position_column} = ?"
            f" AND originator_id = ? AND originator_version = ? AND {OPENING} = ?)"
        )
        return " AND ".join([is_there] * len(rows)) or ALWAYS[0], [part for mark in rows for part in mark]
