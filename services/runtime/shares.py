"""Each campaign's share of the server. Work beyond it waits its turn, so a flood delays only its own table."""

import asyncio
import sys
import time
from collections import Counter, deque
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import asynccontextmanager, contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from weakref import WeakValueDictionary

from services import limits

# The campaign that the present task works for, or None for work that serves them all.
WORKING_FOR: ContextVar[str | None] = ContextVar("working_for", default=None)

_LONGEST_TURN = 1.0  # After which a request is waiting, on its sender or a thread, and need keep no one out.
_COMPANY_SECONDS = 5.0
_SWITCH_SECONDS = 0.000_03


class _Interruptible:
    """While any campaign has work on a thread, the interpreter changes hands almost as soon as it is asked to.

    A request lets go of it at each call to a socket or the store, and waits 5 ms to get it back from a busy thread,
    dozens of times over. The quick change is not left on, as it costs plain commands a twentieth of their rate.
    """

    def __init__(self) -> None:
        self._jobs, self._usual = 0, sys.getswitchinterval()

    def __enter__(self) -> None:
        self._jobs += 1
        sys.setswitchinterval(_SWITCH_SECONDS)

    def __exit__(self, *error: object) -> None:
        self._jobs -= 1
        if not self._jobs:
            sys.setswitchinterval(self._usual)


interruptible = _Interruptible()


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
    unread: Counter[object] = field(default_factory=Counter)  # Bytes of large answers, by sender.

    def next_sender(self) -> object | None:
        if self.unread.total() >= limits.UNREAD_BYTES_A_CAMPAIGN:
            return None
        return next((sender for sender in self.waiting if self.unread[sender] < limits.UNREAD_BYTES_A_TOKEN), None)


class RequestQueues:
    def __init__(self) -> None:
        self._queues: WeakValueDictionary[str, _Queue] = WeakValueDictionary()
        self._last_seen: dict[str, float] = {}  # The two campaigns that asked last.

    @asynccontextmanager
    async def take(self, campaign: str, sender: object) -> AsyncIterator[Callable[[], None]]:
        """Gives a way to end the turn early. A campaign's senders go in rotation, so no seat shuts out its table."""
        self._notice(campaign)
        queue, loop = self._queue(campaign), asyncio.get_running_loop()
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

    @contextmanager
    def unread(self, campaign: str, sender: object, size: int) -> Iterator[None]:
        """While an answer waits in memory to be read. Whoever asks for much and reads nothing gets no more turns."""
        queue = self._queue(campaign)
        queue.unread += Counter({sender: size})
        try:
            yield
        finally:
            queue.unread -= Counter({sender: size})
            self._admit(campaign, queue)

    def _queue(self, campaign: str) -> _Queue:
        return self._queues.get(campaign) or self._queues.setdefault(campaign, _Queue())

    def _notice(self, campaign: str) -> None:
        others = [seen for seen in self._last_seen.items() if seen[0] != campaign]
        self._last_seen = dict([*others[-1:], (campaign, time.monotonic())])

    def _in_company(self, campaign: str) -> bool:
        lately = time.monotonic() - _COMPANY_SECONDS
        return any(other != campaign and seen > lately for other, seen in self._last_seen.items())

    def _admit(self, campaign: str, queue: _Queue) -> None:
        # Many at once share commits, which is quickest, but whoever else comes has to wait for them all.
        most = limits.REQUESTS_IN_COMPANY if self._in_company(campaign) else limits.REQUESTS_ALONE
        while queue.waiting and queue.under_way < most and (sender := queue.next_sender()) is not None:
            turns = queue.waiting.pop(sender)
            if not (turn := turns.popleft()).cancelled():
                turn.set_result(None)
                queue.under_way += 1
            if turns:
                queue.waiting[sender] = turns
