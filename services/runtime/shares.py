"""Each campaign's share of the server. Work beyond it is queued, so a flood delays only its own table."""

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

# This is the campaign that the current task works for. It is None for work that serves them all.
WORKING_FOR: ContextVar[str | None] = ContextVar("working_for", default=None)

# A request loses its slot after this many seconds, as by then it is only waiting for its sender or a thread.
_SLOT_SECONDS = 1.0
_COMPANY_SECONDS = 5.0
_SWITCH_SECONDS = 0.000_03


class _Interruptible:
    """Shortens Python's thread switch interval while any campaign has work on a thread.

    The event loop releases the GIL at each call to a socket or the store, and would wait 5 ms to get it back from a
    busy thread, dozens of times a request. The short interval is not left on, as it slows plain commands by 5%.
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
    """Gives each campaign, or any other kind of holder, a semaphore of its own with this many permits."""

    def __init__(self, permits: int) -> None:
        self._permits = permits
        self._taken: WeakValueDictionary[Hashable, asyncio.Semaphore] = WeakValueDictionary()

    def mine(self) -> asyncio.Semaphore:
        """Returns the semaphore of the campaign that the current task works for."""
        return self.of(WORKING_FOR.get())

    def of(self, holder: Hashable) -> asyncio.Semaphore:
        return self._taken.get(holder) or self._taken.setdefault(holder, asyncio.Semaphore(self._permits))


@dataclass
class _Queue:
    # This holds the time at which each slot expires, the earliest first.
    under_way: dict[object, float] = field(default_factory=dict)
    waiting: deque[asyncio.Future[None]] = field(default_factory=deque)
    timer: asyncio.TimerHandle | None = None

    def begin(self, slot: object) -> None:
        self.under_way[slot] = time.monotonic() + _SLOT_SECONDS


class RequestQueues:
    """Limits the requests under way. Each role in a campaign has a queue, so the storyteller waits for no player."""

    def __init__(self) -> None:
        self._queues: WeakValueDictionary[tuple[str, str], _Queue] = WeakValueDictionary()
        self._last_asker, self._last_asked, self._another_asked = "", -math.inf, -math.inf

    async def take(self, campaign: str, role: str) -> Callable[[], None]:
        """Waits for a slot, and returns the function that frees it."""
        self._notice(campaign)
        queue = self._queues.get((campaign, role)) or self._queues.setdefault((campaign, role), _Queue())
        slot = asyncio.get_running_loop().create_future()

        def end() -> None:
            if queue.under_way.pop(slot, None) and queue.waiting:
                self._admit(campaign, queue)

        if not queue.waiting and self._has_free_slot(campaign, queue):
            queue.begin(slot)
            return end
        queue.waiting.append(slot)
        self._admit(campaign, queue)
        try:
            await slot
        except asyncio.CancelledError:
            end()
            raise
        return end

    def _notice(self, campaign: str) -> None:
        if campaign != self._last_asker:
            self._last_asker, self._another_asked = campaign, self._last_asked
        self._last_asked = time.monotonic()

    def _has_free_slot(self, campaign: str, queue: _Queue) -> bool:
        # Many requests at once share commits, which is quickest. But other campaigns would wait for them all, so fewer
        # are let in while another is active.
        another_asked = self._another_asked if campaign == self._last_asker else self._last_asked
        in_company = another_asked > time.monotonic() - _COMPANY_SECONDS
        return len(queue.under_way) < (limits.REQUESTS_IN_COMPANY if in_company else limits.REQUESTS_ALONE)

    def _admit(self, campaign: str, queue: _Queue) -> None:
        while queue.waiting and self._has_free_slot(campaign, queue):
            if not (slot := queue.waiting.popleft()).cancelled():
                slot.set_result(None)
                queue.begin(slot)
        if queue.waiting and not queue.timer:
            left = next(iter(queue.under_way.values())) - time.monotonic()
            queue.timer = asyncio.get_running_loop().call_later(left, self._expire_slots, campaign, queue)

    def _expire_slots(self, campaign: str, queue: _Queue) -> None:
        now, queue.timer = time.monotonic(), None
        queue.under_way = {slot: runs_out for slot, runs_out in queue.under_way.items() if runs_out > now}
        self._admit(campaign, queue)
