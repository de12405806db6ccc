"""Cached aggregates, kept true by the log, and the one way to write to any of them."""

import asyncio
import logging
from collections import OrderedDict
from collections.abc import AsyncIterator, Awaitable, Callable, Iterable, Iterator, Sequence
from contextlib import asynccontextmanager, contextmanager
from dataclasses import dataclass, field
from functools import partial
from typing import Any, Generic, Protocol, TypeVar

from domain.errors import NotFound
from services.errors import Unavailable
from services.runtime.leases import Lease
from services.runtime.workers import LONG_PATIENCE, Batches, Workers
from services.store.application import Events, Store
from services.store.chunks import read_chunks
from services.store.loading import load
from services.store.log_tail import LogTail


class Aggregate(Protocol):
    @property
    def version(self) -> int: ...


A = TypeVar("A", bound=Aggregate)
Projector = Callable[[Any, Iterable[Any]], A | None]

_CACHED = 2_000
_NEWS_PAGE = 2_000
_CATCH_UP = 64  # Further behind than this, a snapshot is quicker.

log = logging.getLogger("footfall")


@dataclass(slots=True)
class Writing(Generic[A]):
    """One writer's hold on a stream. Decide from `state`, and `save`."""

    state: A
    _save: Callable[[Events, A], Awaitable[A | None]]

    async def save(self, events: Events, after: A) -> bool:
        """False if another node got there first. Nothing is then stored, and `state` is newer: decide again."""
        newer = await self._save(events, after)
        self.state = after if newer is None else newer
        return newer is None


@dataclass(slots=True)
class _Slot:
    id: str
    tail: LogTail
    state: Any = None
    newest: int = 0  # The highest version known to be in the store.
    just_written: Events = ()
    failures: int = 0
    lock: asyncio.Lock = field(default_factory=asyncio.Lock)

    def keep(self, state: Aggregate) -> None:
        if self.state is None or self.state.version < state.version:
            self.state, self.newest = state, max(self.newest, state.version)


class Aggregates:
    def __init__(self, store: Store, workers: Workers) -> None:
        self._store, self._workers = store, workers
        self._slots: OrderedDict[str, _Slot] = OrderedDict()
        self._watchers: dict[str, set[asyncio.Event]] = {}
        self._refreshes = Batches(self._read_news)
        self._commits = Batches(self._commit)
        self.position = store.tail.position
        self.swaps = 0  # How often the database has turned out to be another copy. A cursor is good for one value.
        self.snapshots_due: list[Any] = []
        self.on_commit: list[Callable[[], None]] = []

    async def refresh(self) -> None:
        """Learn of everything that any node has committed so far. Simultaneous requests share one query."""
        await self._refreshes.submit(None)

    async def get(self, id: str, project: Projector[A], empty: A | None = None) -> A:
        """As of the last refresh, or later."""
        return await self._current(self._slot(id), project, empty)

    def is_latest(self, id: str, state: Aggregate) -> bool:
        slot = self._slot(id)
        return slot.state is state and slot.newest <= state.version

    async def since(self, id: str, version: int, limit: int) -> Events:
        """Events after `version`, perhaps fewer than there are. A viewer who keeps up is served from memory."""
        slot = self._slot(id)
        if slot.just_written and slot.just_written[0].originator_version == version + 1:
            return slot.just_written
        if 0 < slot.newest <= version:
            return ()

        def read() -> Events:
            if rows := next(read_chunks(self._store, id, version + 1, version + limit), ()):
                self._add_to_tail(slot, rows[-1].originator_version)
            return [self._store.mapper.to_domain_event(row) for row in rows]

        return await self._workers.reader.run(read, LONG_PATIENCE)

    @asynccontextmanager
    async def writing(self, id: str, project: Projector[A]) -> AsyncIterator[Writing[A]]:
        """Holds the stream's lock on this node, after waiting for every earlier writer, however long they take."""
        slot = self._slot(id)
        failures = slot.failures
        async with slot.lock:
            # Those who queued behind a failure would each wait as long again for the same one.
            if slot.failures > failures:
                raise Unavailable
            lease = Lease(self._store, self._workers, id)
            try:
                yield Writing(await self._current(slot, project, None), partial(self._save, slot, project, lease))
            except Unavailable:
                slot.failures += 1
                raise
            finally:
                await lease.end()

    async def create(self, events: Events) -> bool:
        """Save new streams. False if one of them, such as an idempotency key's, is there already."""
        return await self._append(events, self._store.tail)

    async def save_snapshots(self, patience: float) -> None:
        if due := self.snapshots_due.copy():
            self.snapshots_due.clear()
            await self._workers.writer.run(partial(self._store.keep_snapshots, due, self._store.tail), patience)

    @contextmanager
    def watching(self, changed: asyncio.Event, *ids: str) -> Iterator[None]:
        """Sets the event whenever one of these streams grows, or `swaps` does."""
        for id in ids:
            self._watchers.setdefault(id, set()).add(changed)
        try:
            yield
        finally:
            for id in ids:
                self._watchers[id].remove(changed)
                if not self._watchers[id]:
                    del self._watchers[id]
                    if slot := self._slots.get(id):
                        slot.just_written = ()

    def watchers_of(self, id: str) -> int:
        return len(self._watchers.get(id, ()))

    def wake_everyone(self) -> None:
        for watchers in self._watchers.values():
            for changed in watchers:
                changed.set()

    def _slot(self, id: str) -> _Slot:
        if slot := self._slots.get(id):
            self._slots.move_to_end(id)
            return slot
        # Made before the load, so that news arriving during the load is not missed.
        slot = self._slots[id] = _Slot(id, self._store.tail)
        if len(self._slots) > _CACHED:
            self._slots.popitem(last=False)
        return slot

    async def _current(self, slot: _Slot, project: Projector[A], empty: A | None) -> A:
        state: A | None = slot.state
        if state is None or state.version < slot.newest:
            known = state if state and slot.newest - state.version <= _CATCH_UP else empty
            try:
                return await self._reload(slot, project, known)
            except NotFound:
                self._slots.pop(slot.id, None)  # Made-up ids must not push real aggregates out.
                raise
        return state

    async def _reload(self, slot: _Slot, project: Projector[A], known: A | None) -> A:
        def read() -> A:
            state: A = load(self._store, slot.id, project, known)
            self._add_to_tail(slot, state.version)
            return state

        slot.keep(await self._workers.reader.run(read, LONG_PATIENCE))
        current: A = slot.state
        return current

    def _add_to_tail(self, slot: _Slot, version: int) -> None:
        if version > slot.newest:
            self._store.add_to_tail(slot.tail, slot.id, version)

    async def _save(self, slot: _Slot, project: Projector[A], lease: Lease, events: Events, after: A) -> A | None:
        """The newer state, if another node got there first."""
        if events and not await self._append(events, slot.tail):
            await lease.take()
            known: A = slot.state
            return await self._reload(slot, project, known)
        slot.keep(after)
        if events:
            slot.just_written = [e for e in events if e.originator_id == slot.id] if slot.id in self._watchers else ()
        return None

    async def _append(self, events: Events, tail: LogTail) -> bool:
        stored = await self._commits.submit((events, tail))
        if tail.lost:
            raise Unavailable("store_swapped", "The store has just been replaced by another copy")
        if stored:
            for event in events:
                self._heard_of(event.originator_id, event.originator_version, own=True)
            for notify in self.on_commit:
                notify()
        return stored

    async def _commit(self, batch: list[tuple[Events, LogTail]]) -> Sequence[bool]:
        return await self._workers.writer.run(lambda: self._store.append_together(batch))

    async def _read_news(self, waiting: list[None]) -> list[None]:
        while True:
            if self._store.tail.lost:
                await self._start_afresh()
            news = await self._workers.reader.run(lambda: self._store.written_since(self.position, _NEWS_PAGE))
            for row in news:
                self._heard_of(row.stream, row.version, own=False)
                self.position = row.position
            if len(news) < _NEWS_PAGE and not self._store.tail.lost:
                return waiting

    async def _start_afresh(self) -> None:
        tail = await self._workers.writer.run(partial(self._store.open, after_swap=True))
        log.warning("The database is not the copy that this node was using. It has been read afresh.")
        self._store.tail, self.position = tail, tail.position
        self._slots.clear()
        self.snapshots_due.clear()
        self.swaps += 1
        self.wake_everyone()

    def _heard_of(self, id: str, version: int, *, own: bool) -> None:
        if slot := self._slots.get(id):
            if slot.newest >= version and not own:
                return
            slot.newest = max(slot.newest, version)
        for changed in self._watchers.get(id, ()):
            changed.set()
