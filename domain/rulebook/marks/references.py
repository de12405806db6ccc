"""Finding and changing places' names and characters' ids, wherever a field's type says that it holds one."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cache
from types import NoneType, UnionType
from typing import Annotated, Any, Union, get_args, get_origin

from pydantic_core import from_json

from domain.rulebook.building.map import link_key
from domain.rulebook.marks.parts import field_values, with_fields
from domain.rulebook.marks.seen import Holds, Refers, declares_fields, fields_of, marks_in
from domain.rulebook.scene import NOWHERE, Scene

PLACES = frozenset({Refers.PLACE, Refers.KNOWN_PLACE, Refers.ANY_PLACE})
CHARACTERS = frozenset({Refers.CHARACTER, Refers.ACQUAINTANCE})

GONE: Any = object()


@dataclass(frozen=True)
class Renaming:
    """Gives each name of a place, or each id of a character, a new one.

    `rename` may answer `GONE`. That name then drops out of a list or a mapping. Anywhere else it takes along what it
    is a field of, up to the nearest field that may be None. A class can choose otherwise, with a `without` method.
    """

    of: frozenset[Refers]
    rename: Callable[[str], str]
    commands: Mapping[str, type] = field(default_factory=dict)  # The game's commands by type, for those in cues.

    def throughout(self, scene: Scene[Any]) -> None:
        for owner in (scene, *scene.characters.values()):
            vars(owner).update(self._own_fields(type(owner), vars(owner)))

    def _own_fields(self, kind: type, values: Mapping[str, Any]) -> dict[str, Any]:
        """Renames within a scene's or a character's fields. One whose name is gone goes back to its default."""
        hints, renamed = fields_of(kind), {}
        for name, held in values.items():
            memory = held and Holds.MEMORY in marks_in(hints[name])
            new = self._own_fields(kind, held) if memory else self.within(hints[name], held)
            renamed[name] = getattr(kind, name, NOWHERE) if new is GONE else new
        return renamed

    def within(self, hint: Any, value: Any) -> Any:
        """Renames within a value, which is of the type `hint` or is the JSON of one."""
        if not value or not _can_name(hint):
            return value
        origin, arguments = get_origin(hint), get_args(hint)
        if origin is Annotated:
            return self._marked(hint.__metadata__, arguments[0], value)
        if origin in (Union, UnionType):
            new = self.within(next(filter(_can_name, arguments)), value)
            return None if new is GONE and NoneType in arguments else new
        if origin is tuple and Ellipsis not in arguments:
            parts = [self.within(part, item) for part, item in zip(arguments, value, strict=True)]
            return GONE if GONE in parts else type(value)(parts)
        if origin in (tuple, list):
            return type(value)(new for item in value if (new := self.within(arguments[0], item)) is not GONE)
        if origin in (dict, Mapping):
            entries = [(self.within(arguments[0], key), self.within(arguments[1], item)) for key, item in value.items()]
            return dict(entry for entry in entries if GONE not in entry)
        return self._fields(hint, value)

    def _marked(self, marks: tuple[object, ...], inner: Any, value: Any) -> Any:
        if any(mark in marks for mark in self.of):
            return self.rename(value)
        if Refers.LINK in marks and self.of == PLACES:
            ends = [self.rename(end) for end in from_json(value)]
            return GONE if GONE in ends else link_key(*ends)
        if Holds.COMMAND in marks:
            return self.within(self.commands.get(value.get("type")), value)
        return self.within(inner, value)

    def _fields(self, kind: Any, value: Any) -> Any:
        hints, as_json = fields_of(kind), isinstance(value, Mapping)
        if not as_json and hasattr(kind, "without") and (gone := self._gone_from(kind, value)):
            return value.without(gone) or GONE
        held = value if as_json else field_values(value)
        renamed = {name: self.within(hints.get(name), item) for name, item in held.items()}
        if GONE in renamed.values():
            return GONE
        return value if renamed == held else renamed if as_json else with_fields(value, renamed)

    def _gone_from(self, kind: type, value: Any) -> list[str]:
        return [name for name in names_in(kind, value, self.of, self.commands) if self.rename(name) is GONE]


def names_in(hint: Any, value: Any, of: frozenset[Refers], commands: Mapping[str, type]) -> list[str]:
    """Every name of a place, or every id of a character, that a value holds."""
    found: list[str] = []

    def note(name: str) -> str:
        found.append(name)
        return name

    fields = vars(value) if hasattr(hint, "without") else value  # Its own `without` would lead back here.
    Renaming(of, note, commands).within(hint, fields)
    return found


@cache
def _can_name(hint: Any) -> bool:
    if declares_fields(hint):
        return any(map(_can_name, fields_of(hint).values()))
    if get_origin(hint) is Annotated:
        return any(isinstance(mark, Refers | Holds) for mark in hint.__metadata__) or _can_name(get_args(hint)[0])
    return any(map(_can_name, get_args(hint)))
