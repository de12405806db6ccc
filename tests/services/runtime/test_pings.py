"""An idle stream is woken for its pings, and news does not move them."""

import asyncio
from contextlib import closing

from services.queries import streams


def test_pings_keep_coming_and_news_brings_none(monkeypatch):
    monkeypatch.setattr(streams, "PING_SECONDS", 0.05)

    async def scene():
        with closing(streams.WakeUp()) as wake_up:
            pings = [wake_up.take_ping()]
            wake_up.flag.set()
            for _ in range(3):
                await wake_up.wait()
                pings.append(wake_up.take_ping())
        return pings

    assert asyncio.run(asyncio.wait_for(scene(), 30)) == [True, False, True, True]
