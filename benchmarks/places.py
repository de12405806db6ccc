"""What a large map costs: a sneak, or the passing of time, among 40 places, against a sneak among 4."""

import asyncio
import json
from collections import defaultdict
from collections.abc import Iterator
from statistics import median

import uvloop

from benchmarks.load import ANSWERS, Connection
from benchmarks.results import Figure, Run
from benchmarks.scene import SET_UP, SNEAK
from tests.support.casts import GUARD
from tests.support.client import Campaign, Client, Encounter
from tests.support.processes import Node

_FLOOR_WIDTH = 8
_THERE_AND_BACK = [json.dumps(json.loads(SNEAK) | {"to": place}).encode() for place in ("room 1", "main")]


def building(campaign: Campaign, places: int, characters: int) -> Encounter:
    """The usual eight at one end. The rest are out of their sight, and half of those patrol. Each place has a cue."""
    encounter = campaign.encounter()
    names = ["main", *(f"room {n}" for n in range(1, places))]
    for n, name in enumerate(names[1:], 1):
        encounter.play("link", between=[names[n - 1], name], sight=n % 3 == 0)
        if n >= _FLOOR_WIDTH:
            encounter.play("link", between=[names[n - _FLOOR_WIDTH], name])
        encounter.play("set_cue", name=f"Cue {n}", when={"enters": name}, text="A board creaks.")
    for command in SET_UP:
        encounter.play(**command)
    elsewhere = names[2:]
    for n in range(characters - len(encounter.get()["characters"])):
        stops = [elsewhere[(n + step) % len(elsewhere)] for step in range(3)]
        added = encounter.play("add_character", name=f"Sentry {n}", place=stops[0], traits=GUARD)
        if n % 2:
            encounter.play("set_patrol", actors=added["actors"], route=stops)
    return encounter


def _send_again(encounter: Encounter, turn: int) -> None:
    """Keeps the 40 guards who have no patrol on errands. They go in fives, to rooms out of the party's sight."""
    characters = encounter.get()["characters"].items()
    unpatrolled = [(id, c) for id, c in characters if c["side"] != "party" and "patrol" not in c][-40:]
    idle = [id for id, character in unpatrolled if not character["errand"]]
    for n in range(0, len(idle), 5):
        encounter.play("send", actors=idle[n : n + 5], to=f"room {10 + (7 * turn + n) % 30}")


async def _time_and_sneak(url: str, token: str, large: Encounter, small: str, rounds: int) -> list[float]:
    connection, passing, sneaking = await Connection.open(url, token), [], []
    connection.more_headers = ANSWERS["`return=minimal`"]
    for turn, sneak in enumerate(_THERE_AND_BACK * rounds):
        _send_again(large, turn)
        await asyncio.sleep(0.01)
        passing.append(await connection.timed(f"{large.path}/commands", b'{"type": "pass_time"}'))
        await asyncio.sleep(0.01)
        sneaking.append(await connection.timed(f"{small}/commands", sneak))
    connection.close()
    return [1000 * median(passing), 1000 * median(sneaking)]


async def _medians(url: str, token: str, paths: list[str], headers: str, rounds: int) -> list[float]:
    connection, times = await Connection.open(url, token), defaultdict(list)
    connection.more_headers = headers
    for body in _THERE_AND_BACK * rounds:
        for path in paths:
            times[path].append(await connection.timed(f"{path}/commands", body))
            await asyncio.sleep(0.005)  # The projection's work on one is not charged to the other.
    connection.close()
    return [1000 * median(times[path]) for path in paths]


def measure(run: Run) -> Iterator[Figure]:
    with Node(run.subfolder("places")) as node:
        campaign = Client(node.url).campaign()
        paths = [building(campaign, 40, 80).path, building(campaign, 4, 8).path]
        for answer, headers in ANSWERS.items():
            large, small = uvloop.run(_medians(node.url, campaign.token, paths, headers, 20 * run.repeats))
            measured = f"A command among 40 places and 80 characters, against 4 and 8, with {answer}"
            yield Figure(measured, large, "ms", small, at_most=3)
        guarded, rounds = building(campaign, 40, 84), 2 if run.tiny else 20 * run.repeats
        large, small = uvloop.run(_time_and_sneak(node.url, campaign.token, guarded, paths[1], rounds))
        measured = "`pass_time` among 40 places and 80 guards, half on errands, against that sneak among 4 and 8"
        yield Figure(f"{measured}, with `return=minimal`", large, "ms", small, at_most=4)
