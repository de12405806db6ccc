"""Commands a second from 32 connections."""

import shutil
from collections.abc import Iterator
from statistics import median

import uvloop

from benchmarks import baselines
from benchmarks.load import rate
from benchmarks.results import Figure, Run
from benchmarks.scene import SET_UP, SNEAK, copies, write_export
from tests.support.client import Client
from tests.support.processes import Node, Postgres

CONNECTIONS = 32


def measure(run: Run) -> Iterator[Figure]:
    def commands(url: str, token: str, paths: list[str]) -> float:
        return uvloop.run(rate(url, token, [f"{path}/commands" for path in paths], SNEAK, run.seconds))

    fresh = write_export(run.folder / "fresh.jsonl", 1 + len(SET_UP))
    with baselines.serving("echo") as echo, Postgres() as postgres:
        for store, variables, aim in (
            ("SQLite", {}, 0.2),
            ("PostgreSQL", {"database_url": postgres.new_database()}, 0.15),
        ):
            with Node(run.subfolder(store), **variables) as node:
                campaign, ours, theirs = Client(node.url).campaign(), [], []
                for _ in range(run.repeats):
                    theirs.append(uvloop.run(rate(echo, "", ["/echo"] * CONNECTIONS, SNEAK, run.seconds)))
                    ours.append(commands(node.url, campaign.token, copies(campaign, fresh, CONNECTIONS)))
                yield Figure(
                    f"Commands, {store}, against a bare echo", median(ours), "/s", median(theirs), at_least=aim
                )
                alone = commands(node.url, campaign.token, copies(campaign, fresh, 1) * CONNECTIONS)
                yield Figure(f"Commands, {store}, all 32 on one encounter", alone, "/s")

    played = write_export(run.folder / "played.jsonl", min(1_000, run.events // 10))
    with Node(run.subfolder("played")) as node:
        campaign = Client(node.url).campaign()
        paths = copies(campaign, played, CONNECTIONS)
        node.stop()
        copy = shutil.copytree(node.data, run.folder / "stock") / "footfall.sqlite"
        node.start()
        with baselines.serving("stock", copy) as stock:
            pairs = [[commands(url, campaign.token, paths) for url in (node.url, stock)] for _ in range(run.repeats)]
    ours, theirs = zip(*pairs, strict=True)
    yield Figure(
        "Commands from 1,000 events on, against the stock recipe", median(ours), "/s", median(theirs), at_least=2
    )
