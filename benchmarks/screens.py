"""From sending a command to its event's arrival on each of the table's five streams."""

import asyncio
import resource
import time
from collections.abc import Iterator
from random import Random
from statistics import median, quantiles

import uvloop

from benchmarks.load import Connection
from benchmarks.memory import open_tables
from benchmarks.results import Figure, Run
from benchmarks.scene import SNEAK
from tests.support.client import Campaign, Client
from tests.support.processes import Node


async def _play(tables: list[tuple[Campaign, str]], actions: int) -> list[float]:
    rng, delays = Random(0), list[float]()

    async def seat_everyone(campaign: Campaign, path: str) -> list[Connection]:
        version = campaign.but(path=path).get()["version"]
        streams = [
            await Connection.open(campaign.url, token) for token in (campaign.token, *[campaign.seat()["token"]] * 4)
        ]
        for stream in streams:
            await stream.begin(f"{path}/stream?after={version}")
        return streams

    async def arrival(stream: Connection) -> float:
        await stream.reader.readuntil(b"data: ")
        await stream.reader.readuntil(b"\n\n")
        return time.perf_counter()

    async def play(campaign: Campaign, path: str, streams: list[Connection]) -> None:
        sender, first = await Connection.open(campaign.url, campaign.token), time.perf_counter() + 2 + rng.random()
        for n in range(1 + actions):
            await asyncio.sleep(first + n - time.perf_counter())
            sent = time.perf_counter()
            _, *arrivals = await asyncio.gather(sender.request(f"{path}/commands", SNEAK), *map(arrival, streams))
            if n:  # The first warms up, and would otherwise be the whole of one table's 99th percentile.
                delays.extend(arrived - sent for arrived in arrivals)
        for connection in (sender, *streams):
            connection.close()

    seated = [await seat_everyone(*table) for table in tables]
    await asyncio.gather(*(play(*table, streams) for table, streams in zip(tables, seated, strict=True)))
    return delays


def _percentile(tables: list[tuple[Campaign, str]], run: Run) -> float:
    return 1e3 * quantiles(uvloop.run(_play(tables, round(4 * run.seconds))), n=100, method="inclusive")[98]


def measure(run: Run) -> Iterator[Figure]:
    most = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    resource.setrlimit(resource.RLIMIT_NOFILE, (min(4_096, most), most))
    with Node(run.subfolder("screens")) as node:
        campaigns = [Client(node.url).campaign() for _ in range(run.tables)]
        tables = [(c, paths[0]) for c, paths in zip(campaigns, uvloop.run(open_tables(campaigns, 1)), strict=True)]
        pairs = [[_percentile(playing, run) for playing in (tables[:1], tables)] for _ in range(run.repeats)]
    idle, busy = zip(*pairs, strict=True)
    measured = f"Command to screen, 99th percentile, {run.tables} tables against one"
    yield Figure(measured, median(busy), "ms", median(idle), at_most=10)
    yield Figure(f"The same, in the worst run with {run.tables}", max(busy), "ms", median(idle))
