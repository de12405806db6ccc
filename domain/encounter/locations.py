"""The location of an earlier encounter: its map, things, foes and cues, as the storyteller prepared them."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby
from typing import Any, NamedTuple

from domain.encounter.aggregate import Encounter
from domain.encounter.log.events import Event
from domain.encounter.rewinding.undo import Past, actions_back
from domain.games.common.building.cues import PlayCue
from domain.games.common.building.mapping import PlaceSet
from domain.games.common.building.patrols import PassTime
from domain.rulebook.building.places import rename_place
from domain.rulebook.command import type_of
from domain.rulebook.game import Game
from domain.rulebook.marks.parts import Part, field_values, has_fields, marked, with_fields
from domain.rulebook.marks.references import PLACES, names_in
from domain.rulebook.marks.seen import fields_of, key_type
from domain.rulebook.scene import PARTY, Scene
from domain.values import unused


class _Step(NamedTuple):
    """The little that is kept of each standing action, as there may be 100,000."""

    version: int
    is_play: bool  # The party acts, or time passes.
    by_cue: bool
    prepares: bool
    renamed: Sequence[tuple[str, str]]


def location_of(encounter: Encounter, past: Past) -> Scene[Any]:
    """The scene just before play began, with whatever the storyteller has drawn or added since."""
    steps = list(_steps_back(encounter, past))[::-1]
    first = next((number for number, step in enumerate(steps) if step.is_play), None)
    if first is None:
        return encounter.scene
    location = past.at(steps[first].version - 1).scene.copy()
    # What she adds is taken as it stands when play next goes on.
    for in_play, grouped in groupby(steps[first:], key=lambda step: step.is_play or step.by_cue):
        stretch = list(grouped)
        renamed = [names for step in stretch for names in step.renamed]
        _follow(location, renamed, encounter.game)
        if not in_play and any(step.prepares for step in stretch):
            before = past.at(stretch[0].version - 1).scene.copy()
            _follow(before, renamed, encounter.game)
            _take_additions(location, before, past.at(stretch[-1].version).scene)
    return location


def _steps_back(encounter: Encounter, past: Past) -> Iterator[_Step]:
    commands = encounter.game.commands
    deeds = {type for c in commands if c.sender == "character" or c.is_request for type in (c.records, *c.also_records)}
    preparing = {command.records for command in commands if command.prepares}
    for record in actions_back(past, encounter.undo, encounter.begins):
        event = record.event
        yield _Step(
            version=record.originator_version,
            is_play=event.type == PassTime.records or (event.type in deeds and _is_the_partys_own(event)),
            by_cue=event.command["type"] == type_of(PlayCue),
            prepares=event.type in preparing,
            renamed=[
                (effect["was_called"], effect["place"])
                for effect in event.effects
                if effect["type"] == PlaceSet.type and effect.get("was_called")
            ],
        )


def _is_the_partys_own(deed: Event) -> bool:
    """Tells whether a hero really acted. A `free` move is only the storyteller putting her in place."""
    return not deed.command.get("free") and any(deed.cast[id].side == PARTY for id in deed.actors)


def _follow(scene: Scene[Any], renamed: Sequence[tuple[str, str]], game: Game[Any]) -> None:
    for old, new in renamed:
        if (taken := scene.place_called(new)) in scene.places and taken != old:
            # The location still has a place that she removed, and whose name she has now used again.
            rename_place(scene, taken, unused(taken, scene.places), game.by_type)
        rename_place(scene, old, new, game.by_type)


def _take_additions(location: Scene[Any], before: Scene[Any], after: Scene[Any]) -> None:
    old_places = set(location.places)
    kind: type = type(location)
    for name in (*marked(location, Part.OF_THE_LOCATION), "characters"):
        held, was, now = (getattr(scene, name) for scene in (location, before, after))
        if not isinstance(held, Mapping):
            redrawn = name in marked(location, Part.DRAWN) and was != now
            setattr(location, name, now if redrawn else held or was or now)
            continue
        keys = key_type(fields_of(kind)[name])
        entries = {key: _filled_in(entry, was.get(key), now.get(key)) for key, entry in held.items()}
        for key in now:
            # A new entry under an old place, such as its light being put out, is a change and not an addition.
            under = names_in(keys, key, PLACES, {})
            if key not in was and key not in held and not (len(under) == 1 and under[0] in old_places):
                entries[key] = now[key]
        setattr(location, name, entries)
    location.characters = location.copy().characters  # Some are the aggregate's own, which must never be edited.


def _filled_in(entry: Any, was: Any, now: Any) -> Any:
    """Returns the entry with what it lacked, such as a guard's patrol. It keeps what it had, such as a lock."""
    if was is None or now is None or not has_fields(entry):
        return entry
    drawn = marked(entry, Part.DRAWN)
    changed = [name for name, held in field_values(now).items() if getattr(was, name) != held]
    taken = {name: getattr(now, name) for name in changed if name in drawn or getattr(entry, name) is None}
    return with_fields(entry, taken) if taken else entry
