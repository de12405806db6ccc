"""Keeps the stored projection up with the log."""

import logging
import re
import time
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from functools import partial
from itertools import filterfalse
from typing import NamedTuple, TypeVar

from eventsourcing.persistence import StoredEvent

from domain.campaign.aggregate import CampaignCreated, EncounterListed
from domain.encounter.records import Record, split
from projections.history import Founded, Listed, News, Restarted, advance
from projections.history_rows import Damaged, Indexed, index
from projections.history_tables import REBUILT, REPLACED, HistoryTables, Names
from services.runtime.aggregates import Aggregates
from services.runtime.workers import LONG_PATIENCE, PATIENCE, Batches, Workers, within
from services.store.application import Store
from services.store.marks import KEPT, Mark
from services.store.portions import log_portion
from services.store.restarts import RESTARTED, clock_at

T = TypeVar("T")

_SCHEMA = re.compile(r"\.v([0-9]{1,4})$")
_DELETED_AT_ONCE = 1_000
_AT_HAND_SECONDS = 1.0

log = logging.getLogger("footfall")


class Prepared(NamedTuple):
    """An event's rows, worked out by its writer."""

    hash: str
    rows: Indexed
    at: float


AtHand = Mapping[tuple[str, int], Prepared]  # By encounter and version.


def prepare(records: Iterable[Record]) -> AtHand:
    prepared = {}
    for record in records:
        with suppress(Exception):  # The follower will meet the same fault, and report it.
            key = record.originator_id, record.originator_version
            prepared[key] = Prepared(record.hash, index(record), time.monotonic())
    return prepared


def _is_no_history(stored: StoredEvent) -> bool:
    """Waiting actions and keys are not."""
    return ":" in str(stored.originator_id) and stored.topic != RESTARTED


def _prepared_for(stored: StoredEvent, at_hand: AtHand) -> Indexed | None:
    """The log has the last word: another event may have taken the place of the one that was expected."""
    ours = at_hand.get((str(stored.originator_id), stored.originator_version))
    return ours.rows if ours and ours.hash == split(stored.state)[0] else None


def _news_of(store: Store, stored: StoredEvent) -> News | None:
    id, version = str(stored.originator_id), stored.originator_version
    try:
        if stored.topic == RESTARTED:
            return Restarted(clock_at(stored))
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


def next_step(store: Store, tables: HistoryTables, position: int, at_hand: AtHand) -> Callable[[], int] | None:
    """Blocks. Reads the stretch of the log after `position`, if there is one, and gives what will commit its rows."""
    rows = log_portion(store, position, lambda row: _is_no_history(row) or bool(_prepared_for(row, at_hand)))
    history = filterfalse(_is_no_history, rows)
    news = [item for row in history if (item := _prepared_for(row, at_hand) or _news_of(store, row))]
    unswapped = store.still_has([Mark.of(row.id, row) for row in rows[-KEPT:] if row.state])
    return partial(advance, tables, position, rows[-1].id, news, unswapped) if rows else None


def rebuild(store: Store, progress: Callable[[int], object]) -> None:
    """Blocks. It fills new tables, so a running server answers from the old ones until the last moment."""
    HistoryTables(store).create_tables()
    for unfinished in (REBUILT, REPLACED):
        _drop(store, unfinished)
    tables, head = HistoryTables(store, REBUILT), store.head()
    tables.create_tables()
    while (position := tables.position()) < head or not tables.go_live():
        progress(position)
        if commit := next_step(store, tables, position, {}):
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
        self._at_hand: dict[tuple[str, int], Prepared] = {}
        self.position = 0

    def expect(self, prepared: AtHand) -> None:
        """Every table's history waits for the follower, so a writer does what it can of that work beforehand."""
        self._at_hand |= prepared

    async def catch_up(self, patience: float = PATIENCE) -> None:
        """With everything that this node has written or heard of. A request has just asked for news, to get in."""
        async with within(patience):
            await self._runs.submit(None)

    async def read(self, query: Callable[[], T]) -> T:
        await self.catch_up()
        return await self._workers.reader.run(query, LONG_PATIENCE)

    async def _run(self, waiting: list[None]) -> list[None]:
        if self._store.marks.lost:
            await self._aggregates.refresh()
        goal, began = self._store.marks.position, time.monotonic()
        while commit := await self._workers.reader.run(partial(self._read, goal, self._at_hand.copy()), LONG_PATIENCE):
            self.position = await self._workers.projector.run(commit, LONG_PATIENCE)
            if self.position >= goal:
                break
        self._at_hand = {key: each for key, each in self._at_hand.items() if each.at > began - _AT_HAND_SECONDS}
        return waiting

    def _read(self, goal: int, at_hand: AtHand) -> Callable[[], int] | None:
        self.position = self._tables.position()  # Each time, as another node may have advanced it.
        return next_step(self._store, self._tables, self.position, at_hand) if self.position < goal else None
