"""The ready-made heists. Each is set up in memory, and a new encounter then takes it as it would an earlier one."""

from collections import ChainMap
from collections.abc import Mapping
from dataclasses import replace
from functools import cache, cached_property
from itertools import count
from pathlib import Path
from typing import Any

from domain.games.registry import GAMES
from domain.rulebook.scene import PARTY, CharacterSheet, Scene
from domain.values import Json, Value, id_from, squashed
from services.files.scenarios import Rehearsal, Script

_FOLDER = Path(__file__).parents[2] / "examples" / "heists"


class Heist(Value):
    title: str
    ruleset: str
    pitch: str  # Any seat can read it, so it gives nothing away.
    options: Json
    start: str  # Where the party starts.
    heroes: tuple[CharacterSheet, ...]
    set_up: list[Json]  # The storyteller's commands, which make the location.

    @cached_property
    def location(self) -> Scene[Any]:
        return self._scene_after(self.set_up, {})

    def heroes_for(self, roster: Mapping[str, CharacterSheet]) -> dict[str, CharacterSheet]:
        """Returns the heroes by their roster ids. One whom the party has already is taken as the roster has her."""
        party = {id: sheet for id, sheet in roster.items() if sheet.side == PARTY}
        party_ids = {squashed(sheet.name): id for id, sheet in party.items()}
        foes_names = {squashed(sheet.name) for sheet in roster.values()} - party_ids.keys()
        heroes: dict[str, CharacterSheet] = {}
        for hero in self.heroes:
            names = (f"{hero.name} {n}" if n > 1 else hero.name for n in count(1))
            name = next(name for name in names if squashed(name) not in foes_names)
            # A hero who has been renamed still has the id of her first name.
            if (id := party_ids.get(squashed(name), id_from(name, ()))) in party and id not in heroes:
                heroes[id] = party[id]
            else:
                heroes[id_from(name, ChainMap(heroes, dict(roster)))] = replace(hero, name=name)
        return heroes

    def party(self, heroes: Mapping[str, CharacterSheet]) -> Scene[Any]:
        return self._scene_after([{"type": "add_character", "from_roster": list(heroes)}], heroes)

    def _scene_after(self, commands: list[Json], roster: Mapping[str, CharacterSheet]) -> Scene[Any]:
        script = Script(name=self.title, options=self.options, play=commands)
        return Rehearsal(GAMES[self.ruleset], script, roster).now.scene


@cache
def heists_of(ruleset: str) -> dict[str, Heist]:
    """Returns a game's heists by id, which is the file's name."""
    every = {path.stem: Heist.model_validate_json(path.read_bytes()) for path in sorted(_FOLDER.glob("*.json"))}
    return {id: heist for id, heist in every.items() if heist.ruleset == ruleset}
