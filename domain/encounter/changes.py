"""From two scenes to the values that differ, and back. Replay only assigns: it never rolls or decides."""

from collections.abc import Mapping
from typing import Any

from pydantic_core import to_jsonable_python

from domain.encounter.events import Changes
from domain.rulebook.game import Game
from domain.rulebook.play import S
from domain.values import Json

_ABSENT = object()
_ENTRIES_OF = "+"


def between(before: S | None, after: S) -> Changes:
    """With no scene before, this is the whole of `after`."""
    old = before.characters if before else {}
    characters: dict[str, Json | None] = {id: None for id in old if id not in after.characters}
    for id, character in after.characters.items():
        was = vars(old[id]) if id in old else {}
        if was != vars(character):
            characters[id] = _differing(was, vars(character))
    return Changes(_differing(vars(before) if before else {}, vars(after)), characters)


def _differing(old: Mapping[str, Any], new: Mapping[str, Any]) -> Json:
    values = {}
    for name, value in new.items():
        was = old.get(name, _ABSENT)
        if was is value or name == "characters" or was == value:
            continue
        if (
            isinstance(was, dict)
            and was
            and list(_patched(was, entries := _changed_entries(was, value))) == list(value)
        ):
            values[name + _ENTRIES_OF] = entries
        else:
            values[name] = value
    return to_jsonable_python(values) if values else {}


def _changed_entries(old: Mapping[str, Any], new: Mapping[str, Any]) -> Json:
    return dict.fromkeys(key for key in old if key not in new) | {k: v for k, v in new.items() if old.get(k) != v}


def _patched(old: Mapping[str, Any], entries: Mapping[str, Any]) -> Json:
    return {key: value for key, value in {**old, **entries}.items() if value is not None}


def _assigned(old: Mapping[str, Any], values: Json) -> Json:
    """Entries for what is no mapping keep their name, which no type knows, and so are refused."""
    new = dict(old)
    for name, value in values.items():
        whole = name.removesuffix(_ENTRIES_OF)
        if whole != name and isinstance(old.get(whole), dict) and isinstance(value, dict):
            new[whole] = _patched(old[whole], value)
        else:
            new[name] = value
    return new


def apply(game: Game[S], scene: S | None, changes: Changes) -> S:
    characters = dict(scene.characters) if scene else {}
    arrivals = False
    for id, values in changes.characters.items():
        if values is None:
            characters.pop(id, None)
            continue
        arrivals = arrivals or "arrival" in values
        was = vars(characters[id]) if id in characters else {}
        characters[id] = game.character_type.validate_python(_assigned(was, values), extra="forbid")
    if arrivals:
        # An undone removal puts a character back where she was in the order of arrival.
        characters = dict(sorted(characters.items(), key=lambda item: item[1].arrival))

    if scene and not changes.scene:
        after = game.scene(**vars(scene))
    else:
        after = game.scene_type.validate_python(
            _assigned(vars(scene) if scene else {}, changes.scene) | {"characters": {}}, extra="forbid"
        )
    after.characters = characters
    return after
