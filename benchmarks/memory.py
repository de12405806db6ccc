"""Resident memory."""

import asyncio
import json
import threading
from collections.abc import Iterator
from contextlib import contextmanager

import psutil
import uvloop

from benchmarks.load import Connection
from benchmarks.results import Figure, Run
from benchmarks.scene import SET_UP, SNEAK
from tests.support.client import Campaign, Client
from tests.support.processes import Node

MEGABYTES = 300


@contextmanager
def peak_memory(node: Node) -> Iterator[list[float]]:
    process, done = psutil.Process(node.process.pid), threading.Event()
    peak = [process.memory_info().rss / 1e6]

    def watch() -> None:
        while not done.wait(0.02):
            peak[0] = max(peak[0], process.memory_info().rss / 1e6)

    watcher = threading.Thread(target=watch)
    watcher.start()
    try:
        yield peak
    finally:
        done.set()
        watcher.join()


async def open_tables(campaigns: list[Campaign], each: int) -> list[list[str]]:
    """Opens encounters in each campaign, and plays the set-up and one sneak in them."""

    async def fill(campaign: Campaign) -> list[str]:
        connection, paths = await Connection.open(campaign.url, campaign.token), []
        for _ in range(each):
            opened = json.loads(await connection.request(f"{campaign.path}/encounters", b'{"name": "Table"}'))
            paths.append(f"/v1/encounters/{opened['id']}")
            for body in (*(json.dumps(command).encode() for command in SET_UP), SNEAK):
                await connection.request(f"{paths[-1]}/commands", body)
        connection.close()
        return paths

    return await asyncio.gather(*map(fill, campaigns))


def measure(run: Run) -> Iterator[Figure]:
    with Node(run.subfolder("memory")) as node:
        campaigns = [Client(node.url).campaign() for _ in range(20)]
        with peak_memory(node) as peak:
            uvloop.run(open_tables(campaigns, run.encounters // len(campaigns)))
    yield Figure(f"Peak memory while playing in {run.encounters:,} encounters", peak[0], "MB", at_most=MEGABYTES)
