"""Live events. A stream is a cursor over the log, so a stalled viewer holds one page and delays no one."""

import asyncio
from collections import Counter
from collections.abc import AsyncIterator, Iterator
from contextlib import contextmanager, suppress
from typing import Literal

from domain import limits
from domain.errors import Problem
from projections.events import TableEvent, event_view
from projections.history_queries import Search
from services.commands.approvals import Approvals, stream_of
from services.errors import TooMany
from services.queries.lookups import Lookups
from services.runtime.access import Access, AtEncounter
from services.runtime.aggregates import Aggregates

Signal = Literal["ping", "proposals"]

_PAGE = 100
_PING_SECONDS = 10


class Streams:
    def __init__(self, aggregates: Aggregates, access: Access, lookups: Lookups, approvals: Approvals) -> None:
        self._aggregates, self._access, self._lookups, self._approvals = aggregates, access, lookups, approvals
        self.open: Counter[tuple[str, str]] = Counter()
        self._closing = False

    def close(self) -> None:
        self._closing = True
        self._aggregates.wake_everyone()

    @contextmanager
    def seat_for(self, at: AtEncounter) -> Iterator[None]:
        seat = (at.campaign.id, at.caller.seat)
        if self.open[seat] >= limits.STREAMS_A_SEAT:
            raise TooMany("too_many_streams", f"A seat may have {limits.STREAMS_A_SEAT} streams open. Close one first.")
        self.open[seat] += 1
        try:
            yield
        finally:
            self.open[seat] -= 1
            if not self.open[seat]:
                del self.open[seat]

    async def follow(self, at: AtEncounter, after: int, *, proposals: bool) -> AsyncIterator[TableEvent | Signal]:
        """It ends when its token is revoked, the store fails or the server stops. The viewer then resumes."""
        watched = [at.id, at.campaign.id, *([stream_of(at.id)] if proposals else [])]
        with self._aggregates.watching(*watched) as changed, suppress(Problem):
            yield "ping"
            cursor = await self._lookups.version(at, None)
            # From the history first, which knows what has been undone since.
            async for page in self._lookups.pages(
                Search(audience=at.caller.audience, encounter=at.id, after=after, limit=_PAGE)
            ):
                await self._access.identify(at.caller.token)
                for found in page:
                    after = found.cursor
                    yield found.event
            async for news in self._live(at, changed, cursor, proposals):
                if isinstance(news, str) or news["version"] > after:
                    yield news

    async def _live(
        self, at: AtEncounter, changed: asyncio.Event, cursor: int, proposals: bool
    ) -> AsyncIterator[TableEvent | Signal]:
        clock, queue_version = asyncio.get_running_loop().time, None
        # Pings keep their own time: a gap in them must not hint at an event that the table does not see.
        next_ping = clock() + _PING_SECONDS
        while not self._closing:
            changed.clear()
            await self._access.identify(at.caller.token)
            if proposals and queue_version != (queue_version := (await self._approvals.get(at.id)).version):
                yield "proposals"
            if records := await self._aggregates.since(at.id, cursor, _PAGE):
                cursor = records[-1].originator_version
                for record in records:
                    if event := event_view(record, audience=at.caller.audience):
                        yield event
                continue
            try:
                async with asyncio.timeout_at(next_ping):
                    await changed.wait()
            except TimeoutError:
                next_ping = clock() + _PING_SECONDS
                yield "ping"
