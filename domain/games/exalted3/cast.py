"""The commands that every game has, with Exalted's traits and values."""

from typing import Annotated, Any, ClassVar

from domain.errors import Refusal
from domain.games.common import cast, storytelling
from domain.games.exalted3 import sight
from domain.games.exalted3.dice import Purpose
from domain.games.exalted3.initiative import join_fight, leave_fight, set_initiative
from domain.games.exalted3.state import Character, Scene, Traits
from domain.rulebook import scene
from domain.rulebook.play import Play
from domain.values import Amount, Count, Json


class AddCharacter(cast.AddCharacter):
    __doc__ = cast.AddCharacter.__doc__

    traits: Traits = Traits()

    example: ClassVar[Json] = {"name": "Kira", "side": "party", "traits": {"stealth_pool": 8}}

    def create(self, scene: Scene, **basics: Any) -> Character:
        return Character(**basics)


class Values(Traits, cast.Values):
    initiative: Amount | None = None
    damage: Count | None = None
    hiding: bool | None = None
    surrendered: bool | None = None


class Adjust(cast.Adjust):
    __doc__ = cast.Adjust.__doc__

    set: Values

    example: ClassVar[Json] = {"actor": "guard", "set": {"initiative": 6}, "reason": "Initiative Shift"}

    def assign(self, play: Play[Scene], character: Character) -> None:
        values = self.set
        if values.damage is not None:
            character.damage = values.damage
        if values.surrendered is not None:
            character.surrendered = values.surrendered
        if values.hiding is False:
            sight.stop_hiding(character)
        elif values.hiding or values.stealth is not None:
            character.hiding = character.hiding or bool(values.hiding or values.stealth)
            character.stealth = character.stealth if values.stealth is None else values.stealth
        if "initiative" in values.model_fields_set:
            self._set_initiative(play, character, values.initiative)

    @staticmethod
    def _set_initiative(play: Play[Scene], character: Character, value: int | None) -> None:
        if value is None:
            leave_fight(character)
        elif play.scene.status != "combat":
            raise Refusal("not_in_combat", "No one has Initiative outside combat. Use `join_battle` first.")
        elif play.scene.fighting(character):
            set_initiative(play, character, value)
        else:
            join_fight(play, character, value)


class Condition(scene.Condition):
    purpose: Purpose


class SetConditions(storytelling.SetConditions):
    __doc__ = storytelling.SetConditions.__doc__

    conditions: Annotated[tuple[Condition, ...], storytelling.MOST_CONDITIONS]

    example: ClassVar[Json] = {
        "place": "gate",
        "conditions": [{"label": "bright light", "purpose": "stealth", "amount": -2}],
    }
