"""What a long history costs: each operation, a whole replay, and memory while it is imported and exported."""

import asyncio
import json
import time
from collections import defaultdict
from collections.abc import Iterator
from random import Random
from statistics import median

import httpx2
import uvloop

from benchmarks.load import Connection
from benchmarks.memory import MEGABYTES, peak_memory
from benchmarks.results import Figure, Run
from benchmarks.scene import SNEAK, copies, write_export
from domain.encounter.aggregate import project
from services.store.chunks import read_chunks
from services.store.snapshots import SNAPSHOT_EVERY
from services.store.sqlite import SQLiteStore
from services.store.sqlite_file import FILE_NAME
from tests.support.client import Client
from tests.support.processes import Node

SHORT = 100
OPERATIONS = ("A command", "An undo", "`?at=N`", "A history page")
_ROOM = 300  # For the events that measuring adds, below the limit of 100,000.


async def _operate(
    connection: Connection, operation: str, path: str, length: int, actions: list[int], rng: Random
) -> float:
    if operation == "A command":
        began = time.perf_counter()
        answer = await connection.request(f"{path}/commands", SNEAK)
        took = time.perf_counter() - began
        actions.append(json.loads(answer)["event"]["version"])
        return took
    if operation == "An undo":
        return await connection.timed(f"{path}/undo", b'{"event": %d}' % actions.pop())
    if operation == "`?at=N`":
        # As far past a snapshot in both encounters.
        return await connection.timed(
            f"{path}?at={length - SNAPSHOT_EVERY * rng.randrange(length // SNAPSHOT_EVERY - 1) - 16}"
        )
    return await connection.timed(f"{path}/events?limit=50&after={rng.randrange(5, length - 50)}")


def measure(run: Run) -> Iterator[Figure]:
    length = run.events - _ROOM - (run.events - _ROOM - SHORT) % SNAPSHOT_EVERY
    long_file, short_file = (
        write_export(run.folder / "long.jsonl", length),
        write_export(run.folder / "short.jsonl", SHORT),
    )
    with Node(run.subfolder("history")) as node:
        campaign = Client(node.url).campaign()
        headers = {"Authorization": f"Bearer {campaign.token}"}
        with peak_memory(node) as peak, long_file.open("rb") as file:
            began = time.perf_counter()
            imported = httpx2.post(
                f"{node.url}{campaign.path}/imports", content=file, headers=headers, timeout=600, trust_env=False
            )
        yield Figure(
            f"Importing {length:,} events ({long_file.stat().st_size >> 20} MiB)", time.perf_counter() - began, "s"
        )
        yield Figure("Peak memory while importing them", peak[0], "MB", at_most=MEGABYTES)
        long = campaign.enter(imported.raise_for_status().json())
        with peak_memory(node) as peak:
            assert long.export() == long_file.read_bytes()
        yield Figure("Peak memory while exporting them", peak[0], "MB", at_most=MEGABYTES)

        short, spare = copies(campaign, short_file, 2)
        lengths, rng = {long.path: length, short: SHORT, spare: SHORT}, Random(0)
        actions = {path: [] for path in lengths}

        async def sample(operations: tuple[str, ...], rounds: int, times: dict[tuple[str, str], list[float]]) -> None:
            connection = await Connection.open(node.url, campaign.token)
            for _ in range(rounds):
                for operation in operations:
                    # The spare goes first, so that neither of the others pays for the server's own first request.
                    for path in (spare, *rng.sample([long.path, short], 2)):
                        times[operation, path].append(
                            await _operate(connection, operation, path, lengths[path], actions[path], rng)
                        )
                        await asyncio.sleep(0.01)
            connection.close()

        warm, cold = defaultdict(list), defaultdict(list)
        for operation in OPERATIONS:
            for _ in range(2 * run.repeats - 1):
                node.restart()
                uvloop.run(sample((operation,), 1, cold))
        uvloop.run(sample(OPERATIONS, 10 * run.repeats, warm))
        for times, when in ((warm, ""), (cold, ", first after a restart")):
            for operation in OPERATIONS:
                ours, theirs = (1e3 * median(times[operation, path]) for path in (long.path, short))
                yield Figure(f"{operation}{when}, against 100 events", ours, "ms", theirs, at_most=1.5)
    yield _replay(SQLiteStore(node.data / FILE_NAME), long.id, length, run.repeats)


def _replay(store: SQLiteStore, id: str, length: int, repeats: int) -> Figure:
    ours, theirs = [], []
    for _ in range(repeats):
        began = time.perf_counter()
        for page in read_chunks(store, id, 1, length):
            for row in page:
                json.loads(row.state)
        read = time.perf_counter()
        encounter = project(
            None, (store.mapper.to_domain_event(row) for page in read_chunks(store, id, 1, length) for row in page)
        )
        ours.append(time.perf_counter() - read)
        theirs.append(read - began)
        assert encounter.version == length
    return Figure("Replaying them all, against reading and `json.loads`", median(ours), "s", median(theirs), at_most=4)
