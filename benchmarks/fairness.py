"""One table's commands and log, while another does the heaviest things that the limits allow, under a memory cap."""

import asyncio
import json
import multiprocessing
import socket
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from multiprocessing.connection import Connection as Pipe
from pathlib import Path
from statistics import quantiles
from urllib.parse import urlsplit

import httpx2
import psutil
import uvloop

from benchmarks.load import Connection, rate
from benchmarks.memory import peak_memory
from benchmarks.results import Figure, Run
from benchmarks.scene import SET_UP, SNEAK, write_export
from domain import limits
from services.limits import REQUEST_VALUES
from tests.support.casts import GUARD, KIRA
from tests.support.client import Campaign, Client, Encounter
from tests.support.processes import Node, Postgres, footfall

MEMORY_CAP = 1 << 30
_PAUSE = 0.01
_LONGEST = 600

Job = tuple[str, Callable[[], object]]


def _play(table: Encounter, pipe: Pipe) -> None:
    """In a process of its own, until it is told to stop: a sneak, then the latest page of the log."""

    async def play() -> tuple[list[float], list[float]]:
        connection = await Connection.open(table.url, table.token)
        commands, pages, end = [], [], time.monotonic() + _LONGEST
        version = json.loads(await connection.request(table.path))["version"]
        pipe.send("playing")
        while (len(commands) < 2 or not pipe.poll()) and time.monotonic() < end:
            commands.append(await connection.timed(f"{table.path}/commands", SNEAK))
            version += 1
            pages.append(await connection.timed(f"{table.path}/events?after={max(0, version - 20)}"))
            await asyncio.sleep(_PAUSE)
        return commands, pages

    pipe.send(uvloop.run(play()))


def beside(table: Encounter, job: Callable[[], object]) -> tuple[float, float, float]:
    """In milliseconds: the 99th percentiles of the commands and of the pages, and the slowest of them all."""
    ours, theirs = multiprocessing.Pipe()
    player = multiprocessing.get_context("fork").Process(target=_play, args=(table, theirs), daemon=True)
    player.start()
    theirs.close()
    ours.recv()
    job()
    ours.send("stop")
    commands, pages = ours.recv()
    player.join()
    command, page = (quantiles(times, n=100, method="inclusive")[-1] for times in (commands, pages))
    return 1e3 * command, 1e3 * page, 1e3 * max(commands + pages)


def _long(client: Client, method: str, path: str, **options: object) -> bytes:
    """A request that may take minutes. Gives the start of its answer."""
    headers = {"Authorization": f"Bearer {client.token}"}
    url = client.url + client.path + path
    with httpx2.stream(method, url, headers=headers, timeout=_LONGEST, trust_env=False, **options) as answer:
        chunks = answer.raise_for_status().iter_bytes()
        first = next(chunks)
        for _ in chunks:
            pass
    return first


def _flood(client: Client, path: str, body: bytes | None, connections: int, seconds: float) -> Callable[[], object]:
    return lambda: uvloop.run(rate(client.url, client.token, [client.path + path] * connections, body, seconds))


def _stall(client: Client, path: str, connections: int, seconds: float) -> None:
    """Asks on every connection, and reads nothing."""
    request = f"GET {client.path}{path} HTTP/1.1\r\nHost: bench\r\nAuthorization: Bearer {client.token}\r\n\r\n"
    with ExitStack() as sockets:
        for _ in range(connections):
            reader = sockets.enter_context(socket.create_connection(("127.0.0.1", urlsplit(client.url).port)))
            reader.sendall(3 * request.encode())
        time.sleep(seconds)


def set_scene(campaign: Campaign, characters: int = 8) -> Encounter:
    encounter = campaign.encounter()
    for command in SET_UP:
        encounter.play(**command)
    for left in range(characters - 8, 0, -50):
        side, traits = ("party", KIRA) if left // 50 % 2 else ("foes", GUARD)
        encounter.play("add_character", name=f"Extra {left}", side=side, traits=traits, count=min(left, 50))
    return encounter


def _jobs(run: Run, node: Node, campaign: Campaign, export: Path) -> Iterator[Job]:
    """Each is set up when it is reached, which is not measured."""

    def scaled(count: int) -> int:
        return max(2, count // 200) if run.tiny else count

    with export.open("rb") as file:
        yield f"importing {run.events - 1:,} events", lambda: _long(campaign, "POST", "/imports", content=file)
    full = campaign.enter(campaign.get("/encounters")["encounters"][0])
    yield "its first analytics", lambda: _long(campaign, "GET", "/analytics/charts")
    yield "downloading its rolls", lambda: _long(campaign, "GET", "/downloads/rolls.csv")
    yield "exporting it", lambda: _long(full, "GET", "/export")
    yield "32 readers of its largest pages", _flood(full, "/events?limit=1000", None, 32, run.seconds)
    yield "a rebuild", lambda: footfall("rebuild", "--data", node.data, **node.variables).check_returncode()
    yield "forking it", lambda: _long(full, "POST", "/forks")
    yield "undoing all of it", lambda: _long(full, "POST", "/undo", json={"event": 2})

    crowd = set_scene(campaign, 80)
    first = crowd.note()["version"]
    for _ in range(scaled(limits.AMEND_DEPTH - 1)):
        crowd.ok("POST", "/commands", content=SNEAK, headers={"Prefer": "return=minimal"})
    amendment = {"event": first, "command": {"type": "note", "text": "Amended"}}
    while (trial := crowd.request("POST", "/amend", amendment | {"dry_run": True})).status_code == 409:
        assert trial.json()["code"] == "too_far_back", trial.text
        crowd.undo(crowd.get()["undo"] - 25)  # Until it is within the limit in bytes too.
    yield "the deepest amendment, among 80", lambda: _long(crowd, "POST", "/amend", json=amendment)

    dicey = set_scene(campaign)

    def odds() -> None:
        for n in range(scaled(300)):
            rolls = {"thief-1.stealth": {"dice": 190 - n // 8, "target_number": 2 + n % 8, "successes": 20}}
            for route in ("/preview", "/commands"):
                dicey.post(route, {"type": "sneak", "actor": "thief-1", "rolls": rolls})
        _long(campaign, "GET", "/analytics", params={"encounter": dicey.id})

    yield "the odds of 300 huge pools", odds
    yield "a flood from 500 connections", _flood(set_scene(campaign), "/commands", SNEAK, scaled(500), run.seconds)
    wrong = json.dumps({"type": "hide", "actors": [0] * (REQUEST_VALUES - 10)}).encode()

    def malformed() -> None:
        with ThreadPoolExecutor(8) as senders:
            answers = senders.map(lambda _: dicey.request("POST", "/commands", content=wrong), range(scaled(40)))
            assert {answer.status_code for answer in answers} == {422}

    yield "the heaviest malformed commands", malformed
    throng = set_scene(campaign, limits.CHARACTERS)
    yield "32 senders among 200 characters", _flood(throng, "/commands", SNEAK, scaled(32), run.seconds)
    yield (
        "500 who ask for pages and never read",
        lambda: _stall(full, "/events?limit=1000", scaled(500), 4 * run.seconds),
    )


def _on(store: str, run: Run, node: Node, export: Path) -> Iterator[Figure]:
    if hasattr(psutil, "RLIMIT_DATA"):
        psutil.Process(node.process.pid).rlimit(psutil.RLIMIT_DATA, (MEMORY_CAP, MEMORY_CAP))
    table, slowest = set_scene(Client(node.url).campaign()), 0.0
    idle_command, idle_page, _ = beside(table, lambda: time.sleep(2 * run.seconds))
    with peak_memory(node) as peak:
        for name, job in _jobs(run, node, Client(node.url).campaign(), export):
            command, page, worst = beside(table, job)
            slowest = max(slowest, worst)
            yield Figure(f"{store}: a command beside {name}", command, "ms", idle_command, at_most=10)
            yield Figure(f"{store}: the log beside {name}", page, "ms", idle_page, at_most=10)
    yield Figure(f"{store}: the slowest of all those requests", slowest, "ms", at_most=1_000)
    yield Figure(f"{store}: peak memory through all of it", peak[0], "MB")


def measure(run: Run) -> Iterator[Figure]:
    export = write_export(run.folder / "full.jsonl", run.events - 1)
    with Node(run.subfolder("fair-sqlite")) as node:
        yield from _on("SQLite", run, node, export)
    if run.tiny:
        return  # One store shows that it runs.
    with Postgres() as postgres, Node(run.subfolder("fair-postgres"), database_url=postgres.new_database()) as node:
        yield from _on("PostgreSQL", run, node, export)
