"""The server's processor time for one action, with the storyteller's screen and four phones open and with none."""

import asyncio
from collections.abc import Iterator
from statistics import median

import psutil
import uvloop

from benchmarks.load import Connection
from benchmarks.memory import open_tables
from benchmarks.results import Figure, Run
from benchmarks.scene import SNEAK
from tests.support.client import Client
from tests.support.processes import Node

_PAUSE = 0.3  # Long enough that each action is projected on its own, as at a table.


async def _cost(node: Node, path: str, sender_token: str, page_tokens: list[str], actions: int) -> float:
    sender, pages = await Connection.open(node.url, sender_token), list[Connection]()
    for token in page_tokens:
        pages.append(page := await Connection.open(node.url, token))
        await page.begin(f"{path}/stream?state=true&offers=true&last=0")
        await page.reader.readuntil(b"event: state\n")
    server = psutil.Process(node.process.pid)
    before = sum(server.cpu_times()[:2])
    for _ in range(actions):
        await sender.request(f"{path}/commands", SNEAK)
        await asyncio.gather(asyncio.sleep(_PAUSE), *(page.reader.readuntil(b"event: state\n") for page in pages))
    spent = sum(server.cpu_times()[:2]) - before
    for connection in (sender, *pages):
        connection.close()
    return 1e3 * spent / actions


def measure(run: Run) -> Iterator[Figure]:
    with Node(run.subfolder("pages")) as node:
        campaign = Client(node.url).campaign()
        ((path,),) = uvloop.run(open_tables([campaign], 1))
        table, actions = [campaign.token, *(campaign.seat()["token"] for _ in range(4))], round(8 * run.seconds)
        rounds = [
            [uvloop.run(_cost(node, path, campaign.token, pages, actions)) for pages in (table, [])]
            for _ in range(run.repeats)
        ]
    watched, alone = map(median, zip(*rounds, strict=True))
    yield Figure("Processor time for an action, five pages open against none", watched, "ms", alone)
