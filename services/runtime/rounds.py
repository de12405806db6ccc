"""Background loops."""

import asyncio
import logging
from collections.abc import Awaitable, Callable

log = logging.getLogger("footfall")


async def repeat(what: str, round: Callable[[], Awaitable[None]], pause: float) -> None:
    """Runs `round` for ever. A run of failures is logged only once."""
    failing = False
    while True:
        try:
            await round()
        except Exception as error:
            if not failing:
                log.warning("%s failed, and will be tried again: %r", what, error)
            failing = True
        else:
            failing = False
        await asyncio.sleep(0.5 if failing else pause)
