"""What every game's state shows. The table's types list what it may see; nothing is filtered by deleting keys."""

from collections.abc import Mapping, Sequence
from typing import Any

from typing_extensions import TypedDict

from domain.rulebook.game import OpenActions
from domain.rulebook.scene import Character, Condition, Scene


class Glimpse(TypedDict):
    """What the table sees of someone outside the party."""

    id: str
    name: str
    side: str
    place: str
    hiding: bool
    actions: list[str]


class CharacterView(Glimpse):
    stealth: int
    targets: dict[str, list[str]]
    traits: dict[str, Any]
    conditions: Sequence[Condition]
    secret: bool
    met: bool


class SceneView(TypedDict):
    status: str
    round: int
    acting: list[str]
    alertness: int | None
    approval: bool
    places: list[str]
    conditions: dict[str, tuple[Condition, ...]]


def glimpse(character: Character) -> Glimpse:
    return {
        "id": character.id,
        "name": character.name,
        "side": character.side,
        "place": character.place,
        "hiding": character.hiding,
        "actions": [],
    }


def character_view(character: Character, actions: OpenActions) -> CharacterView:
    return {
        **glimpse(character),
        "actions": list(actions),
        "targets": {name: targets for name, targets in actions.items() if targets},
        "stealth": character.stealth,
        "traits": character.traits.written,
        "conditions": character.conditions,
        "secret": character.secret,
        "met": character.met,
    }


def scene_view(scene: Scene[Any], shown: Mapping[str, Any]) -> SceneView:
    """`shown` holds the characters that this audience knows of."""
    places = [*scene.visited, *(scene.characters[id].place for id in shown), *scene.conditions]
    return {
        "status": scene.status,
        "round": scene.round,
        "acting": [id for id in scene.acting if id in shown],
        "alertness": scene.alertness,
        "approval": scene.options.approval,
        "places": list(dict.fromkeys(places)),
        "conditions": scene.conditions,
    }
