"""From two scenes to the values that differ, and back. Replay only assigns: it never rolls or decides."""

from collections.abc import Mapping
from typing import Any

from pydantic_core import to_jsonable_python

from domain.encounter.events import Changes
from domain.rulebook.game import Game
from domain.rulebook.play import S
from domain.values import Json

_ABSENT = object()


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
    values = {name: value for name, value in new.items() if name != "characters" and old.get(name, _ABSENT) != value}
    return to_jsonable_python(values) if values else {}


def apply(game: Game[S], scene: S | None, changes: Changes) -> S:
    characters = dict(scene.characters) if scene else {}
    arrivals = False
    for id, values in changes.characters.items():
        if values is None:
            characters.pop(id, None)
            continue
        arrivals = arrivals or "arrival" in values
        was = vars(characters[id]) if id in characters else {}
        characters[id] = game.character_type.validate_python({**was, **values})
    if arrivals:
        # An undone removal puts a character back where she was in the order of arrival.
        characters = dict(sorted(characters.items(), key=lambda item: item[1].arrival))

    if scene and not changes.scene:
        after = game.scene(**vars(scene))
    else:
        after = game.scene_type.validate_python({**(vars(scene) if scene else {}), **changes.scene, "characters": {}})
    after.characters = characters
    return after
