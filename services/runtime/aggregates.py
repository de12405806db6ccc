"""Cached aggregates, kept true by the log, and the one routine that writes to any of them."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable, Iterable, Iterator, Sequence
from contextlib import asynccontextmanager, contextmanager
from dataclasses import dataclass, field
from typing import Any, Generic, Protocol, TypeVar

from eventsourcing.application import AggregateNotFoundError, LRUCache

from domain.errors import NotFound
from services.runtime.workers import LONG_PATIENCE, PATIENCE, Batches, Workers, within
from services.store.application import Events, Store


class Aggregate(Protocol):
    @property
    def version(self) -> int: ...


A = TypeVar("A", bound=Aggregate)
T = TypeVar("T")
Projector = Callable[[Any, Iterable[Any]], A | None]

_CACHED = 2_000
_NEWS_PAGE = 2_000
_CATCH_UP = 64  # Further behind than this, a snapshot is quicker.


@dataclass(frozen=True)
class Decision(Generic[A, T]):
    """Events to save together, the aggregate that they leave, and what to answer once they are saved."""

    events: Events
    after: A
    answer: T


@dataclass(slots=True)
class Writing(Generic[A]):
    """One writer's hold on a stream. Decide from `state`, and `save`."""

    state: A
    _save: Callable[[Events, A], Awaitable[A | None]]

    async def save(self, events: Events, after: A) -> bool:
        """False if another node got there first. Nothing is then stored, and `state` is newer: decide again."""
        newer = await self._save(events, after)
        self.state = newer or after
        return newer is None


@dataclass(slots=True)
class _Slot:
    state: Any = None
    newest: int = 0  # The highest version known to be in the store.
    just_written: Events = ()
    lock: asyncio.Lock = field(default_factory=asyncio.Lock)


class Aggregates:
    def __init__(self, store: Store, workers: Workers) -> None:
        self._store, self._workers = store, workers
        self._slots: LRUCache[str, _Slot] = LRUCache(_CACHED)
        self._watchers: dict[str, set[asyncio.Event]] = {}
        self._refreshes = Batches(self._read_news)
        self._commits = Batches(self._commit)
        self.position = store.head()
        self.on_commit: list[Callable[[], None]] = []

    async def refresh(self) -> None:
        """Learn of everything that any node has committed so far. Simultaneous requests share one query."""
        await self._refreshes.submit(None)

    async def get(self, id: str, project: Projector[A], empty: A | None = None) -> A:
        """As of the last refresh, or later."""
        return await self._current(id, self._slot(id), project, empty)

    def load(self, id: str, project: Projector[A], known: A | None = None) -> A:
        """Blocks. From `known` onwards if it is given, and otherwise from the latest snapshot."""
        if known is not None:
            return project(known, self._store.events.get(id, gt=known.version)) or known
        try:
            state: A = self._store.repository.get(id, projector_func=project)
        except AggregateNotFoundError:
            raise NotFound("not_found", "There is nothing with that id.") from None
        return state

    @asynccontextmanager
    async def writing(self, id: str, project: Projector[A]) -> AsyncIterator[Writing[A]]:
        slot = self._slot(id)

        async def save(events: Events, after: A) -> A | None:
            if events and not await self._commits.submit(events):
                self._keep(slot, await self._workers.reader.run(lambda: self.load(id, project, slot.state)))
                return await self._current(id, slot, project, None)
            self._keep(slot, after)
            if events:
                slot.just_written = [e for e in events if e.originator_id == id] if id in self._watchers else ()
                self._committed(events)
            return None

        async with within(PATIENCE if slot.lock.locked() else None):
            await slot.lock.acquire()
        try:
            yield Writing(await self._current(id, slot, project, None), save)
        finally:
            slot.lock.release()

    async def write(
        self, id: str, project: Projector[A], decide: Callable[[A], Decision[A, T]], *, blocking: bool = False
    ) -> T:
        """Load, decide, save, and only then cache and answer. A `blocking` decision may read the store."""
        slot = self._slot(id)
        async with within(PATIENCE if slot.lock.locked() else None):
            await slot.lock.acquire()
        try:
            state = await self._current(id, slot, project, None)
            decision = (
                await self._workers.reader.run(lambda: decide(state), LONG_PATIENCE) if blocking else decide(state)
            )
            if decision.events and not await self._commits.submit(decision.events):
                decision = await self._workers.writer.run(lambda: self._decide_alone(id, project, state, decide))
            self._keep(slot, decision.after)
            if decision.events:
                slot.just_written = (
                    [e for e in decision.events if e.originator_id == id] if id in self._watchers else ()
                )
                self._committed(decision.events)
            return decision.answer
        finally:
            slot.lock.release()

    async def create(self, events: Events) -> None:
        """Save new streams, with which no one can collide."""
        await self._commits.submit(events)
        self._committed(events)

    def _committed(self, events: Events) -> None:
        for event in events:
            self._heard_of(event.originator_id, event.originator_version, own=True)
        for notify in self.on_commit:
            notify()

    @contextmanager
    def watching(self, *ids: str) -> Iterator[asyncio.Event]:
        """An event that is set whenever one of these streams grows."""
        changed = asyncio.Event()
        for id in ids:
            self._watchers.setdefault(id, set()).add(changed)
        try:
            yield changed
        finally:
            for id in ids:
                self._watchers[id].remove(changed)
                if not self._watchers[id]:
                    del self._watchers[id]

    def wake_everyone(self) -> None:
        for watchers in self._watchers.values():
            for changed in watchers:
                changed.set()

    async def since(self, id: str, version: int, limit: int) -> Events:
        """The events after `version`. A viewer who keeps up is served from memory."""
        slot = self._slot(id)
        if slot.just_written and slot.just_written[0].originator_version == version + 1:
            return slot.just_written
        if 0 < slot.newest <= version:
            return ()
        return await self._workers.reader.run(lambda: list(self._store.events.get(id, gt=version, limit=limit)))

    def _slot(self, id: str) -> _Slot:
        try:
            return self._slots.get(id)
        except KeyError:
            # Made before the load, so that news arriving during the load is not missed.
            self._slots.put(id, slot := _Slot())
            return slot

    async def _current(self, id: str, slot: _Slot, project: Projector[A], empty: A | None) -> A:
        state: A | None = slot.state
        if state is None or state.version < slot.newest:
            known = state if state and slot.newest - state.version <= _CATCH_UP else empty
            try:
                self._keep(slot, await self._workers.reader.run(lambda: self.load(id, project, known)))
            except NotFound:
                if id in self._slots.cache:  # Made-up ids must not push real aggregates out.
                    self._slots.get(id, evict=True)
                raise
        current: A = slot.state
        return current

    @staticmethod
    def _keep(slot: _Slot, state: Aggregate) -> None:
        if slot.state is None or slot.state.version < state.version:
            slot.state, slot.newest = state, max(slot.newest, state.version)

    def _decide_alone(
        self, id: str, project: Projector[A], state: A, decide: Callable[[A], Decision[A, T]]
    ) -> Decision[A, T]:
        # A plain retry could lose to a busy node for ever.
        with self._store.exclusively() as save:
            decision = decide(self.load(id, project, state))
            if decision.events:
                save(decision.events)
        return decision

    async def _commit(self, batch: list[Events]) -> Sequence[bool]:
        return await self._workers.writer.run(lambda: self._store.append_together(batch))

    async def _read_news(self, waiting: list[None]) -> list[None]:
        while True:
            news = await self._workers.reader.run(lambda: self._store.written_since(self.position, _NEWS_PAGE))
            for row in news:
                self._heard_of(row["originator_id"], row["originator_version"], own=False)
                self.position = row["position"]
            if len(news) < _NEWS_PAGE:
                return waiting

    def _heard_of(self, id: str, version: int, *, own: bool) -> None:
        if id in self._slots.cache:
            slot = self._slots.get(id)
            if slot.newest >= version and not own:
                return
            slot.newest = max(slot.newest, version)
        for changed in self._watchers.get(id, ()):
            changed.set()
