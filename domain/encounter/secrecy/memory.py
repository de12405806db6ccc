"""The table's memory of the places that are out of the party's sight: their things, links and conditions, and the
foes who have been removed from them.
"""

from collections.abc import Container, Iterator, Mapping
from functools import cache
from typing import Any

from pydantic_core import to_jsonable_python

from domain.encounter.log import changes
from domain.rulebook.building.thing import Thing
from domain.rulebook.marks.parts import Part, marked
from domain.rulebook.marks.references import PLACES, names_in
from domain.rulebook.marks.seen import fields_of, key_type
from domain.rulebook.scene import NOWHERE, Character, Departed, Scene, clone
from domain.values import Json, same_as


def as_remembered(scene: Scene[Any]) -> Scene[Any]:
    """The scene with the table's memory in place of whatever has changed out of sight. Secrets are not yet cut."""
    remembered = clone(scene)
    remembered.things = scene.things_seen
    for name, entries in (scene.last_seen or {}).items():
        vars(remembered).update(changes.with_entries(scene, name, entries))
    if scene.departed and scene.characters:
        kind = type(next(iter(scene.characters.values())))
        everyone = [*scene.characters.values(), *(_as_if_there(kind, foe) for foe in scene.departed.values())]
        remembered.characters = {each.id: each for each in sorted(everyone, key=lambda each: each.arrival)}
    return remembered


def _as_if_there(kind: type, foe: Departed) -> Any:
    last_seen = {**foe.last_seen, "place": foe.seen_at or NOWHERE}
    return kind(**changes.validated(kind, {**last_seen, "traits": {}, "arrival": foe.arrival}), last_seen=last_seen)


def remembers_places(scene: Scene[Any]) -> bool:
    """Without links, or before the party comes, the table learns at once what happens to a place that it knows."""
    return bool(scene.links and scene.visited)


def known_places(scene: Scene[Any]) -> set[str]:
    return {*scene.visited, *(name for name, place in scene.places.items() if place.known)}


def remember_places(scene: Scene[Any], before: Scene[Any] | None, in_sight: Container[str]) -> None:
    """Keeps the old value of each entry that changes out of sight, until the party sees its place again."""
    kind: type = type(scene)
    memory = {}
    for name in marked(scene, Part.REMEMBERED) if remembers_places(scene) else ():
        entries = (scene.last_seen or {}).get(name, {})
        if before and getattr(before, name) is not getattr(scene, name):
            entries = dict(_as_they_were(scene, before, name)) | entries
        known = known_places(scene) if entries else set()
        kept = {
            key: entry
            for key, entry in entries.items()
            if not known.isdisjoint(places := _places_of(kind, name, key)) and not any(p in in_sight for p in places)
        }
        if kept:
            memory[name] = kept
    if memory != (scene.last_seen or {}):
        scene.last_seen = memory or None


def _as_they_were(scene: Scene[Any], before: Scene[Any], name: str) -> Iterator[tuple[str, Json | None]]:
    """The entries of one field that have just changed at places that the table knew. A new one was None."""
    if not before.places.keys() <= scene.places.keys():
        return  # A place has been renamed or removed, which the table learns at once.
    kind: type = type(scene)
    was, now, known = getattr(before, name), getattr(scene, name), known_places(before)
    for key in {**was, **now}:
        if was.get(key) is now.get(key) or was.get(key) == now.get(key):
            continue
        places = _places_of(kind, name, key)
        # The plans show which places join, so where the party has only those, they follow the drawing.
        redrawn = len(places) > 1 and (key in was) != (key in now) and not any(p in before.visited for p in places)
        if not (redrawn or known.isdisjoint(places)):
            yield key, to_jsonable_python(was.get(key))


def _places_of(kind: type, name: str, key: str) -> list[str]:
    return names_in(_key_type(kind, name), key, PLACES, {})


@cache
def _key_type(kind: type, name: str) -> Any:
    return key_type(fields_of(kind)[name])


def remember_things(scene: Scene[Any], in_sight: Container[str], in_view: Container[str]) -> None:
    """The table has each thing where it last saw it, and forgets one that it would see if it were still there."""
    if not scene.things and not scene.things_seen:
        return
    within_reach = {hero.place for hero in scene.party()}

    def shows(thing: Thing) -> bool:
        carrier: Character | None = scene.characters.get(thing.carrier or "")
        if carrier is None:
            return thing.place in in_sight
        searched = carrier.out_of_action and carrier.place in within_reach
        return carrier.in_party or (carrier.id in in_view and (thing.worn or searched))

    def can_be_placed(thing: Thing) -> bool:
        if thing.carrier in scene.characters:
            return bool(scene.characters[thing.carrier].known)
        return thing.carrier in scene.departed or thing.place in scene.visited

    seen = {name: thing for name, thing in scene.things_seen.items() if can_be_placed(thing) and not shows(thing)}
    on_show = {name: thing.as_seen() for name, thing in scene.things.items() if shows(thing)}
    # A thing that was removed and made again may be spelt differently.
    seen = {name: thing for name, thing in seen.items() if same_as(name, on_show) not in on_show} | on_show
    # In an order that says nothing of when the storyteller made them.
    if (in_order := sorted(seen.items())) != list(scene.things_seen.items()):
        scene.things_seen = dict(in_order)


def forget_the_departed(
    scene: Scene[Any], in_sight: Container[str], newly_in_sight: Container[str], leaving: Container[str]
) -> None:
    """The table learns that a foe is gone when the party looks where it last saw him, or comes to where he was."""
    kept: Mapping[str, Departed] = {
        id: foe
        for id, foe in scene.departed.items()
        if not (id in scene.characters or foe.seen_at in in_sight or foe.place in newly_in_sight)
        and (foe.met_by is None or not all(hero in leaving for hero in foe.met_by))
    }
    if len(kept) < len(scene.departed):
        scene.departed = kept
