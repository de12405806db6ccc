"""Seln Alora's state as the API shows it."""

from collections.abc import Mapping, Sequence
from typing import Any, cast

from domain.games.selnalora.state import Character, Element, Phase, Scene
from domain.rulebook import views
from domain.rulebook.views import OpenActions


class CharacterView(views.CharacterView):
    bonus_ki: Sequence[Element]
    tactics: Mapping[str, int]


class SceneView(views.Setting):
    scene: int
    combat_place: str | None
    phases: Sequence[Phase]
    phase: Phase | None
    phase_index: int | None
    budget: int | None
    alertness_limit: int | None
    alarm: bool
    characters: Mapping[str, CharacterView | views.Glimpse]


def in_full(scene: Scene, character: Character, actions: OpenActions) -> CharacterView:
    shown = cast(CharacterView, views.in_full(scene, character, actions))
    shown["bonus_ki"], shown["tactics"] = character.bonus_ki, character.tactics
    return shown


def view(scene: Scene, characters: Mapping[str, Any]) -> SceneView:
    return {
        **views.setting(scene),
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
