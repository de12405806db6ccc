"""The commands that every game has, with Seln Alora's traits and values."""

from typing import Annotated, Any, ClassVar, Literal

from pydantic import Field

from domain.games.common import cast, storytelling
from domain.games.selnalora.state import Character, Element, Scene, Traits
from domain.rulebook import scene
from domain.rulebook.play import Play
from domain.values import Json


class AddCharacter(cast.AddCharacter):
    __doc__ = cast.AddCharacter.__doc__

    traits: Traits = Traits()

    example: ClassVar[Json] = {"name": "Kira", "side": "party", "traits": {"earth": "2d8+2", "air": "2d6+1"}}

    def create(self, scene: Scene, **basics: Any) -> Character:
        return Character(**basics, tactics=scene.carried.get(basics["id"], {}))


class Values(Traits, cast.Values):
    bonus_ki: Annotated[tuple[Element, ...], Field(max_length=20)] | None = None


class Adjust(cast.Adjust):
    __doc__ = cast.Adjust.__doc__

    set: Values

    example: ClassVar[Json] = {"actor": "kira", "set": {"stealth": 12}, "reason": "An Art"}

    def assign(self, play: Play[Scene], character: Character) -> None:
        if self.set.stealth is not None:
            character.set_stealth(self.set.stealth)
        if "bonus_ki" in self.set.model_fields_set:
            character.bonus_ki = self.set.bonus_ki or ()


class Condition(scene.Condition):
    purpose: Literal["stealth", "air", "earth", "water", "fire", "decay"] = Field(
        description="`stealth` is every hide and sneak, whichever element it uses."
    )


class SetConditions(storytelling.SetConditions):
    __doc__ = storytelling.SetConditions.__doc__

    conditions: Annotated[tuple[Condition, ...], storytelling.MOST_CONDITIONS]

    example: ClassVar[Json] = {"place": "yard", "conditions": [{"label": "fog", "purpose": "air", "amount": -2}]}
