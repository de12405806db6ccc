"""Keeps the stored projection up with the log."""

from collections.abc import Callable
from typing import Any, TypeVar

from eventsourcing.persistence import Tracking

from domain.errors import Unreadable
from projections.history import Gap, History
from projections.history_tables import NAME, HistoryTables
from services.errors import Unavailable
from services.runtime.aggregates import Aggregates
from services.runtime.workers import LONG_PATIENCE, PATIENCE, Batches, Workers, within
from services.store.application import Store

T = TypeVar("T")

_BATCH = 500


def next_batch(store: Store) -> tuple[History | None, int]:
    """Blocks. The rows for the next stretch of the log, if there is one, and the position that it starts from."""
    tables = HistoryTables(store)
    position = tables.max_tracking_id(NAME)
    notifications = store.recorder.select_notifications(position, _BATCH, inclusive_of_start=False)
    history = History(tables, position)
    for notification in notifications:
        event: Any
        try:
            event = store.mapper.to_domain_event(notification)
        except Unreadable:
            event = Gap(str(notification.originator_id), notification.originator_version)
        history.process_event(event, Tracking(NAME, notification.id))
    return history if notifications else None, position


def rebuild(store: Store, progress: Callable[[int], object]) -> None:
    """Blocks. Safe beside a running server, which joins in the work."""
    HistoryTables(store).clear()
    head = store.head()
    while True:
        history, position = next_batch(store)
        progress(position)
        if history is None or position >= head:
            return
        history.commit()


class Follower:
    def __init__(self, store: Store, workers: Workers, aggregates: Aggregates) -> None:
        self._store, self._workers, self._aggregates = store, workers, aggregates
        self._runs = Batches(self._run)
        self.position = 0

    async def catch_up(self, patience: float = PATIENCE) -> None:
        """With everything that any node has committed so far."""
        async with within(patience):
            await self._runs.submit(None)

    async def read(self, query: Callable[[], T], *, slow: bool = False) -> T:
        await self.catch_up()
        reached = self.position

        def checked() -> T:
            found = query()
            if HistoryTables(self._store).max_tracking_id(NAME) < reached:
                raise Unavailable("rebuilding", "The history is being rebuilt")
            return found

        return await (self._workers.slow.run(checked, LONG_PATIENCE) if slow else self._workers.reader.run(checked))

    async def _run(self, waiting: list[None]) -> list[None]:
        # The stored position is read each time, as another node may have advanced it, or a rebuild rewound it.
        await self._aggregates.refresh()
        goal, tables = self._aggregates.position, HistoryTables(self._store)
        while True:
            self.position = await self._workers.reader.run(lambda: tables.max_tracking_id(NAME))
            if self.position >= goal:
                return waiting
            history, _ = await self._workers.reader.run(lambda: next_batch(self._store), LONG_PATIENCE)
            if history:
                await self._workers.projector.run(history.commit, LONG_PATIENCE)
