"""Publishing a draft or a fork. The table's history begins with this event, and undo and amend do not cross it."""

from typing import Any

from domain.encounter import changes
from domain.encounter.aggregate import Encounter, starting_effects
from domain.encounter.events import PUBLISHED, Event, Stamp, TableSide
from domain.encounter.knowledge import meet
from domain.encounter.records import Record
from domain.encounter.room import check_room
from domain.rulebook.scene import Scene


def publish(encounter: Encounter, known_at_fork: Scene[Any] | None, stamp: Stamp) -> Record:
    """The table forgets whatever the party met in the draft. It knows what is in sight, and what it knew at a fork."""
    check_room(encounter)
    scene = encounter.scene.copy()
    met_before = {id for id, c in known_at_fork.characters.items() if c.known} if known_at_fork else ()
    for id, character in scene.characters.items():
        character.met = id in met_before
    scene.visited = known_at_fork.visited if known_at_fork else ()
    meet(scene)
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
