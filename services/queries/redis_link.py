"""Redis wakes the other nodes and carries the outgoing feed. It holds nothing that the log does not."""

import asyncio
import secrets
from contextlib import suppress
from typing import Any

from pydantic_core import to_json
from redis.asyncio import Redis
from redis.exceptions import WatchError

from projections.history_search import Search
from services.queries.history import History
from services.runtime.aggregates import Aggregates

WAKE_CHANNEL = "footfall:wake"
FEED = "footfall:feed"
FEED_LENGTH = 100_000


class RedisLink:
    """Each method is one round of a background loop, which logs a failure and tries again."""

    def __init__(self, url: str, aggregates: Aggregates, history: History) -> None:
        self._redis = Redis.from_url(url, socket_connect_timeout=2, socket_timeout=3)
        self._aggregates, self._history = aggregates, history
        self._node = secrets.token_hex(8).encode()
        self._committed = asyncio.Event()
        aggregates.on_commit.append(self._committed.set)

    async def announce(self) -> None:
        await self._committed.wait()
        self._committed.clear()
        await self._redis.publish(WAKE_CHANNEL, self._node)

    async def listen(self) -> None:
        async with self._redis.pubsub(ignore_subscribe_messages=True) as channel:
            await channel.subscribe(WAKE_CHANNEL)
            while True:
                senders, message = set(), await channel.get_message(timeout=1)
                while message:
                    senders.add(message["data"])
                    message = await channel.get_message(timeout=0)
                if senders - {self._node}:
                    await self._aggregates.refresh()

    async def relay(self) -> None:
        with suppress(WatchError):  # Another node is relaying, or Redis was emptied: start again from what it holds.
            while await self._relay_page():
                pass

    async def _relay_page(self) -> bool:
        """An entry's id is its place in the feed, so the stream itself says where to go on from."""
        async with self._redis.pipeline() as pipeline:
            await pipeline.watch(FEED)
            last: Any = await pipeline.xrevrange(FEED, count=1)
            after = int(last[0][0].split(b"-")[0]) if last else await self._history.cursor_before_latest(FEED_LENGTH)
            page, more, *_ = await self._history.find(Search(in_feed=True, after=after, limit=200))
            pipeline.multi()  # type: ignore[no-untyped-call]
            for cursor, campaign, encounter, event in page:
                entry = {"id": f"{encounter}:{event['version']}", "campaign": campaign, "encounter": encounter}
                fields = {**entry, "type": event["type"], "event": to_json(event)}
                pipeline.xadd(FEED, fields, id=f"{cursor}-0", maxlen=FEED_LENGTH)  # type: ignore[arg-type]
            await pipeline.execute()
        return more

    async def close(self) -> None:
        await self._redis.aclose()
