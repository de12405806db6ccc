"""The commands that every game has, with Exalted's traits and values."""

from typing import Annotated, ClassVar

from domain.errors import Refusal
from domain.games.common import adjust, cast, conditions
from domain.games.common.conditions import MOST_CONDITIONS
from domain.games.exalted3 import sight
from domain.games.exalted3.damage import Incapacitated
from domain.games.exalted3.dice import Purpose, Rolls
from domain.games.exalted3.initiative import join_fight, leave_fight, set_initiative
from domain.games.exalted3.state import Character, Scene, Traits
from domain.rulebook import scene
from domain.rulebook.command import Nothing
from domain.rulebook.play import Play
from domain.rulebook.seen import PartyOnly
from domain.values import Amount, Count, Json


class AddCharacter(cast.AddCharacter):
    __doc__ = cast.AddCharacter.__doc__

    rolls: Rolls
    traits: PartyOnly[Traits] = Traits()

    example: ClassVar[Json] = {"name": "Kira", "side": "party", "traits": {"stealth_pool": 8}}
    any_rolls = ("awareness",)
    chance_of = "that whoever is hiding stays hidden"
    character_type = Character


class RemoveCharacter(cast.RemoveCharacter):
    __doc__ = cast.RemoveCharacter.__doc__

    def play(self, play: Play[Scene]) -> Nothing:
        leave_fight(play, play.scene.characters[self.actor], "removed")
        return super().play(play)


class Values(Traits, adjust.Values):
    initiative: Amount | None = None
    damage: Count | None = None
    hiding: bool | None = None
    surrendered: bool | None = None


class Adjust(adjust.Adjust):
    __doc__ = adjust.Adjust.__doc__

    rolls: Rolls
    set: PartyOnly[Values]

    example: ClassVar[Json] = {"actor": "guard", "set": {"initiative": 6}, "reason": "A Charm"}
    any_rolls = ("awareness",)
    chance_of = "that whoever is hiding stays hidden"

    def assign(self, play: Play[Scene], character: Character) -> None:
        values = self.set
        if self.sets("damage"):
            character.damage = values.damage or 0
        if character.incapacitated and not play.before.characters[character.id].incapacitated:
            play.tell(Incapacitated(actor=character.id))
        if self.sets("surrendered"):
            character.surrendered = bool(values.surrendered)
        self._set_concealment(play.scene, character)
        if self.sets("initiative"):
            _set_initiative(play, character, values.initiative)

    def _set_concealment(self, scene: Scene, character: Character) -> None:
        if self.sets("hiding") and not self.set.hiding:
            sight.stop_hiding(character)
            return
        if (self.set.hiding or self.set.stealth) and not character.hiding:
            # The storyteller's say stands in for beating those who are there.
            character.hiding = True
            sight.hide_from(character, scene.observers_of(character))
        if self.sets("stealth"):
            character.stealth = self.set.stealth or 0


def _set_initiative(play: Play[Scene], character: Character, value: int | None) -> None:
    if value is None:
        leave_fight(play, character, "storyteller")
    elif play.scene.status != "combat":
        raise Refusal("not_in_combat", "No one has Initiative outside combat. Use `join_battle` first.")
    elif play.scene.fighting(character):
        set_initiative(play, character, value, "storyteller")
    else:
        join_fight(play, character, value, "storyteller")


class Condition(scene.Condition):
    purpose: Purpose


class SetConditions(conditions.SetConditions):
    __doc__ = conditions.SetConditions.__doc__

    conditions: PartyOnly[Annotated[tuple[Condition, ...], MOST_CONDITIONS]]

    example: ClassVar[Json] = {
        "place": "gate",
        "conditions": [{"label": "bright light", "purpose": "stealth", "amount": -2}],
    }
