"""The threads that blocking work runs on, and how long a request waits for them."""

import asyncio
import logging
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager
from contextvars import Context
from typing import Generic, TypeVar
from weakref import WeakKeyDictionary

from eventsourcing.persistence import PersistenceError

from services.errors import Unavailable
from services.runtime.clients import check_still_wanted
from services.runtime.shares import WORKING_FOR, Shares, interruptible

T = TypeVar("T")
R = TypeVar("R")

PATIENCE = 4.5
LONG_PATIENCE = 600.0

log = logging.getLogger("footfall")


def _overloaded() -> Unavailable:
    return Unavailable("overloaded", "The server or its store is too busy to answer")


@asynccontextmanager
async def within(patience: float | None) -> AsyncIterator[None]:
    """Waiting longer than this is answered as overload."""
    try:
        async with asyncio.timeout(patience):
            yield
    except TimeoutError as error:
        raise _overloaded() from error


class Lane:
    """A few threads, of which one campaign gets only its share."""

    def __init__(self, name: str, threads: int, share: int) -> None:
        self._executor = ThreadPoolExecutor(threads, name)
        self._shares = Shares(share)
        self._failures: WeakKeyDictionary[asyncio.Semaphore, int] = WeakKeyDictionary()

    async def run(self, work: Callable[[], T], patience: float = PATIENCE) -> T:
        """The wait behind a campaign's own work is not overload, so it uses up no patience."""
        if WORKING_FOR.get() is None:
            return await self._run(work, patience)
        share = self._shares.mine()
        failures = self._failures.get(share, 0)
        async with share:
            check_still_wanted()
            # Those who queued behind a failure would each wait as long again for the same one.
            if self._failures.get(share, 0) > failures:
                raise Unavailable
            try:
                with interruptible:
                    return await self._run(work, patience)
            except Unavailable:
                self._failures[share] = self._failures.get(share, 0) + 1
                raise

    async def each(self, steps: Iterator[T]) -> AsyncIterator[T]:
        """Long work, which gives its thread back after every step."""
        while (step := await self.run(lambda: next(steps, None), LONG_PATIENCE)) is not None:
            yield step

    async def _run(self, work: Callable[[], T], patience: float) -> T:
        try:
            async with within(patience):
                return await asyncio.get_running_loop().run_in_executor(self._executor, work)
        except PersistenceError as error:
            log.warning("The store failed: %s", " ".join(str(error).split()))
            raise Unavailable from error

    def close(self) -> None:
        self._executor.shutdown(wait=False, cancel_futures=True)


class Workers:
    def __init__(self, *, one_writer: bool) -> None:
        self.reader = Lane("reader", threads=6, share=2)
        self.writer = Lane("writer", threads=1, share=1)
        self.projector = self.writer if one_writer else Lane("projector", threads=1, share=1)
        self.slow = Lane("slow", threads=2, share=1)  # Analytics and transfers, which must not hold up play.
        self._passes = Shares(1)

    async def give_way(self, seconds: float = 0) -> None:
        """However many of a campaign's tasks come here at once, they go on one by one, with other work in between."""
        async with self._passes.mine():
            await asyncio.sleep(seconds)

    def close(self) -> None:
        for lane in (self.reader, self.writer, self.projector, self.slow):
            lane.close()


class Batches(Generic[T, R]):
    """Whatever arrives while one batch runs goes together in the next, so each waits for a run that starts after it."""

    def __init__(self, run: Callable[[list[T]], Awaitable[Sequence[R]]]) -> None:
        self._run = run
        self._waiting: list[tuple[T, asyncio.Future[R]]] = []
        self._task: asyncio.Task[None] | None = None

    def submit(self, item: T) -> Awaitable[R]:
        future: asyncio.Future[R] = asyncio.get_running_loop().create_future()
        self._waiting.append((item, future))
        if self._task is None or self._task.done():
            self._task = asyncio.create_task(self._drain(), context=Context())  # It works for no one campaign.
        return future

    async def _drain(self) -> None:
        while batch := [waiting for waiting in self._waiting if not waiting[1].done()]:
            self._waiting = []
            try:
                results = await self._run([item for item, _ in batch])
            except Exception as error:
                # Those who queued meanwhile would only wait as long again for the same failure.
                for _, future in [*batch, *self._waiting]:
                    if not future.done():
                        future.set_exception(error)
                continue
            for (_, future), result in zip(batch, results, strict=True):
                if not future.done():
                    future.set_result(result)
        self._waiting = []
