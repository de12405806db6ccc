"""The one way to send a feed to another system: in order, from a stored position, and from one node at a time."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Protocol

from projections.history.queries import Found
from projections.history.search import Search
from services.errors import Unavailable
from services.queries.history import History
from services.runtime.workers import Workers
from services.store.application import Store

LEASE_SECONDS = 10  # If a node dies while it is sending, the other nodes wait this long to take over.


class Destination(Protocol):
    name: str  # Its position and its lease are stored under this name.
    feed: Search  # This chooses the events, the audience and the size of a page.

    async def resume_after(self, stored: int | None) -> int:
        """Returns the cursor to go on from, given the stored one, which is None until something has been sent."""

    async def send(self, after: int, page: Sequence[Found]) -> int:
        """Sends the events that follow cursor `after`, or the first few, and returns the cursor that it reached."""


class Relay:
    """A position is stored after its page is sent, so a destination may be given a page again after a crash."""

    def __init__(self, store: Store, workers: Workers, history: History) -> None:
        self._store, self._workers, self._history = store, workers, history

    async def catch_up(self, destination: Destination) -> None:
        """Sends everything that is new, unless another node is doing so."""
        await self.alone(destination.name, partial(self.send_page, destination))

    async def alone(self, name: str, step: Callable[[], Awaitable[bool]]) -> None:
        """Repeats `step` under the lease `name` until it returns False. It does nothing if another node has that."""
        renew_lease = partial(self._store.take_lease, name, LEASE_SECONDS)
        try:
            more = True
            while more:
                # The timeout starts before the lease does, so this node stops sending before another can begin.
                async with asyncio.timeout(LEASE_SECONDS):
                    more = await self._workers.reader.run(renew_lease) and await step()
        finally:
            with suppress(Unavailable):
                await self._workers.reader.run(partial(self._store.release_lease, name))

    async def send_page(self, destination: Destination) -> bool:
        """Returns whether it made progress and more events are waiting. The caller holds the lease."""
        stored = await self._workers.reader.run(partial(self._store.position_of, destination.name))
        after = await destination.resume_after(stored)
        page, more, _ = await self._history.find(replace(destination.feed, after=after))
        reached = await destination.send(after, page) if page else after
        if reached > (stored or 0):
            await self._workers.projector.run(partial(self._store.save_position, destination.name, reached))
        return more and reached > after
