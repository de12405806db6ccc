"""The storyteller's commands, and her removal of a seat, while that seat's token holds 40 stalled connections."""

import socket
import time
from collections.abc import Iterator
from contextlib import ExitStack
from functools import partial
from statistics import median

from benchmarks.fairness import beside, set_scene
from benchmarks.results import Figure, Run
from tests.support.client import Client, Encounter
from tests.support.processes import Node

CONNECTIONS = 40


def _round(run: Run, node: Node, table: Encounter, request: str | None, tokens: int) -> tuple[float, float]:
    """In milliseconds: the commands' 99th percentile from the moment of the stall, and then a seat's removal."""
    seats = [table.campaign.seat("thief-1") for _ in range(tokens)]
    with ExitStack() as sockets:

        def stall() -> None:
            for seat in seats * CONNECTIONS if request else ():
                connection = sockets.enter_context(socket.socket())
                connection.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
                connection.connect(("127.0.0.1", node.port))
                connection.sendall(f"{request}\r\nAuthorization: Bearer {seat['token']}\r\n\r\n".encode())
            time.sleep(run.seconds)

        command, _, _ = beside(table, stall)
        table.campaign.get()  # So that the removal does not wait for a new connection.
        began = time.perf_counter()
        table.campaign.ok("DELETE", f"/seats/{seats[0]['id']}")
        removal = 1e3 * (time.perf_counter() - began)
    for seat in seats[1:]:
        table.campaign.ok("DELETE", f"/seats/{seat['id']}")
    return command, removal


def measure(run: Run) -> Iterator[Figure]:
    with Node(run.subfolder("stalls")) as node:
        campaign = Client(node.url).campaign()
        long, table = campaign.encounter(), set_scene(campaign)
        for _ in range(4 if run.tiny else 400):
            long.note("x" * 10_000)

        def medians(request: str | None, tokens: int) -> list[float]:
            play = partial(_round, run, node, table, request, tokens)
            return [median(column) for column in zip(*(play() for _ in range(run.repeats)), strict=True)]

        pages = f"GET {long.path}/events?limit=1000 HTTP/1.1"
        idle_command, idle_removal = medians(None, 1)
        for name, request, tokens in (
            ("pages", pages, 1),
            ("streams", f"GET {long.path}/stream HTTP/1.1", 1),
            ("journals", f"GET {long.path}/journal.md HTTP/1.1", 1),
            ("uploads", f"POST {table.path}/commands HTTP/1.1\r\nContent-Length: 100", 1),
            ("pages on each of six tokens", pages, 6),
        ):
            command, removal = medians(request, tokens)
            stalled = f"{CONNECTIONS} stalled {name}"
            yield Figure(f"The storyteller's command beside {stalled}", command, "ms", idle_command, at_most=3)
            yield Figure(f"Removing the seat, beside {stalled}", removal, "ms", idle_removal, at_most=3)
