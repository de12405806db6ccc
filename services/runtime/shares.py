"""Each campaign's share of the server. Work beyond it waits its turn, so a flood delays only its own table."""

import asyncio
import math
import sys
import time
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager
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
    under_way: dict[object, float] = field(default_factory=dict)  # When each turn runs out, the first one first.
    waiting: dict[object, deque[asyncio.Future[None]]] = field(default_factory=dict)  # By sender, the next one first.
    unread: dict[object, int] = field(default_factory=dict)  # Bytes of large answers, by sender.
    timer: asyncio.TimerHandle | None = None

    def has_read_enough(self, sender: object) -> bool:
        return not self.unread or (
            self.unread.get(sender, 0) < limits.UNREAD_BYTES_A_TOKEN
            and sum(self.unread.values()) < limits.UNREAD_BYTES_A_CAMPAIGN
        )

    def begin(self, turn: object) -> None:
        self.under_way[turn] = time.monotonic() + _LONGEST_TURN


class RequestQueues:
    def __init__(self) -> None:
        self._queues: WeakValueDictionary[str, _Queue] = WeakValueDictionary()
        self._last_asker, self._last_asked, self._another_asked = "", -math.inf, -math.inf

    async def take(self, campaign: str, sender: object) -> Callable[[], None]:
        """Gives the way to end the turn. A campaign's senders go in rotation, so no seat shuts out its table."""
        self._notice(campaign)
        queue, turn = self._queue(campaign), asyncio.get_running_loop().create_future()

        def end() -> None:
            if queue.under_way.pop(turn, None) and queue.waiting:
                self._admit(campaign, queue)

        if not queue.waiting and self._has_room(campaign, queue) and queue.has_read_enough(sender):
            queue.begin(turn)
            return end
        queue.waiting.setdefault(sender, deque()).append(turn)
        self._admit(campaign, queue)
        try:
            await turn
        except asyncio.CancelledError:
            end()
            raise
        return end

    @contextmanager
    def unread(self, campaign: str, sender: object, size: int) -> Iterator[None]:
        """While an answer waits in memory to be read. Whoever asks for much and reads nothing gets no more turns."""
        queue = self._queue(campaign)
        queue.unread[sender] = queue.unread.get(sender, 0) + size
        try:
            yield
        finally:
            if left := queue.unread.pop(sender) - size:
                queue.unread[sender] = left
            self._admit(campaign, queue)

    def _queue(self, campaign: str) -> _Queue:
        return self._queues.get(campaign) or self._queues.setdefault(campaign, _Queue())

    def _notice(self, campaign: str) -> None:
        if campaign != self._last_asker:
            self._last_asker, self._another_asked = campaign, self._last_asked
        self._last_asked = time.monotonic()

    def _has_room(self, campaign: str, queue: _Queue) -> bool:
        # Many at once share commits, which is quickest, but whoever else comes has to wait for them all.
        another_asked = self._another_asked if campaign == self._last_asker else self._last_asked
        in_company = another_asked > time.monotonic() - _COMPANY_SECONDS
        return len(queue.under_way) < (limits.REQUESTS_IN_COMPANY if in_company else limits.REQUESTS_ALONE)

    def _admit(self, campaign: str, queue: _Queue) -> None:
        while self._has_room(campaign, queue):
            sender = next(filter(queue.has_read_enough, queue.waiting), None)
            if sender is None:
                return
            turns = queue.waiting.pop(sender)
            if not (turn := turns.popleft()).cancelled():
                turn.set_result(None)
                queue.begin(turn)
            if turns:
                queue.waiting[sender] = turns
        if queue.waiting and not queue.timer:
            left = next(iter(queue.under_way.values())) - time.monotonic()
            queue.timer = asyncio.get_running_loop().call_later(left, self._end_long_turns, campaign, queue)

    def _end_long_turns(self, campaign: str, queue: _Queue) -> None:
        now, queue.timer = time.monotonic(), None
        queue.under_way = {turn: runs_out for turn, runs_out in queue.under_way.items() if runs_out > now}
        self._admit(campaign, queue)
