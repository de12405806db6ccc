"""Opening an encounter: afresh, at an earlier one's location, or with an earlier one's party."""

from dataclasses import dataclass, replace
from typing import Any

from domain.encounter import changes
from domain.encounter.aggregate import Encounter
from domain.encounter.events import OPENED, Event, Stamp, TableSide
from domain.encounter.knowledge import meet
from domain.encounter.records import NO_HASH, Record, seal
from domain.encounter.undo import Past, actions_back
from domain.games.common.cast import check_room_for
from domain.rulebook.game import Game
from domain.rulebook.map import Place
from domain.rulebook.places import make_place
from domain.rulebook.scene import DEFAULT_PLACE, PARTY, Character, Options, Scene
from domain.rulebook.shared_effects import AlertnessChanged
from domain.values import Json, unused


@dataclass(frozen=True)
class Origins:
    """What a new encounter takes from earlier ones."""

    earlier: Scene[Any] | None = None  # The one that its options name.
    location: Scene[Any] | None = None
    party: Scene[Any] | None = None
    party_at: str | None = None


def open_encounter(
    id: str, name: str, game: Game[Any], options: Options, origins: Origins | None, stamp: Stamp
) -> Record:
    origins = origins or Origins()
    scene: Scene[Any] = game.open(options, origins.earlier)
    party = [c for c in origins.party.characters.values() if c.side == PARTY] if origins.party else []
    if origins.location:
        _take_location(scene, origins.location, {member.id for member in party})
    if party:
        place = make_place(scene, origins.party_at or next(iter(scene.places), DEFAULT_PLACE))
        for member in party:
            _admit(scene, member, member.kept_by_the_party, place=place)
    scene.open_with_cast()
    meet(scene, None)
    effects = starting_effects(scene)
    event = Event(
        type=OPENED,
        **stamp._asdict(),
        command={"type": "open", "name": name, "options": options.model_dump(mode="json", exclude_unset=True)},
        outcome={"name": name, "ruleset": game.ruleset},
        effects=effects,
        summary="The encounter opens.",
        changes=changes.between(None, scene),
        table=TableSide(version=1, command={"type": "open"}, outcome={"ruleset": game.ruleset}, effects=effects),
    )
    return seal(id, 1, NO_HASH, event)


def starting_effects(scene: Scene[Any]) -> tuple[Json, ...]:
    if scene.alertness is None:
        return ()
    return (AlertnessChanged(was=None, now=scene.alertness, why="start").as_json(),)


def location_of(encounter: Encounter, past: Past) -> Scene[Any]:
    """The scene just before its party first acted, or as it is now if it never has."""
    deeds = {
        type
        for command in encounter.game.commands
        if command.sender == "character" or command.is_request
        for type in (command.records, *command.also_records)
    }
    first = None
    for record in actions_back(past, encounter.undo, encounter.begins):
        event = record.event
        if event.type in deeds and any(event.cast[id].side == PARTY for id in event.actors):
            first = record.originator_version
    return past.at(first - 1).scene if first else encounter.scene


def _take_location(scene: Scene[Any], location: Scene[Any], party_ids: set[str]) -> None:
    scene.places = {name: location.places.get(name, Place()) for name in (*location.places, *location.place_names())}
    scene.links = {key: link.model_copy(update={"found": False}) for key, link in location.links.items()}
    scene.conditions = {place: kept for place, held in location.conditions.items() if (kept := _lasting(held))}
    scene.cues = {name: replace(cue, stage="waiting") for name, cue in location.cues.items()}
    for foe in location.characters.values():
        if foe.side != PARTY:
            # A seat knows its characters by id, so it is the foe who gives way.
            id = unused(foe.id, party_ids | location.characters.keys()) if foe.id in party_ids else foe.id
            _admit(scene, foe, foe.kept_by_a_location, id=id)


def _admit(scene: Scene[Any], character: Character, kept: tuple[str, ...], **instead: Any) -> None:
    check_room_for(scene, 1)
    values = {name: getattr(character, name) for name in kept} | instead
    values |= {"arrival": len(scene.characters) + 1, "conditions": _lasting(character.conditions)}
    scene.welcome(type(character)(**values))


def _lasting(conditions: tuple[Any, ...]) -> tuple[Any, ...]:
    return tuple(condition for condition in conditions if not condition.until)
