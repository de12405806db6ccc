"""A feed reaches a destination in order, from a stored position, and from one node at a time."""

import asyncio

import pytest

from projections.history.search import Search
from services.wiring import Services
from tests.support.client import Client
from tests.support.databases import PostgreSQL
from tests.support.processes import OWNER


class Inbox:
    name, feed = "inbox", Search(in_feed=True, limit=2)

    def __init__(self, while_sending=None):
        self.versions, self._while_sending = [], while_sending

    async def resume_after(self, stored):
        return stored or 0

    async def send(self, after, page):
        if self._while_sending:
            await self._while_sending(page)
        self.versions += [found.event["version"] for found in page]
        return page[-1].cursor


async def relay_from_a_new_node(database, inbox):
    with database.open() as store:
        services = Services(store, OWNER)
        try:
            await services.relay.catch_up(inbox)
        finally:
            services.workers.close()
    return inbox.versions


def test_another_node_goes_on_after_the_last_page_that_was_sent(start, database):
    gate = Client(start(**database.variables).url).campaign().gate()
    gate.note()
    gate.note()

    async def fail_at_the_second_page(page):
        if page[0].event["version"] == 3:
            raise ConnectionError

    first = Inbox(fail_at_the_second_page)
    with pytest.raises(ConnectionError):
        asyncio.run(relay_from_a_new_node(database, first))
    assert (first.versions, asyncio.run(relay_from_a_new_node(database, Inbox()))) == ([1, 2], [3, 4, 5])
    assert asyncio.run(relay_from_a_new_node(database, Inbox())) == []


def test_on_postgresql_no_node_sends_while_another_does(start, postgres):
    database, rival = PostgreSQL(postgres), Inbox()
    Client(start(**database.variables).url).campaign().gate()
    sender = Inbox(lambda page: relay_from_a_new_node(database, rival))
    assert (asyncio.run(relay_from_a_new_node(database, sender)), rival.versions) == ([1, 2, 3], [])


def test_a_destination_that_accepts_nothing_is_not_asked_again_at_once(start, database):
    Client(start(**database.variables).url).campaign().gate()

    class Full(Inbox):
        async def send(self, after, page):
            assert not self.versions, "It was asked again."
            await super().send(after, page)
            return after

    assert asyncio.run(relay_from_a_new_node(database, Full())) == [1, 2]
