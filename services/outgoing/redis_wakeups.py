"""Nodes tell each other of their commits through Redis, so that live streams need not wait for the next poll."""

import asyncio
import secrets

from redis.asyncio import Redis

from services.runtime.aggregates import Aggregates

WAKE_CHANNEL = "footfall:wake"


class RedisWakeups:
    """Each method is one round of a background loop, which logs a failure and tries again."""

    def __init__(self, redis: Redis, aggregates: Aggregates) -> None:
        self._redis, self._aggregates = redis, aggregates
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
