"""Work that only a client wanted is dropped once that client has hung up."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar


class Abandoned(Exception):
    """No one is left to answer."""


class Client:
    """The other end of one connection."""

    def __init__(self) -> None:
        self.gone = False
        self._queued: asyncio.Task[object] | None = None

    def hang_up(self) -> None:
        self.gone = True
        if self._queued:
            self._queued.cancel()

    @contextmanager
    def queueing(self) -> Iterator[None]:
        """Wraps a request's wait in the queue, and ends it with `Abandoned` as soon as the client hangs up."""
        if self.gone:
            raise Abandoned
        self._queued = asyncio.current_task()
        try:
            yield
        except asyncio.CancelledError:
            if self.gone:
                raise Abandoned from None
            raise
        finally:
            self._queued = None


# This is the client that the current task reads for. It is None for work that must be finished, such as a write.
READING_FOR: ContextVar[Client | None] = ContextVar("reading_for", default=None)


def check_still_wanted() -> None:
    if (client := READING_FOR.get()) and client.gone:
        raise Abandoned
