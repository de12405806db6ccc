"""Commands a second from 32 connections."""

import asyncio
import shutil
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from statistics import median

import uvloop

from benchmarks import baselines
from benchmarks.load import ANSWERS, rate
from benchmarks.results import Figure, Run
from benchmarks.scene import SET_UP, SNEAK, copies, write_export
from tests.support.client import Campaign, Client
from tests.support.processes import Node, Postgres

CONNECTIONS = 32
_NOTE = b'{"type": "note", "text": "A bell tolls."}'
_AIMS = {"`return=minimal`": 0.15, "the full answer": 0.1}


def measure(run: Run) -> Iterator[Figure]:
    fresh = write_export(run.folder / "fresh.jsonl", 1 + len(SET_UP))
    with baselines.serving("echo") as echo:
        with Node(run.subfolder("sqlite")) as node:
            yield from _against_the_echo("SQLite", run, Client(node.url).campaign(), fresh, echo)
        with Postgres() as postgres, Node(run.subfolder("postgres"), database_url=postgres.new_database()) as node:
            yield from _against_the_echo("PostgreSQL", run, Client(node.url).campaign(), fresh, echo)
    yield _against_the_stock_recipe(run)


def _sneaks(run: Run, url: str, token: str, encounters: list[str]) -> float:
    return uvloop.run(rate(url, token, [f"{path}/commands" for path in encounters], SNEAK, run.seconds))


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


def _against_the_echo(store: str, run: Run, campaign: Campaign, export: Path, echo: str) -> Iterator[Figure]:
    paths = copies(campaign, export, CONNECTIONS)
    routes, minimal = [f"{path}/commands" for path in paths], ANSWERS["`return=minimal`"]
    echoes, notes, rates = [], [], defaultdict(list)
    for _ in range(run.repeats):
        echoes.append(uvloop.run(rate(echo, campaign.token, ["/echo"] * CONNECTIONS, SNEAK, run.seconds)))
        for answer, headers in ANSWERS.items():
            rates[answer].append(players_sneaks(run, campaign, paths, headers))
        notes.append(uvloop.run(rate(campaign.url, campaign.token, routes, _NOTE, run.seconds, minimal)))
    for answer, aim in _AIMS.items():
        measured = f"{store}: a player's keyed sneak with {answer}, against a bare echo"
        yield Figure(measured, median(rates[answer]), "/s", median(echoes), at_least=aim)
    yield Figure(
        f"{store}: a keyed note with `return=minimal`, which rolls nothing", median(notes), "/s", median(echoes)
    )
    alone = players_sneaks(run, campaign, paths[:1] * CONNECTIONS)
    yield Figure(f"{store}: the full answer, with all {CONNECTIONS} connections on one encounter", alone, "/s")


def _against_the_stock_recipe(run: Run) -> Figure:
    played = write_export(run.folder / "played.jsonl", min(1_000, run.events // 10))
    with Node(run.subfolder("played")) as node:
        campaign = Client(node.url).campaign()
        paths = copies(campaign, played, CONNECTIONS)
        node.stop()
        copy = shutil.copytree(node.data, run.folder / "stock") / "footfall.sqlite"
        node.start()
        with baselines.serving("stock", copy) as stock:
            urls = (node.url, stock)
            pairs = [[_sneaks(run, url, campaign.token, paths) for url in urls] for _ in range(run.repeats)]
    ours, theirs = zip(*pairs, strict=True)
    return Figure(
        "Commands from 1,000 events on, against the stock recipe", median(ours), "/s", median(theirs), at_least=2
    )
