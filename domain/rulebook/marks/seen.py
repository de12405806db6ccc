"""Who may see a field of a command, an outcome, an effect or the scene. An unmarked field is the storyteller's alone.

These are only marks. domain/encounter/secrecy/redaction.py is the one place that hides anything by them.
"""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, is_dataclass
from enum import Enum, auto
from functools import cache
from typing import Annotated, Any, ClassVar, TypeVar, get_args, get_origin, get_type_hints

from pydantic import BaseModel, Field
from typing_extensions import is_typeddict

from domain import limits
from domain.values import Id, Name

T = TypeVar("T")


class Seen(Enum):
    """A field is about the `actor` beside it, or else the character under whose id it stands, or who acts."""

    STORYTELLER = auto()
    TABLE = auto()
    EVEN_OUT_OF_SIGHT = auto()  # Of a foe's state, the table otherwise has only what it last saw.
    PARTY = auto()  # The table sees it if it is about a party member.
    PARTY_ACTOR = auto()  # …if it has an actor, who is a party member.
    PARTY_TARGET = auto()  # …if the target is a party member.
    UNLESS_HIDDEN = auto()  # …if it is about a party member, and the `hidden` beside it is not set.
    WATCHED = auto()  # …if it is about someone whom the table had in view before this event.
    IN_VIEW = auto()  # …or has in view after it.
    PLACE_IN_SIGHT = auto()  # …if the party has the `place` beside it in sight.
    UNLESS_REMEMBERED = auto()  # …or if the table keeps no memory of places, as where there are no links.


Public = Annotated[T, Seen.TABLE]
PartyOnly = Annotated[T, Seen.PARTY]
UnlessHidden = Annotated[T, Seen.UNLESS_HIDDEN]
IfInView = Annotated[T, Seen.IN_VIEW]
EvenOutOfSight = Annotated[T, Seen.EVEN_OUT_OF_SIGHT]


class Refers(Enum):
    """One that the table does not know drops out of a list, and otherwise hides the whole of what it is a field of."""

    CHARACTER = auto()  # The table has him in view.
    ACQUAINTANCE = auto()  # The table has met him, and knows his place in the order wherever he is.
    PLACE = auto()  # The table has heard its name.
    KNOWN_PLACE = auto()  # The table knows what it is like.
    ANY_PLACE = auto()  # It names a place, and is shown whether or not the table has heard of that.
    LINK = auto()
    THING = auto()  # The table knows of it.
    CARRIED = auto()  # It names a thing that the party carries.
    IF_KNOWN = auto()  # On a field: it is null instead, and the rest is shown.


class Holds(Enum):
    """What a field of plain JSON holds, so that the names inside it can be found."""

    COMMAND = auto()
    MEMORY = auto()  # The fields of the character or the scene that it belongs to, as the table last saw them.


IfKnown = Annotated[T, Refers.IF_KNOWN]

# In the scene, outcomes and effects.
CharacterId = Annotated[str, Refers.CHARACTER]
CharacterIds = tuple[CharacterId, ...]
Acquaintance = Annotated[str, Refers.ACQUAINTANCE]
Acquaintances = tuple[Acquaintance, ...]
LinkKey = Annotated[str, Refers.LINK]
PlaceName = Annotated[str, Refers.PLACE]
KnownPlace = Annotated[str, Refers.KNOWN_PLACE]
AnyPlace = Annotated[str, Refers.ANY_PLACE]
ThingName = Annotated[str, Refers.THING]

# In commands, where users type them.
Someone = Annotated[Id, Refers.CHARACTER]
Several = Annotated[tuple[Someone, ...], Field(min_length=1, max_length=limits.CHARACTERS)]
Somewhere = Annotated[Name, Refers.PLACE]
Anywhere = Annotated[Name, Refers.ANY_PLACE]


def declares_fields(hint: Any) -> bool:
    """Whether it is a model, a dataclass or a typed dict."""
    return isinstance(hint, type) and (is_dataclass(hint) or is_typeddict(hint) or issubclass(hint, BaseModel))


@cache
def fields_of(kind: type) -> dict[str, Any]:
    """Each field's type with its marks, for a model, a dataclass or a typed dict."""
    hints = get_type_hints(kind, include_extras=True)
    return {name: hint for name, hint in hints.items() if get_origin(hint) is not ClassVar and name[0] != "_"}


def key_type(mapping: Any) -> Any:
    while hasattr(mapping, "__metadata__"):
        mapping = get_args(mapping)[0]
    return get_args(mapping)[0]


def marks_in(hint: Any) -> Iterator[object]:
    """Yields a type's marks, at any depth of containers and unions."""
    if get_origin(hint) is Annotated:
        yield from hint.__metadata__
    for argument in get_args(hint)[:1] if get_origin(hint) is Annotated else get_args(hint):
        yield from marks_in(argument)


@dataclass(frozen=True)
class SumsUp:
    """Marks a field that follows from the others. The table's is worked out again from what it is shown."""

    work_out: Callable[[Mapping[str, Any]], object]
