"""Seln Alora's state, for the storyteller and for the table."""

from collections.abc import Callable, Mapping, Sequence

from domain.games.selnalora.state import Character, Element, Phase, Scene
from domain.rulebook import views
from domain.rulebook.game import OpenActions


class CharacterView(views.CharacterView):
    bonus_ki: Sequence[Element]
    tactics: dict[str, int]


class SceneView(views.SceneView):
    scene: int
    combat_place: str | None
    phases: Sequence[Phase]
    phase: Phase | None
    phase_index: int | None
    budget: int | None
    alertness_limit: int | None
    alarm: bool
    characters: Mapping[str, CharacterView | views.Glimpse]


def view(scene: Scene, actions: Callable[[Character], OpenActions]) -> SceneView:
    return _scene(scene, {id: _in_full(c, actions(c)) for id, c in scene.characters.items()})


def table_view(scene: Scene, actions: Callable[[Character], OpenActions]) -> SceneView:
    known = (c for c in scene.characters.values() if c.known)
    return _scene(scene, {c.id: _in_full(c, actions(c)) if c.in_party else views.glimpse(c) for c in known})


def _in_full(character: Character, actions: OpenActions) -> CharacterView:
    return {**views.character_view(character, actions), "bonus_ki": character.bonus_ki, "tactics": character.tactics}


def _scene(scene: Scene, characters: Mapping[str, CharacterView | views.Glimpse]) -> SceneView:
    return {
        **views.scene_view(scene, characters),
        "scene": scene.number,
        "combat_place": scene.combat_place,
        "phases": scene.phases,
        "phase": scene.phase,
        "phase_index": scene.phase_index,
        "budget": scene.budget,
        "alertness_limit": scene.options.alertness_limit,
        "alarm": scene.alarm,
        "characters": characters,
    }
