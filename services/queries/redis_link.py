"""Redis wakes the other nodes and carries the outgoing feed. It holds nothing that the log does not."""

import asyncio
import secrets
from contextlib import suppress
from typing import Any, NamedTuple

from pydantic_core import from_json, to_json
from redis.asyncio import Redis
from redis.exceptions import WatchError

from projections.history_search import Search
from services.queries.history import History
from services.runtime.aggregates import Aggregates

WAKE_CHANNEL = "footfall:wake"
FEED = "footfall:feed"
FEED_PLACE = "footfall:feed:place"  # For when the stream has been trimmed to nothing.
FEED_LENGTH = 100_000

_NO_ID = b"0-0"


class _Place(NamedTuple):
    """The last event that was relayed, and the cursor that it came after."""

    after: int
    cursor: int
    event_id: str

    @classmethod
    def of(cls, entry_id: bytes, fields: dict[bytes, bytes]) -> "_Place":
        cursor = int(fields.get(b"cursor", entry_id.partition(b"-")[0]))  # Entries from 0.1 have neither field.
        return cls(int(fields.get(b"after", cursor - 1)), cursor, from_json(fields[b"event"])["id"])


def _next_id(previous: bytes, cursor: int) -> bytes:
    """The cursor, unless Redis has been past it. An id can never go back, and consumer groups rely on that."""
    major, minor = map(int, previous.split(b"-"))
    return b"%d-%d" % max((cursor, 0), (major, minor + 1))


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
        """Redis itself says where to go on from, so any node can take over."""
        async with self._redis.pipeline() as pipeline:
            await pipeline.watch(FEED)
            stream: Any = await pipeline.xinfo_stream(FEED) if await pipeline.exists(FEED) else {}
            entry_id = stream.get("last-generated-id", _NO_ID)
            last_id, last = stream.get("last-entry") or (b"", {})
            place: _Place | None
            if last:
                place = _Place.of(last_id, last)
            else:
                kept = await pipeline.get(FEED_PLACE) if entry_id != _NO_ID else None
                place = _Place(*from_json(kept)) if kept else None
            await self._aggregates.refresh()  # Or what another node has just relayed could seem to be lost.
            pipeline.multi()  # type: ignore[no-untyped-call]
            if place and not await self._stands(place):
                if last_id:
                    pipeline.xdel(FEED, last_id)
                pipeline.delete(FEED_PLACE)
                await pipeline.execute()
                return True
            after = place.cursor if place else await self._history.cursor_before_latest(FEED_LENGTH)
            page, more, _ = await self._history.find(Search(in_feed=True, after=after, limit=200))
            for cursor, campaign, encounter, event in page:
                entry_id = _next_id(entry_id, cursor)
                fields: Any = {
                    "id": f"{encounter}:{event['version']}",
                    "cursor": cursor,
                    "after": after,
                    "campaign": campaign,
                    "encounter": encounter,
                    "type": event["type"],
                    "event": to_json(event),
                }
                pipeline.xadd(FEED, fields, id=entry_id, maxlen=FEED_LENGTH)
                place, after = _Place(after, cursor, event["id"]), cursor
            if page:
                pipeline.set(FEED_PLACE, to_json(place))
            await pipeline.execute()
        return more

    async def _stands(self, place: _Place) -> bool:
        """False if a restore has taken that event out of the log."""
        page = (await self._history.find(Search(in_feed=True, after=place.after, limit=1))).found
        return [(found.cursor, found.event["id"]) for found in page] == [(place.cursor, place.event_id)]

    async def close(self) -> None:
        await self._redis.aclose()
