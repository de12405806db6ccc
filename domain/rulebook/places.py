"""Making, renaming and removing places, with everything that names them."""

from dataclasses import replace
from typing import Any

from domain import limits
from domain.errors import Refusal
from domain.rulebook.cue import Cue, When
from domain.rulebook.map import Patrol, Place, link_key
from domain.rulebook.scene import NOWHERE, Scene
from domain.values import squashed

_NAMING_PLACES = ("place", "to", "between", "route", "set")


def make_place(scene: Scene[Any], label: str) -> str:
    """The place's name as it is already spelt, if it is there."""
    name = scene.place_called(label)
    if name not in scene.places:
        if len(names := scene.place_names()) >= limits.PLACES and name not in names:
            raise _too_many()
        scene.places = {**scene.places, name: Place()}
    return name


def keep_places(scene: Scene[Any]) -> None:
    """A place that has been used stays, even when it is empty. Past the limit, only a map refuses another."""
    used = {*(character.place for character in scene.characters.values()), *scene.conditions} - {NOWHERE}
    if used <= scene.places.keys():
        return
    scene.places = {**scene.places, **{name: Place() for name in scene.place_names() if name not in scene.places}}
    if (excess := len(scene.places) - limits.PLACES) > 0:
        if scene.links:
            raise _too_many()
        for name in [name for name, place in scene.places.items() if name not in used and place == Place()][:excess]:
            remove_place(scene, name)


def _too_many() -> Refusal:
    return Refusal("too_many_places", f"An encounter holds at most {limits.PLACES} places. Remove one first.")


def rename_place(scene: Scene[Any], old: str, new: str) -> None:
    def renamed(name: str) -> str:
        return new if name == old else name

    scene.places = {renamed(name): place for name, place in scene.places.items()}
    scene.conditions = {renamed(name): held for name, held in scene.conditions.items()}
    scene.visited = tuple(map(renamed, scene.visited))
    links = [link.model_copy(update={"between": tuple(map(renamed, link.between))}) for link in scene.links.values()]
    scene.links = {link_key(*link.between): link for link in links}
    scene.cues = {name: _cue_renamed(cue, old, new) for name, cue in scene.cues.items()}
    for character in scene.characters.values():
        character.place = renamed(character.place)
        if character.patrol:
            character.patrol = replace(character.patrol, route=tuple(map(renamed, character.patrol.route)))
        if character.last_seen:
            character.last_seen = {**character.last_seen, "place": renamed(character.last_seen["place"])}
    scene.place_renamed(old, new)


def _cue_renamed(cue: Cue, old: str, new: str) -> Cue:
    def renamed(value: Any) -> Any:
        if isinstance(value, dict):
            return {name: renamed(held) if name in _NAMING_PLACES else held for name, held in value.items()}
        if isinstance(value, list):
            return [renamed(item) for item in value]
        return new if isinstance(value, str) and squashed(value) == squashed(old) else value

    return replace(cue, when=When(enters=new) if cue.when.enters == old else cue.when, command=renamed(cue.command))


def remove_place(scene: Scene[Any], gone: str) -> None:
    scene.places = {name: place for name, place in scene.places.items() if name != gone}
    scene.conditions = {name: held for name, held in scene.conditions.items() if name != gone}
    scene.visited = tuple(name for name in scene.visited if name != gone)
    scene.links = {key: link for key, link in scene.links.items() if gone not in link.between}
    for character in scene.characters.values():
        if character.patrol and gone in character.patrol.route:
            character.patrol = _patrol_without(character.patrol, gone)
        if character.last_seen and character.last_seen["place"] == gone:
            character.last_seen = {**character.last_seen, "place": NOWHERE}


def _patrol_without(patrol: Patrol, gone: str) -> Patrol | None:
    route = tuple(stop for stop in patrol.route if stop != gone)
    return Patrol(route, patrol.position - patrol.route[: patrol.position + 1].count(gone)) if route else None
