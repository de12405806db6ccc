"""The example scenarios, and a rehearsal of them in memory that gives an example of each type of event."""

from collections.abc import Iterator
from pathlib import Path

from pydantic_core import to_json

from domain.dice.roller import Roller
from domain.encounter.aggregate import Encounter, project
from domain.encounter.log.events import Stamp
from domain.encounter.log.records import Record
from domain.encounter.opening import open_encounter
from domain.encounter.playing.decide import decide
from domain.encounter.playing.resolve import Declaration
from domain.encounter.publishing import publish
from domain.encounter.rewinding import undo as rewind
from domain.games.registry import GAMES
from domain.rulebook.admission import Authority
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


class _Rehearsal(list[Record]):
    def at(self, version: int) -> Encounter:
        encounter = project(None, self[:version])
        assert encounter
        return encounter

    def backwards(self, start: int, stop: int) -> Iterator[Record]:
        return reversed(self[stop - 1 : start])


def rehearse(scenario: Scenario) -> Iterator[Record]:
    game, roster = (
        GAMES[scenario.ruleset],
        {id_from(sheet["name"], ()): CharacterSheet(**sheet) for sheet in scenario.roster},
    )
    for script in scenario.encounters:
        past = _Rehearsal([open_encounter("", script.name, game, game.options(**script.options), None, _STAMP)])
        for step in script.play:
            now, sent = past.at(len(past)), command_in(step)
            if (verb := sent["type"]) in ("undo", "redo"):
                version = getattr(now, verb)
                past.append(getattr(rewind, verb)(now, past, version, _STAMP, sent | {"event": version}))
            else:
                declaration = Declaration.parse(game, to_json(sent), authority_for(step), Context(roster))
                cited = past[sent["event"] - 1] if "event" in sent else None
                past.append(decide(now, declaration, Roller(b"rehearsal", now.drawn), _STAMP, cited))
        yield from past
        yield publish(past.at(len(past)), None, _STAMP)
