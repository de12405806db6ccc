"""Making, renaming and removing places. Whatever names one follows, by domain/rulebook/marks/references.py."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from domain import limits
from domain.errors import Refusal
from domain.rulebook.building.map import Place
from domain.rulebook.marks.references import GONE, PLACES, Renaming
from domain.rulebook.scene import NOWHERE, Scene
from domain.values import squashed


def make_place(scene: Scene[Any], label: str) -> str:
    """Draws a place for the storyteller if it is not there, and returns its name as it is already spelt."""
    name = scene.place_called(label)
    place = scene.places.get(name, Place())
    if not place.drawn:
        is_new = name not in scene.place_names()
        scene.places = {**scene.places, name: replace(place, drawn=True)}
        if is_new and not _make_room(scene):
            raise _too_many()
    return name


def keep_places(scene: Scene[Any]) -> None:
    """A place that has been used stays, even when it is empty. Past the limit, only a map refuses another."""
    used = {*(character.place for character in scene.characters.values()), *scene.conditions} - {NOWHERE}
    if used <= scene.places.keys():
        return
    scene.places = {**scene.places, **{name: Place() for name in scene.place_names() if name not in scene.places}}
    if not _make_room(scene) and scene.links:
        raise _too_many()


def _make_room(scene: Scene[Any]) -> bool:
    """Forgets the oldest places that someone merely passed through, and tells whether the rest are within the limit."""
    if (excess := len(scene.places) - limits.PLACES) <= 0:
        return True
    in_use = places_named(replace(scene, places={}, visited=(), witnesses={}), {})
    passed_through = [name for name, place in scene.places.items() if place == Place() and name not in in_use]
    for name in passed_through[:excess]:
        remove_place(scene, name, {})
    return len(passed_through) >= excess


def _too_many() -> Refusal:
    return Refusal("too_many_places", f"An encounter holds at most {limits.PLACES} places. Remove one first.")


def places_named(scene: Scene[Any], commands: Mapping[str, type]) -> list[str]:
    named: dict[str, str] = {}
    Renaming(PLACES, lambda name: named.setdefault(name, name), commands).throughout(scene.copy())
    return list(named)


def rename_place(scene: Scene[Any], old: str, new: str, commands: Mapping[str, type]) -> None:
    """Renames a place wherever it is named. `commands` are the game's by type, for reading those in cues."""
    Renaming(PLACES, lambda name: new if squashed(name) == squashed(old) else name, commands).throughout(scene)


def remove_place(scene: Scene[Any], gone: str, commands: Mapping[str, type]) -> None:
    rename_place(scene, gone, GONE, commands)
