"""Keeps the stored projection up with the log."""

import logging
import re
import time
from collections.abc import Callable, Mapping
from functools import partial
from typing import TypeVar

from eventsourcing.persistence import StoredEvent

from domain.campaign.aggregate import CampaignCreated, EncounterListed
from domain.encounter.records import Record
from projections.history import Founded, Listed, News, Restarted, advance
from projections.history_rows import Damaged, index
from projections.history_tables import REBUILT, REPLACED, HistoryTables, Names
from services.runtime.aggregates import Aggregates
from services.runtime.workers import LONG_PATIENCE, PATIENCE, Batches, Workers, within
from services.store.application import Store
from services.store.portions import log_portion
from services.store.restarts import RESTARTED, clock_at

T = TypeVar("T")
AtHand = Mapping[tuple[str, int], Record]  # Events that are still in memory, by encounter and version.

_SCHEMA = re.compile(r"\.v([0-9]{1,4})$")
_DELETED_AT_ONCE = 1_000

log = logging.getLogger("footfall")


def _news_of(store: Store, stored: StoredEvent, at_hand: AtHand) -> News | None:
    id, version = str(stored.originator_id), stored.originator_version
    if ":" in id and stored.topic != RESTARTED:  # Waiting actions and keys, which are no part of the history.
        return None
    try:
        if stored.topic == RESTARTED:
            return Restarted(clock_at(stored))
        # The log has the last word, but bytes that this node has just written need not be parsed again.
        if (ours := at_hand.get((id, version))) and store.mapper.to_stored_event(ours).state == stored.state:
            return index(ours)
        read = store.mapper.to_domain_event(stored)
        if isinstance(read, Record):
            return index(read)
        entry = getattr(read, "event", None)
        if isinstance(entry, EncounterListed):
            return Listed(id, entry.id, entry.listing)
        return Founded(id) if isinstance(entry, CampaignCreated) else None
    except Exception as error:  # Every table's history waits here, so nothing that one event holds may stop it.
        log.warning("Event %s of %s cannot be read: %r", version, id, error)
        return Damaged(id, version, int(found[1]) if (found := _SCHEMA.search(stored.topic)) else 1)


def _next_step(store: Store, tables: HistoryTables, position: int, at_hand: AtHand) -> Callable[[], int] | None:
    """Blocks. Reads the stretch of the log after `position`, if there is one, and gives what will commit its rows."""
    rows = log_portion(store, position)
    news = [item for row in rows if (item := _news_of(store, row, at_hand))]
    return partial(advance, tables, position, rows[-1].id, news) if rows else None


def rebuild(store: Store, progress: Callable[[int], object]) -> None:
    """Blocks. It fills new tables, so a running server answers from the old ones until the last moment."""
    HistoryTables(store).create_tables()
    for unfinished in (REBUILT, REPLACED):
        _drop(store, unfinished)
    tables, head = HistoryTables(store, REBUILT), store.head()
    tables.create_tables()
    while (position := tables.position()) < head or not tables.go_live():
        progress(position)
        if commit := _next_step(store, tables, position, {}):
            commit()
    progress(head)
    _drop(store, REPLACED)


def _drop(store: Store, names: Names) -> None:
    tables = HistoryTables(store, names)
    if store.one_writer:  # Dropping a full table would keep every other writer out for as long as it took.
        tables.create_tables()
        for table in names:
            while store.query(f"SELECT 1 FROM {table} LIMIT 1"):
                began = time.monotonic()
                with store.transaction() as sql:
                    sql.execute(
                        f"DELETE FROM {table} WHERE rowid IN (SELECT rowid FROM {table} LIMIT ?)", _DELETED_AT_ONCE
                    )
                time.sleep(2 * (time.monotonic() - began))  # Writers who wait for SQLite poll, and need a gap.
    tables.drop_tables()


class Follower:
    def __init__(self, store: Store, workers: Workers, aggregates: Aggregates) -> None:
        self._store, self._workers, self._aggregates = store, workers, aggregates
        self._tables, self._runs = HistoryTables(store), Batches(self._run)
        self.position = 0

    async def catch_up(self, patience: float = PATIENCE) -> None:
        """With everything that any node has committed so far."""
        async with within(patience):
            await self._runs.submit(None)

    async def read(self, query: Callable[[], T]) -> T:
        await self.catch_up()
        return await self._workers.reader.run(query, LONG_PATIENCE)

    async def _run(self, waiting: list[None]) -> list[None]:
        lately = self._aggregates.lately_written
        at_hand = {(e.originator_id, e.originator_version): e for e in lately if isinstance(e, Record)}
        lately.clear()
        await self._aggregates.refresh()
        goal, reader = self._aggregates.position, self._workers.reader
        while True:
            # Read each time, as another node may have advanced it.
            self.position = await reader.run(self._tables.position)
            if self.position >= goal:
                return waiting
            step = partial(_next_step, self._store, self._tables, self.position, at_hand)
            commit = await reader.run(step, LONG_PATIENCE)
            if commit is None:
                return waiting
            self.position = await self._workers.projector.run(commit, LONG_PATIENCE)
            if self.position >= goal:
                return waiting
