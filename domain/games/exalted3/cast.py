"""Adding and removing characters, with Exalted's traits."""

from typing import ClassVar

from domain.games.common import cast
from domain.games.common.searching import STAYS_HIDDEN
from domain.games.exalted3.fight.initiative import leave_fight
from domain.games.exalted3.inputs import Rolls
from domain.games.exalted3.state import Character, Scene
from domain.games.exalted3.traits import Traits
from domain.rulebook.command import Nothing
from domain.rulebook.marks.seen import PartyOnly
from domain.rulebook.play import Play
from domain.values import Json


class AddCharacter(cast.AddCharacter):
    __doc__ = cast.AddCharacter.__doc__

    rolls: Rolls
    traits: PartyOnly[Traits] = Traits()

    example: ClassVar[Json] = {"name": "Kira", "side": "party", "traits": {"stealth_pool": 8}}
    any_rolls = ("awareness",)
    chance_of = STAYS_HIDDEN
    character_type = Character


class RemoveCharacter(cast.RemoveCharacter):
    __doc__ = cast.RemoveCharacter.__doc__

    def play(self, play: Play[Scene]) -> Nothing:
        leave_fight(play, play.scene.characters[self.actor], "removed")
        return super().play(play)
