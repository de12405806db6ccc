"""What every game's state shows. The table's is made the same way, from the scene as the table knows it."""

from collections.abc import Mapping, Sequence
from typing import Any

from typing_extensions import TypedDict

from domain.rulebook.scene import Character, Condition, Scene

# The command types that would be accepted from a character, each with its targets if it takes one.
OpenActions = dict[str, list[str] | None]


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


class Setting(TypedDict):
    """A scene, apart from its characters."""

    status: str
    round: int
    acting: Sequence[str]
    alertness: int | None
    approval: bool
    places: list[str]
    conditions: Mapping[str, tuple[Condition, ...]]


class SceneView(Setting):
    characters: Mapping[str, CharacterView | Glimpse]


def glimpse(character: Character) -> Glimpse:
    return {
        "id": character.id,
        "name": character.name,
        "side": character.side,
        "place": character.place,
        "hiding": character.hiding,
        "actions": [],
    }


def in_full(scene: Scene[Any], character: Character, actions: OpenActions) -> CharacterView:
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


def setting(scene: Scene[Any]) -> Setting:
    places = [*scene.visited, *(character.place for character in scene.characters.values()), *scene.conditions]
    return {
        "status": scene.status,
        "round": scene.round,
        "acting": scene.acting,
        "alertness": scene.alertness,
        "approval": scene.options.approval,
        "places": list(dict.fromkeys(places)),
        "conditions": scene.conditions,
    }


def view(scene: Scene[Any], characters: Mapping[str, Any]) -> SceneView:
    return {**setting(scene), "characters": characters}
