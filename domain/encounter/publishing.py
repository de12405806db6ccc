"""Publishing a draft or a fork. The table's history begins with this event, and undo and amend do not cross it."""

from typing import Any

from domain.encounter import changes
from domain.encounter.aggregate import Encounter
from domain.encounter.events import PUBLISHED, Event, Stamp, TableSide
from domain.encounter.knowledge import meet, memory_of
from domain.encounter.opening import starting_effects
from domain.encounter.records import Record
from domain.encounter.room import check_room
from domain.rulebook.scene import Scene


def publish(encounter: Encounter, known_at_fork: Scene[Any] | None, stamp: Stamp) -> Record:
    """The table forgets whatever the party met in the draft. It knows what is in sight, and what it knew at a fork."""
    check_room(encounter)
    scene = encounter.scene.copy()
    then = known_at_fork or type(scene)(options=scene.options)
    for id, character in scene.characters.items():
        character.met = id in then.characters
        character.last_seen = memory_of(then.characters[id], then) if character.met else None
    scene.visited = tuple(place for place in then.visited if place in scene.place_names())
    scene.links = {
        key: link.model_copy(update={"found": link.found and key in then.links}) for key, link in scene.links.items()
    }
    meet(scene, None)
    effects = starting_effects(scene)
    event = Event(
        type=PUBLISHED,
        **stamp._asdict(),
        command={"type": "publish"},
        outcome={},
        effects=effects,
        summary="The encounter is published, and play begins.",
        changes=changes.between(encounter.scene, scene),
        table=TableSide(version=1, summary="The encounter opens.", effects=effects),
    )
    return encounter.seal(event)
