"""How much a seat may store, so that no player's link can fill the disk. Each node keeps count in its memory."""

import math
import time
from collections.abc import Callable

from services import limits
from services.errors import TooMany

_DAY = 24 * 60 * 60


class Budgets:
    """A leaky bucket for each seat: what it has spent comes back evenly, at a day's budget a day."""

    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._clock = clock
        # For each campaign and seat, this is the time at which its budget will be whole again.
        self._whole_again: dict[tuple[str, str], float] = {}

    def check(self, campaign: str, seat: str) -> None:
        """Refuses a seat that is already over budget. Going by this write's size would give away its outcome."""
        if (wait := self._whole_again.get((campaign, seat), -math.inf) - _DAY - self._clock()) > 0:
            minutes, most = math.ceil(wait / 60), limits.STORED_BYTES_A_DAY // 1_000_000
            detail = f"A seat may store {most} MB a day. Try again in {minutes} min, or ask the storyteller to do it."
            raise TooMany("too_much_stored", detail, seconds=60 * minutes)

    def spend(self, campaign: str, seat: str, size: int) -> None:
        begins = max(self._clock(), self._whole_again.get((campaign, seat), -math.inf))
        self._whole_again[campaign, seat] = begins + _DAY * (size + limits.BYTES_A_WRITE) / limits.STORED_BYTES_A_DAY
