"""Where a command's time goes: each stage alone in a tight loop, then each of the server's threads under load."""

from collections.abc import Callable, Iterator
from timeit import repeat

import psutil
import uvloop
from pydantic_core import to_json

from benchmarks.load import rate
from benchmarks.results import Figure, Run
from benchmarks.scene import GAME, SET_UP, SNEAK, copies, stamp, write_export
from benchmarks.throughput import CONNECTIONS
from domain.audience import Audience
from domain.campaign.aggregate import Listing
from domain.dice.roller import Roller
from domain.encounter.aggregate import evolve
from domain.encounter.decide import decide
from domain.encounter.resolve import Declaration
from domain.rulebook.admission import STORYTELLER
from domain.rulebook.play import Context
from projections.events import event_view
from projections.history_rows import index
from projections.state import state_view
from services.files import archive
from services.store.mapper import FootfallMapper
from tests.support.client import Client
from tests.support.processes import Node


def measure(run: Run) -> Iterator[Figure]:
    export = write_export(run.folder / "stages.jsonl", 2 + len(SET_UP))
    with export.open("rb") as file:
        *_, (record, encounter, _) = archive.read(file)
    mapper, listing = FootfallMapper(), Listing("Benchmark", "")
    stored = mapper.to_stored_event(record)

    def play() -> object:
        declaration = Declaration.parse(GAME, SNEAK, STORYTELLER, Context())
        return evolve(encounter, decide(encounter, declaration, Roller(b"seed", encounter.drawn), stamp()))

    stages: dict[str, Callable[[], object]] = {
        "the rules, from the body to the sealed event and new state": play,
        "the answer, with eight characters' legal actions": lambda: to_json(
            [
                event_view(record, audience=Audience.STORYTELLER),
                state_view(encounter, listing, audience=Audience.STORYTELLER),
            ]
        ),
        "the history's row": lambda: index(mapper.to_domain_event(stored)),
    }
    for name, stage in stages.items():
        yield Figure(f"Alone: {name}", 1e6 * min(repeat(stage, number=200, repeat=run.repeats)) / 200, "µs")

    with Node(run.subfolder("stages")) as node:
        campaign, server = Client(node.url).campaign(), psutil.Process(node.process.pid)
        paths = [f"{path}/commands" for path in copies(campaign, export, CONNECTIONS)]
        before = {thread.id: thread.user_time + thread.system_time for thread in server.threads()}
        uvloop.run(rate(node.url, campaign.token, paths, SNEAK, run.seconds))
        spent = [thread.user_time + thread.system_time - before.get(thread.id, 0) for thread in server.threads()]
        commands = sum(
            campaign.but(path=path.removesuffix("/commands")).get()["version"] - encounter.version for path in paths
        )
    yield Figure("Under load on SQLite: the event loop's processor time a command", 1e6 * spent[0] / commands, "µs")
    yield Figure("Under load on SQLite: the store's and projection's threads", 1e6 * sum(spent[1:]) / commands, "µs")
