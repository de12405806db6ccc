"""The commands that every game has, with Seln Alora's traits and values."""

from typing import Annotated, ClassVar, Literal

from pydantic import Field

from domain.games.common import adjust, cast, conditions
from domain.games.common.conditions import MOST_CONDITIONS
from domain.games.selnalora.challenges import Rolls
from domain.games.selnalora.state import Character, Element, Scene, Traits
from domain.rulebook import scene
from domain.rulebook.marks.seen import PartyOnly
from domain.rulebook.play import Play
from domain.values import Json


class AddCharacter(cast.AddCharacter):
    __doc__ = cast.AddCharacter.__doc__

    rolls: Rolls
    traits: PartyOnly[Traits] = Traits()

    example: ClassVar[Json] = {"name": "Kira", "side": "party", "traits": {"earth": "2d8+2", "air": "2d6+1"}}
    character_type = Character
    any_rolls = ("air",)


class Values(Traits, adjust.Values):
    bonus_ki: Annotated[tuple[Element, ...], Field(max_length=20)] | None = None


Additions = adjust.additions_to(Values)


class Adjust(adjust.Adjust):
    __doc__ = adjust.Adjust.__doc__

    rolls: Rolls
    set: PartyOnly[Values] = Values()
    add: PartyOnly[Additions | None] = None  # type: ignore[valid-type]

    example: ClassVar[Json] = {"actor": "kira", "set": {"stealth": 12}, "reason": "An Art"}
    any_rolls = ("air",)
    gaps = ("air", "earth", "water", "fire")

    def assign(self, play: Play[Scene], character: Character, values: Values) -> None:
        if "stealth" in values.model_fields_set:
            character.set_stealth(values.stealth or 0)
        if character.down:
            character.set_stealth(0)
        if "bonus_ki" in values.model_fields_set:
            character.bonus_ki = values.bonus_ki or ()


Applied = Annotated[
    Literal["stealth", "air", "earth", "water", "fire", "all", "decay", "speed"] | None,
    Field(description="`stealth` is every hide and sneak, and `all` is every Challenge. None for a tag."),
]


class Condition(scene.Condition):
    purpose: Applied = None


class AddCondition(conditions.AddCondition):
    __doc__ = conditions.AddCondition.__doc__

    purpose: PartyOnly[Applied] = None


class SetConditions(conditions.SetConditions):
    __doc__ = conditions.SetConditions.__doc__

    conditions: PartyOnly[Annotated[tuple[Condition, ...], MOST_CONDITIONS]]

    example: ClassVar[Json] = {"place": "yard", "conditions": [{"label": "fog", "purpose": "air", "amount": -2}]}
