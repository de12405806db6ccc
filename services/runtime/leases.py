"""A writer who has lost a race to another node takes a lease on the stream, as a plain retry could lose for ever."""

import asyncio
import time
from contextlib import suppress

from services.errors import Unavailable
from services.runtime.workers import LONG_TIMEOUT, Workers, within
from services.store.application import Store

_MOST_LOSSES = 10


class Lease:
    """A lease is only for fairness. The store's version check keeps writes correct, so one may safely expire."""

    def __init__(self, store: Store, workers: Workers, stream: str) -> None:
        self._store, self._workers, self._stream = store, workers, stream
        self._losses, self._deciding_since = 0, time.monotonic()

    async def take(self) -> None:
        self._losses += 1
        if self._losses > _MOST_LOSSES:
            raise Unavailable("overloaded", "Other nodes keep writing here first")
        # The lease lasts just long enough to decide again, as other writers wait that long if this node dies.
        seconds = 1 + 2 * (time.monotonic() - self._deciding_since)
        pause = 0.002
        async with within(LONG_TIMEOUT):
            while not await self._workers.reader.run(lambda: self._store.take_lease(self._stream, seconds)):
                await asyncio.sleep(pause := min(2 * pause, 0.05))
        self._deciding_since = time.monotonic()

    async def release(self) -> None:
        if self._losses:
            with suppress(Unavailable):
                await self._workers.reader.run(lambda: self._store.release_lease(self._stream))
