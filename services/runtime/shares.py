"""Taking turns. A campaign has only so many requests under way, and the rest wait, so its flood delays itself."""

import asyncio
import time
from collections import deque
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from weakref import WeakValueDictionary

from services import limits

# The campaign that the present task works for, or None for work that serves them all.
WORKING_FOR: ContextVar[str | None] = ContextVar("working_for", default=None)

_LONGEST_TURN = 1.0  # After which a request is waiting, on its sender or a thread, and need keep no one out.
_COMPANY_SECONDS = 5.0


class Shares:
    """So many places for each campaign, first come, first served."""

    def __init__(self, places: int) -> None:
        self._places = places
        self._taken: WeakValueDictionary[str | None, asyncio.Semaphore] = WeakValueDictionary()

    def mine(self) -> asyncio.Semaphore:
        campaign = WORKING_FOR.get()
        return self._taken.get(campaign) or self._taken.setdefault(campaign, asyncio.Semaphore(self._places))


@dataclass
class _Queue:
    under_way: int = 0
    waiting: dict[object, deque[asyncio.Future[None]]] = field(default_factory=dict)  # By sender, the next one first.


class RequestQueues:
    def __init__(self) -> None:
        self._queues: dict[str, _Queue] = {}
        self._last_seen: dict[str, float] = {}  # The two campaigns that asked last.

    @asynccontextmanager
    async def take(self, campaign: str, sender: object) -> AsyncIterator[Callable[[], None]]:
        """Gives a way to end the turn early. A campaign's senders go in rotation, so no seat shuts out its table."""
        self._notice(campaign)
        queue, loop = self._queues.setdefault(campaign, _Queue()), asyncio.get_running_loop()
        turn, ended = loop.create_future(), False

        def end() -> None:
            nonlocal ended
            if not ended and not turn.cancelled():
                ended = True
                queue.under_way -= 1
                self._admit(campaign, queue)

        queue.waiting.setdefault(sender, deque()).append(turn)
        self._admit(campaign, queue)
        try:
            await turn
            timer = loop.call_later(_LONGEST_TURN, end)
            try:
                yield end
            finally:
                timer.cancel()
        finally:
            end()

    def _notice(self, campaign: str) -> None:
        others = [seen for seen in self._last_seen.items() if seen[0] != campaign]
        self._last_seen = dict([*others[-1:], (campaign, time.monotonic())])

    def _in_company(self, campaign: str) -> bool:
        lately = time.monotonic() - _COMPANY_SECONDS
        return any(other != campaign and seen > lately for other, seen in self._last_seen.items())

    def _admit(self, campaign: str, queue: _Queue) -> None:
        # Many at once share commits, which is quickest, but whoever else comes has to wait for them all.
        most = limits.REQUESTS_IN_COMPANY if self._in_company(campaign) else limits.REQUESTS_ALONE
        while queue.waiting and queue.under_way < most:
            turns = queue.waiting.pop(sender := next(iter(queue.waiting)))
            if not (turn := turns.popleft()).cancelled():
                turn.set_result(None)
                queue.under_way += 1
            if turns:
                queue.waiting[sender] = turns
        if not queue.under_way:
            del self._queues[campaign]
