"""Unexpected attacks: when one from hiding is an ambush, and when it is only a surprise."""

from collections.abc import Iterator
from typing import Literal

from domain.games.exalted3.state import Character, Scene
from domain.rulebook.objection import Objection

Unexpected = Literal["ambush", "surprise"] | None
SURPRISE_PENALTY = 2

IN_VIEW = Objection("not_an_ambush", "{actor} is not hidden from {target}.")
NOTICED = Objection("not_an_ambush", "{target} has already noticed {actor}.")
TOO_SLOW = Objection("not_an_ambush", "{target}'s Initiative is not lower than {actor}'s.")
TOO_LATE = Objection("not_an_ambush", "It is past {actor}'s first round in the fight.")
ALREADY_FIGHTING = Objection("not_an_ambush", "It is past {target}'s first round in the fight.")
ON_GUARD = Objection("not_an_ambush", "{target} is on guard.", found_by_trying=True)


def unmet_conditions(scene: Scene, attacker: Character, target: Character) -> Iterator[Objection]:
    if target.id not in attacker.hidden_from:
        yield IN_VIEW
    if target.id in attacker.noticed_by:
        yield NOTICED
    if attacker.first_round != scene.round:
        yield TOO_LATE
    if target.first_round != scene.round:
        yield ALREADY_FIGHTING
    if (target.initiative or 0) >= (attacker.initiative or 0):
        yield TOO_SLOW
    if target.traits.on_guard:
        yield ON_GUARD


def unexpected(scene: Scene, attacker: Character, target: Character) -> Unexpected:
    hold = scene.hold_by(attacker)
    if hold and hold.hostage == target.id:
        return None if hold.stage == "holding" else "ambush"
    if target.id not in attacker.hidden_from:
        return None
    return "surprise" if any(unmet_conditions(scene, attacker, target)) else "ambush"
