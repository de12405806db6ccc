"""Marks that say what becomes of a part of the scene: in a new encounter, on publishing, and in the trackers.

A field is declared once, with its type and these marks, and no other code lists it by name.
"""

from collections.abc import Mapping
from dataclasses import is_dataclass
from enum import Enum, auto
from functools import cache
from typing import Annotated, Any, TypeVar

from pydantic import BaseModel

from domain.rulebook.marks.seen import fields_of, marks_in

T = TypeVar("T")


class Part(Enum):
    OF_THE_LOCATION = auto()  # A field of the scene or of a foe that `location_from` takes.
    OF_THE_PARTY = auto()  # A field of a party member that `party_from` takes.
    DRAWN = auto()  # Only the storyteller's drawing changes it, so a location has its latest value.
    PLAYED = auto()  # Inside something that is taken, it goes back to its default.
    LEARNED = auto()  # Likewise, and publishing takes back what the party learned of it in the draft.
    REMEMBERED = auto()  # A mapping by place or by link, whose entries the table has as the party last saw them.
    EXPIRY = auto()  # Something that has this set is temporary, and is not taken.


OfTheLocation = Annotated[T, Part.OF_THE_LOCATION]
OfTheParty = Annotated[T, Part.OF_THE_PARTY]
OfBoth = Annotated[T, Part.OF_THE_LOCATION, Part.OF_THE_PARTY]
Drawn = Annotated[T, Part.DRAWN]
Played = Annotated[T, Part.PLAYED]
Learned = Annotated[T, Part.LEARNED]
Remembered = Annotated[T, Part.REMEMBERED]


class Tracker(Enum):
    """The projection that shows a field of the scene or of a character."""

    STEALTH = auto()
    ALERTNESS = auto()
    ORDER = auto()


InStealth = Annotated[T, Tracker.STEALTH]
InAlertness = Annotated[T, Tracker.ALERTNESS]
InOrder = Annotated[T, Tracker.ORDER]


def marked(owner: object, mark: Enum) -> tuple[str, ...]:
    """The names of its fields that have this mark."""
    kind: type = type(owner)
    return _marked(kind, mark)


@cache
def _marked(kind: type, mark: Enum) -> tuple[str, ...]:
    return tuple(name for name, hint in fields_of(kind).items() if mark in marks_in(hint))


def values_marked(owner: object, mark: Enum) -> dict[str, Any]:
    return {name: getattr(owner, name) for name in marked(owner, mark)}


def has_fields(value: object) -> bool:
    return is_dataclass(value) or isinstance(value, BaseModel)


def field_values(value: object) -> dict[str, Any]:
    kind: type = type(value)
    return {name: getattr(value, name) for name in fields_of(kind)}


def with_fields(value: T, changed: Mapping[str, Any], *, without: tuple[str, ...] = ()) -> T:
    """A copy of a dataclass or a model. The fields named in `without` are back at their defaults."""
    kind: Any = type(value)
    held = {name: held for name, held in field_values(value).items() if name not in without} | dict(changed)
    copy: T = kind.model_construct(**held) if isinstance(value, BaseModel) else kind(**held)
    return copy


def reset(value: Any, mark: Enum, like: Any = None) -> Any:
    """A copy in which each field with this mark, at any depth, is as it is in `like`, or else at its default."""
    if isinstance(value, Mapping):
        return {key: reset(item, mark, like.get(key) if like else None) for key, item in value.items()}
    if isinstance(value, tuple):
        return tuple(reset(item, mark) for item in value)
    if not has_fields(value):
        return value
    names = marked(value, mark)
    others = {
        name: reset(held, mark, getattr(like, name, None))
        for name, held in field_values(value).items()
        if name not in names
    }
    return with_fields(value, others | (values_marked(like, mark) if like else {}), without=names)
