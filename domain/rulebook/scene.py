"""What an encounter's state holds in every game. Each game extends both classes.

Every field's value is immutable, so `Scene.copy` is cheap. Rules change such a copy, never the aggregate's own scene.
"""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Generic, Self, TypeVar

from pydantic import Field

from domain.values import Amount, Id, Json, Name, Value, same_as

PARTY = "party"
FOES = "foes"
DEFAULT_PLACE = "main"


class Condition(Value):
    """A standing modifier, such as bright light."""

    label: Name
    purpose: str = Field(description="The rolls that it applies to.")
    amount: Amount


class Traits(Value):
    """A character's sheet. None is a missing trait, never 0."""

    @cached_property
    def written(self) -> dict[str, Any]:
        return self.model_dump(mode="json", exclude_none=True)


@dataclass(frozen=True)
class Sheet:
    """A character as the campaign's roster keeps it."""

    name: str
    side: str
    traits: Json


class Options(Value):
    approval: bool = Field(default=False, title="Approve players' actions")

    def earlier_encounter(self) -> str | None:
        """An encounter of the same campaign that this one starts from."""
        return None


@dataclass(kw_only=True, eq=False)
class Character:
    id: Id
    name: str
    side: str
    place: str
    arrival: int
    traits: Traits
    roster: str | None = None
    secret: bool = False
    met: bool = False
    hiding: bool = False
    stealth: int = 0
    conditions: tuple[Condition, ...] = ()

    @property
    def known(self) -> bool:
        """Whether the table knows that this character exists."""
        return self.met and not self.secret

    @property
    def in_party(self) -> bool:
        return self.side == PARTY and not self.secret

    def counts_for(self, other: "Character") -> bool:
        """A secret character counts for nothing in the contests, flags and refusals of those who are not."""
        return not self.secret or other.secret


C = TypeVar("C", bound=Character)
T = TypeVar("T")


@dataclass(kw_only=True)
class Scene(Generic[C]):
    options: Options
    characters: dict[str, C] = field(default_factory=dict)
    status: str = "exploring"
    round: int = 0
    acting: tuple[str, ...] = ()
    alertness: int | None = None
    conditions: dict[str, tuple[Condition, ...]] = field(default_factory=dict)
    visited: tuple[str, ...] = ()

    def copy(self) -> Self:
        scene = _clone(self)
        scene.characters = {id: _clone(character) for id, character in self.characters.items()}
        return scene

    def enemies_of(self, character: Character, place: str | None = None) -> list[C]:
        """Those who count for her, in her place unless another is named, in order of arrival."""
        place, side, secret = place or character.place, character.side, character.secret
        return [
            other
            for other in self.characters.values()
            if other.side != side and other.place == place and (secret or not other.secret)
        ]

    def party(self, place: str | None = None) -> list[C]:
        return [c for c in self.characters.values() if c.in_party and place in (None, c.place)]

    def place_called(self, label: str) -> str:
        return same_as(label, [*(c.place for c in self.characters.values()), *self.conditions, *self.visited])

    def side_called(self, label: str) -> str:
        return same_as(label, [PARTY, FOES, *(c.side for c in self.characters.values())])

    def conditions_on(self, character: C, *purposes: str, place: str | None = None) -> list[tuple[str, int]]:
        standing = self.conditions.get(place or character.place, ()) + character.conditions
        return [(condition.label, condition.amount) for condition in standing if condition.purpose in purposes]

    def fighting(self, character: C) -> bool:
        raise NotImplementedError

    def mentioned(self) -> Iterable[str]:
        """Every id that the rules look up. An import must not leave one dangling."""
        return self.acting

    def consistent(self) -> bool:
        keyed = all(id == character.id for id, character in self.characters.items())
        return keyed and all(id in self.characters for id in self.mentioned())


def _clone(original: T) -> T:
    # Several times faster than copy.copy, and every command copies every character.
    clone = object.__new__(type(original))
    clone.__dict__ = original.__dict__.copy()
    return clone
