"""The one place where the services are wired together, started and stopped."""

import asyncio
import logging
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from functools import partial

from redis.asyncio import Redis

from domain.errors import Problem
from services.commands.approvals import Approvals
from services.commands.budgets import Budgets
from services.commands.campaigns import Campaigns
from services.commands.commit import Committer
from services.commands.encounters import Encounters
from services.commands.inviting import Inviting
from services.commands.map_imports import MapImports
from services.commands.origins import Starts
from services.commands.pictures import Pictures
from services.commands.publishing import Publishing
from services.commands.roster import Roster
from services.commands.seating import Seating
from services.commands.transfers import Transfers
from services.errors import Unavailable
from services.outgoing.discord.channels import Channels
from services.outgoing.discord.poster import Parts
from services.outgoing.discord.webhook import DiscordApi
from services.outgoing.redis_feed import RedisFeed
from services.outgoing.redis_wakeups import RedisWakeups
from services.outgoing.relay import Relay
from services.queries.catalogue import Catalogue
from services.queries.history import History
from services.queries.plans import Plans
from services.queries.readiness import Readiness
from services.queries.recaps import Recaps
from services.queries.reports import Reports
from services.queries.states import States
from services.queries.streams import Streams
from services.runtime.access import Access
from services.runtime.aggregates import Aggregates
from services.runtime.follower import Follower
from services.runtime.rounds import repeat
from services.runtime.tickets import Tickets
from services.runtime.workers import LONG_TIMEOUT, Workers
from services.store.application import Store

log = logging.getLogger("footfall")


class Services:
    def __init__(self, store: Store, owner_token: str, redis_url: str | None = None, discord_api: str = "") -> None:
        self.store, self.workers = store, Workers(one_writer=store.one_writer)
        self.aggregates = Aggregates(store, self.workers)
        self.follower = Follower(store, self.workers, self.aggregates)
        self.access = Access(self.aggregates, owner_token)
        self.tickets = Tickets(store, self.aggregates, self.access)
        self.campaigns = Campaigns(self.aggregates)
        self.seating = Seating(store, self.campaigns)
        self.inviting = Inviting(store, self.campaigns)
        budgets = Budgets()
        self.roster = Roster(self.campaigns, self.workers, budgets)
        committer = Committer(store, self.workers, self.aggregates, self.follower, budgets)
        self.pictures = Pictures(store, self.workers)
        self.plans = Plans(store, self.workers, self.pictures)
        self.encounters = Encounters(store, self.workers, self.aggregates, committer, self.pictures)
        self.map_imports = MapImports(self.workers, committer, self.encounters, self.pictures)
        self.starts = Starts(store, self.workers, self.aggregates)
        self.approvals = Approvals(committer, self.encounters)
        self.publishing = Publishing(self.workers, committer, self.campaigns, self.encounters)
        self.history = History(store, self.follower)
        self.catalogue = Catalogue(store, self.follower, self.encounters)
        self.states = States(self.workers, self.encounters, self.history)
        self.reports = Reports(store, self.workers, self.follower, self.aggregates)
        self.streams = Streams(self.workers, self.aggregates, self.access, self.history, self.encounters)
        self.transfers = Transfers(store, self.workers, self.campaigns, self.encounters, self.follower)
        self.recaps = Recaps(store, self.workers, self.aggregates, self.encounters)
        self.readiness = Readiness(store, self.workers, self.history)
        self.relay = Relay(store, self.workers, self.history)
        api = DiscordApi(discord_api)
        parts = Parts(
            store, self.workers, self.aggregates, self.campaigns, self.encounters, self.history, self.relay, api
        )
        self.discord = Channels(parts, self.recaps)
        self._redis = Redis.from_url(redis_url, socket_connect_timeout=2, socket_timeout=3) if redis_url else None

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        try:
            await self.workers.writer.run(self.store.record_restart)
        except Unavailable:  # A full disk must not keep anyone from reading.
            log.warning("The start could not be marked in the log, so the feeds' cursors go on from where they were.")
        # The upkeep also polls the log, which is what wakes streams when Redis is away.
        rounds = [repeat("Upkeep", self._upkeep, 0.25), repeat("Looking for webhooks", self.discord.keep_posting, 0.5)]
        if self._redis:
            wakeups = RedisWakeups(self._redis, self.aggregates)
            feed = RedisFeed(self._redis, self.aggregates, self.history)
            rounds += [
                repeat("Waking other nodes through Redis", wakeups.announce, 0),
                repeat("Listening to Redis", wakeups.listen, 0),
                repeat("The feed to Redis", partial(self.relay.catch_up, feed), 0.5),
            ]
        tasks = [asyncio.create_task(round) for round in rounds]
        try:
            yield
        finally:
            self.streams.close()
            for task in tasks:
                task.cancel()
            await asyncio.wait(tasks, timeout=0.3)
            await self.discord.close()
            with suppress(Problem):
                await self.aggregates.save_snapshots(timeout=0.5)
            if self._redis:
                await self._redis.aclose()
            self.workers.close()

    async def _upkeep(self) -> None:
        await self.aggregates.refresh()
        await self.follower.catch_up(LONG_TIMEOUT)
        await self.aggregates.save_snapshots(LONG_TIMEOUT)
