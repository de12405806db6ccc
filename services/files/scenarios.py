"""The example scenarios, and a rehearsal of them in memory that gives an example of each type of event."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from pydantic_core import to_json

from domain.dice.roller import Roller
from domain.encounter.aggregate import Encounter, evolve, project
from domain.encounter.log.events import Stamp
from domain.encounter.log.records import Record
from domain.encounter.opening import open_encounter
from domain.encounter.playing.decide import decide
from domain.encounter.playing.resolve import Declaration
from domain.encounter.publishing import publish
from domain.encounter.rewinding import undo as rewind
from domain.games.registry import GAMES
from domain.rulebook.admission import Authority
from domain.rulebook.game import Game
from domain.rulebook.play import Context
from domain.rulebook.scene import CharacterSheet
from domain.values import Json, Value, id_from

_FOLDER = Path(__file__).parents[2] / "examples" / "scenarios"
_STAMP = Stamp("0123456789abcdef" * 2, "2026-03-14T19:30:00.000Z", "storyteller", "Storyteller")


class Script(Value):
    name: str
    options: Json
    play: list[Json]  # Each step is a command, `undo` or `redo`. A player's step has the seat's name in `by`.


class Scenario(Value):
    campaign: str
    ruleset: str
    roster: list[Json]
    seats: dict[str, list[str]]
    encounters: list[Script]


def scenarios() -> list[Scenario]:
    return [Scenario.model_validate_json(path.read_bytes()) for path in sorted(_FOLDER.glob("*.json"))]


def command_in(step: Json) -> Json:
    return {name: value for name, value in step.items() if name != "by"}


def authority_for(step: Json) -> Authority:
    """Every step has the storyteller's authority, even a player's, as a script enters the other side's dice too."""
    return Authority(on_behalf="by" in step)


class Rehearsal:
    """A script, played in memory."""

    def __init__(self, game: Game[Any], script: Script, roster: Mapping[str, CharacterSheet]) -> None:
        self.records = [open_encounter("", script.name, game, game.options(**script.options), None, _STAMP)]
        self.now = self.at(1)
        for step in script.play:
            self.records.append(self._played(step, Context(roster)))
            self.now = evolve(self.now, self.records[-1])

    def _played(self, step: Json, context: Context) -> Record:
        now, sent = self.now, command_in(step)
        if (verb := sent["type"]) in ("undo", "redo"):
            version, rewound = getattr(now, verb), rewind.undo if verb == "undo" else rewind.redo
            return rewound(now, self, version, _STAMP, sent | {"event": version})
        declaration = Declaration.parse(now.game, to_json(sent), authority_for(step), context)
        cited = self.records[sent["event"] - 1] if "event" in sent else None
        return decide(now, declaration, Roller(b"rehearsal", now.drawn), _STAMP, cited)

    def at(self, version: int) -> Encounter:
        encounter = project(None, self.records[:version])
        assert encounter
        return encounter

    def backwards(self, start: int, stop: int) -> Iterator[Record]:
        return reversed(self.records[stop - 1 : start])


def rehearse(scenario: Scenario) -> Iterator[Record]:
    roster = {id_from(sheet["name"], ()): CharacterSheet(**sheet) for sheet in scenario.roster}
    for script in scenario.encounters:
        rehearsal = Rehearsal(GAMES[scenario.ruleset], script, roster)
        yield from rehearsal.records
        yield publish(rehearsal.now, None, _STAMP)
