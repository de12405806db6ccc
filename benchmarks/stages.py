"""Where a player's sneak spends its time: each stage alone in a tight loop, then the server's threads under load."""

from collections.abc import Callable, Iterator
from timeit import repeat

import psutil
from pydantic_core import to_json

from benchmarks.load import ANSWERS
from benchmarks.results import Figure, Run
from benchmarks.scene import GAME, SET_UP, SNEAK, copies, stamp, write_export
from benchmarks.throughput import CONNECTIONS, players_sneaks
from domain.audience import Audience
from domain.campaign.aggregate import Listing
from domain.dice.roller import Roller
from domain.encounter.aggregate import Encounter, evolve
from domain.encounter.playing.preview import try_out
from domain.encounter.playing.recording import record
from domain.encounter.playing.resolve import Declaration, Resolution, resolve
from domain.encounter.secrecy.knowledge import cut_down
from domain.rulebook.admission import Authority
from domain.rulebook.play import Context
from projections.history.rows import index
from projections.live.events import event_view
from projections.live.state import state_view
from services.files import archive
from tests.support.client import Client
from tests.support.processes import Node

_IN_A_ROW = 5  # So few that some tries go uninterrupted, even on a busy machine.


def _stages(encounter: Encounter) -> dict[str, Callable[[], object]]:
    player, listing = Authority(frozenset(["thief-1"]), Audience.TABLE), Listing("Benchmark", "")

    def parse() -> Declaration:
        return Declaration.parse(GAME, SNEAK, player, Context())

    def play() -> Resolution:
        return resolve(GAME, encounter.scene, declaration, Roller(b"seed", encounter.drawn))

    declaration = parse()
    played = play()
    sealed = record(encounter, played, stamp())
    after = evolve(encounter, sealed)
    return {
        "reading the command": parse,
        "cutting the scene down to what the table knows": lambda: cut_down(after.scene, encounter.cut),
        "trying the sneak on that, so that no refusal tells a secret": lambda: try_out(encounter, declaration),
        "playing it on the real scene": play,
        "its event in both versions, sealed and read back": lambda: record(encounter, played, stamp()),
        "the new state": lambda: evolve(encounter, sealed),
        "the event in the answer": lambda: to_json(event_view(sealed, audience=Audience.TABLE)),
        "the history's row": lambda: index(sealed),
        "the state in a full answer": lambda: to_json(state_view(encounter, listing, audience=Audience.TABLE)),
    }


def measure(run: Run) -> Iterator[Figure]:
    export = write_export(run.folder / "stages.jsonl", 2 + len(SET_UP))
    with export.open("rb") as file:
        *_, (_, encounter, _) = archive.read(file)
    stages = _stages(encounter)
    *minimal, _ = stages.values()
    stages["all but the state, one after another"] = lambda: [stage() for stage in minimal]
    for name, stage in stages.items():
        best = min(repeat(stage, number=_IN_A_ROW, repeat=40 * run.repeats))
        yield Figure(f"Alone: {name}", 1e6 * best / _IN_A_ROW, "µs")

    with Node(run.subfolder("stages")) as node:
        campaign, server = Client(node.url).campaign(), psutil.Process(node.process.pid)
        paths = copies(campaign, export, CONNECTIONS)
        before = {thread.id: thread.user_time + thread.system_time for thread in server.threads()}
        players_sneaks(run, campaign, paths, ANSWERS["`return=minimal`"])
        spent = [thread.user_time + thread.system_time - before.get(thread.id, 0) for thread in server.threads()]
        commands = sum(campaign.but(path=path).get()["version"] - encounter.version for path in paths)
    yield Figure("Under load on SQLite, with `return=minimal`: the event loop", 1e6 * spent[0] / commands, "µs")
    yield Figure("Under the same load: the store's and the history's threads", 1e6 * sum(spent[1:]) / commands, "µs")
