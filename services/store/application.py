"""The `eventsourcing` application, and what both stores have in common."""

import secrets
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, suppress
from typing import Any

from eventsourcing.application import Application
from eventsourcing.persistence import EventStore, IntegrityError, Mapper, StoredEvent
from eventsourcing.utils import Environment, EnvType

from projections.database import Row, Transaction
from services.store.mapper import FootfallMapper

Events = Sequence[Any]


class Store(Application[str]):
    """Its methods block, so they run on worker threads."""

    events_table: str
    position_column: str
    dice_secret: bytes
    one_writer: bool  # Whether all writes must share a thread.

    def construct_env(self, name: str, env: EnvType | None = None) -> Environment:
        # Not the class's name, which would end up in table names, nor os.environ, whose stray variables would win.
        return Environment("footfall", {"IS_SNAPSHOTTING_ENABLED": "y", "ORIGINATOR_ID_TYPE": "text", **(env or {})})

    def construct_mapper(self) -> Mapper[str]:
        return FootfallMapper()

    def construct_snapshot_store(self) -> EventStore[str]:
        # The library cannot delete snapshots, so a change to their format takes a new table.
        return EventStore(self.mapper, self.factory.aggregate_recorder(purpose="snapshots_v1"))

    def query(self, statement: str, *parameters: object) -> list[Row]:
        raise NotImplementedError

    def transaction(self) -> AbstractContextManager[Transaction]:
        raise NotImplementedError

    def exclusively(self) -> AbstractContextManager[Callable[[Events], object]]:
        """Keeps every other writer out, and gives a way to save before letting them in again."""
        raise NotImplementedError

    def append(self, events: Events) -> bool:
        """False if someone else got there first."""
        try:
            self.save(*events)
        except IntegrityError:
            # The library retries when a connection drops, and may then collide with its own commit.
            mine = self.mapper.to_stored_event(events[0])
            version = mine.originator_version
            stored = self.recorder.select_events(mine.originator_id, gt=version - 1, lte=version)
            return [row.state for row in stored] == [mine.state]
        return True

    def append_together(self, batch: Sequence[Events]) -> list[bool]:
        if len(batch) > 1:
            with suppress(IntegrityError):
                self.save(*[event for events in batch for event in events])
                return [True] * len(batch)
        return [self.append(events) for events in batch]

    def keep_snapshots(self, snapshots: Events) -> None:
        assert self.snapshots
        with suppress(IntegrityError):  # They only save time.
            self.snapshots.put(snapshots)

    def head(self) -> int:
        return int(self.query(f"SELECT MAX({self.position_column}) AS head FROM {self.events_table}")[0]["head"] or 0)

    def written_since(self, position: int, limit: int) -> list[Row]:
        column = self.position_column
        return self.query(
            f"SELECT {column} AS position, originator_id, originator_version FROM {self.events_table}"
            f" WHERE {column} > ? ORDER BY {column} LIMIT {limit}",
            position,
        )

    def pages(self, id: str, up_to: int, *, snapshots: bool = False) -> Iterator[Sequence[StoredEvent]]:
        recorder = self.snapshots.recorder if snapshots and self.snapshots else self.recorder
        after = 0
        while page := recorder.select_events(id, gt=after, lte=up_to, limit=500):
            yield page
            after = page[-1].originator_version

    def remember(self, name: str, value: str | None = None) -> str:
        """The first value ever given for this name, or a new secret. It stays out of the log, and of exports."""
        with self.transaction() as sql:
            sql.execute("CREATE TABLE IF NOT EXISTS footfall_settings (name TEXT PRIMARY KEY, value TEXT)")
            sql.execute(
                "INSERT INTO footfall_settings VALUES (?, ?) ON CONFLICT DO NOTHING", name, value or secrets.token_hex()
            )
            return str(sql.execute("SELECT value FROM footfall_settings WHERE name = ?", name)[0]["value"])
