"""Each campaign's share of the server. Work beyond it waits its turn, so a flood delays only its own table."""

import asyncio
import math
import sys
import time
from collections import deque
from collections.abc import Callable, Hashable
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
    """So many places for each campaign, or for each of some other kind of holder, first come, first served."""

    def __init__(self, places: int) -> None:
        self._places = places
        self._taken: WeakValueDictionary[Hashable, asyncio.Semaphore] = WeakValueDictionary()

    def mine(self) -> asyncio.Semaphore:
        return self.of(WORKING_FOR.get())

    def of(self, holder: Hashable) -> asyncio.Semaphore:
        return self._taken.get(holder) or self._taken.setdefault(holder, asyncio.Semaphore(self._places))


@dataclass
class _Queue:
    under_way: dict[object, float] = field(default_factory=dict)  # When each turn runs out, the first one first.
    waiting: deque[asyncio.Future[None]] = field(default_factory=deque)
    timer: asyncio.TimerHandle | None = None

    def begin(self, turn: object) -> None:
        self.under_way[turn] = time.monotonic() + _LONGEST_TURN


class RequestQueues:
    """Turns at being worked on. Each role in a campaign has its own queue, so the storyteller waits for no player."""

    def __init__(self) -> None:
        self._queues: WeakValueDictionary[tuple[str, str], _Queue] = WeakValueDictionary()
        self._last_asker, self._last_asked, self._another_asked = "", -math.inf, -math.inf

    async def take(self, campaign: str, role: str) -> Callable[[], None]:
        """Gives the way to end the turn."""
        self._notice(campaign)
        queue = self._queues.get((campaign, role)) or self._queues.setdefault((campaign, role), _Queue())
        turn = asyncio.get_running_loop().create_future()

        def end() -> None:
            if queue.under_way.pop(turn, None) and queue.waiting:
                self._admit(campaign, queue)

        if not queue.waiting and self._has_room(campaign, queue):
            queue.begin(turn)
            return end
        queue.waiting.append(turn)
        self._admit(campaign, queue)
        try:
            await turn
        except asyncio.CancelledError:
            end()
            raise
        return end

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
        while queue.waiting and self._has_room(campaign, queue):
            if not (turn := queue.waiting.popleft()).cancelled():
                turn.set_result(None)
                queue.begin(turn)
        if queue.waiting and not queue.timer:
            left = next(iter(queue.under_way.values())) - time.monotonic()
            queue.timer = asyncio.get_running_loop().call_later(left, self._end_long_turns, campaign, queue)

    def _end_long_turns(self, campaign: str, queue: _Queue) -> None:
        now, queue.timer = time.monotonic(), None
        queue.under_way = {turn: runs_out for turn, runs_out in queue.under_way.items() if runs_out > now}
        self._admit(campaign, queue)
