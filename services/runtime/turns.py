"""A writer who has lost a race to another node reserves the stream, as a plain retry could lose for ever."""

import asyncio
import time
from contextlib import suppress

from services.errors import Unavailable
from services.runtime.workers import LONG_PATIENCE, Workers, within
from services.store.application import Store

_MOST_LOSSES = 10


class Turn:
    """It only keeps things fair. The store's own checks keep them right, so a turn may safely run out."""

    def __init__(self, store: Store, workers: Workers, stream: str) -> None:
        self._store, self._workers, self._stream = store, workers, stream
        self._losses, self._deciding_since = 0, time.monotonic()

    async def take(self) -> None:
        self._losses += 1
        if self._losses > _MOST_LOSSES:
            raise Unavailable("overloaded", "Other nodes keep writing here first")
        # Time to decide again, and no more, as the stream waits this long for a node that has died.
        seconds = 1 + 2 * (time.monotonic() - self._deciding_since)
        pause = 0.002
        async with within(LONG_PATIENCE):
            while not await self._workers.reader.run(lambda: self._store.take_turn(self._stream, seconds)):
                await asyncio.sleep(pause := min(2 * pause, 0.05))
        self._deciding_since = time.monotonic()

    async def end(self) -> None:
        if self._losses:
            with suppress(Unavailable):
                await self._workers.reader.run(lambda: self._store.end_turn(self._stream))
