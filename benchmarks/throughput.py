"""Commands a second from 32 connections, beside the last release. It needs git and PostgreSQL."""

import asyncio
from collections.abc import Iterator
from itertools import product
from statistics import median

import uvloop

from benchmarks.load import ANSWERS, rate
from benchmarks.release import RELEASE, released_node
from benchmarks.results import Figure, Run
from benchmarks.scene import SET_UP, SNEAK
from tests.support.client import Campaign, Client
from tests.support.processes import Node, Postgres

CONNECTIONS = 32
_AIM = 0.9


def measure(run: Run) -> Iterator[Figure]:
    yield from _against_the_release("SQLite", run)
    with Postgres() as postgres:
        yield from _against_the_release("PostgreSQL", run, postgres.new_database(), postgres.new_database())


def players_sneaks(run: Run, campaign: Campaign, encounters: list[str], headers: str = "") -> float:
    """Each connection has a new seat, as one seat's open requests and what it may store are both limited."""
    seats = [campaign.seat("thief-1") for _ in encounters]

    async def together() -> float:
        rates = [
            rate(campaign.url, seat["token"], [f"{path}/commands"], SNEAK, run.seconds, headers)
            for seat, path in zip(seats, encounters, strict=True)
        ]
        return sum(await asyncio.gather(*rates))

    sneaks = uvloop.run(together())
    for seat in seats:
        campaign.ok("DELETE", f"/seats/{seat['id']}")
    return sneaks


def _tables(node: Node) -> tuple[Campaign, list[str]]:
    """A campaign with an encounter for each connection. They are played in, as the release cannot import today's."""
    campaign = Client(node.url).campaign()
    encounters = [campaign.encounter() for _ in range(CONNECTIONS)]
    for encounter, command in product(encounters, SET_UP):
        encounter.post("/commands", command)
    return campaign, [encounter.path for encounter in encounters]


def _against_the_release(
    store: str, run: Run, database: str | None = None, its_database: str | None = None
) -> Iterator[Figure]:
    with (
        released_node(run.subfolder(f"{store}-release"), database_url=its_database) as old,
        Node(run.subfolder(store), database_url=database) as new,
    ):
        now, then = _tables(new), _tables(old)
        for answer, headers in ANSWERS.items():
            pairs = [[players_sneaks(run, *tables, headers) for tables in (now, then)] for _ in range(run.repeats)]
            ours, theirs = zip(*pairs, strict=True)
            measured = f"{store}: a player's keyed sneak with {answer}, against {RELEASE}"
            yield Figure(measured, median(ours), "/s", median(theirs), at_least=_AIM)
        campaign, paths = now
        alone = players_sneaks(run, campaign, paths[:1] * CONNECTIONS)
        yield Figure(f"{store}: the full answer, with all {CONNECTIONS} connections on one encounter", alone, "/s")
