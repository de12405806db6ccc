"""Exalted's state, for the storyteller and for the table."""

from collections.abc import Callable, Container, Mapping

from typing_extensions import TypedDict

from domain.games.exalted3.hold_at_bay import social_modifier
from domain.games.exalted3.state import Character, Hold, Scene
from domain.rulebook import views
from domain.rulebook.game import OpenActions


class GroundView(TypedDict):
    rolls_made: int
    safe: bool


class HoldView(TypedDict):
    captor: str
    hostage: str
    rounds_left: int
    stage: str
    answered: bool


class InPlainSight(TypedDict):
    hidden_from: list[str]
    initiative: int | None
    turn: str | None
    crashed: bool
    damage: int
    incapacitated: bool
    surrendered: bool
    ground: GroundView | None


class Glimpse(views.Glimpse, InPlainSight):
    pass


class CharacterView(views.CharacterView, InPlainSight):
    noticed_by: list[str]
    wound_penalty: int
    defense: int | None
    hardness: int
    resolve: int | None
    guile: int | None


class SceneView(views.SceneView):
    order: list[str]
    holds: list[HoldView]
    characters: Mapping[str, CharacterView | Glimpse]


def view(scene: Scene, actions: Callable[[Character], OpenActions]) -> SceneView:
    everyone = scene.characters
    return _scene(scene, {id: _in_full(scene, c, actions(c), everyone) for id, c in everyone.items()})


def table_view(scene: Scene, actions: Callable[[Character], OpenActions]) -> SceneView:
    known = {id: c for id, c in scene.characters.items() if c.known}
    characters: dict[str, CharacterView | Glimpse] = {
        id: _in_full(scene, c, actions(c), known) if c.in_party else _glimpse(c, known) for id, c in known.items()
    }
    return _scene(scene, characters)


def _scene(scene: Scene, characters: Mapping[str, CharacterView | Glimpse]) -> SceneView:
    return {
        **views.scene_view(scene, characters),
        "order": [id for id in scene.order if id in characters],
        "holds": [_hold(scene, h) for h in scene.holds if h.captor in characters and h.hostage in characters],
        "characters": characters,
    }


def _hold(scene: Scene, hold: Hold) -> HoldView:
    return {
        "captor": hold.captor,
        "hostage": hold.hostage,
        "rounds_left": hold.rounds_left,
        "stage": hold.stage,
        "answered": hold.answered >= scene.round,
    }


def _in_plain_sight(c: Character, known: Container[str]) -> InPlainSight:
    return {
        "hidden_from": [id for id in c.hidden_from if id in known],
        "initiative": c.initiative,
        "turn": None if c.initiative is None else c.turn,
        "crashed": c.crashed,
        "damage": c.damage,
        "incapacitated": c.incapacitated,
        "surrendered": c.surrendered,
        "ground": {"rolls_made": c.ground.rolls_made, "safe": c.ground.safe} if c.ground else None,
    }


def _glimpse(c: Character, known: Container[str]) -> Glimpse:
    return {**views.glimpse(c), **_in_plain_sight(c, known)}


def _in_full(scene: Scene, c: Character, actions: OpenActions, known: Container[str]) -> CharacterView:
    traits, wounds = c.traits, c.wound_penalty
    social = (social_modifier(scene, c) if scene.holds else 0) - wounds
    return {
        **views.character_view(c, actions),
        **_in_plain_sight(c, known),
        "noticed_by": [id for id in c.noticed_by if id in known],
        "wound_penalty": wounds,
        "defense": None if traits.defense is None else max(0, traits.defense - c.defense_penalty),
        "hardness": c.hardness,
        "resolve": None if traits.resolve is None else max(0, traits.resolve + social),
        "guile": None if traits.guile is None else max(0, traits.guile + social),
    }
