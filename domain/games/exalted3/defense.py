"""The Defense that an attack has to reach."""

from dataclasses import replace
from typing import NamedTuple

from domain.errors import MissingTrait
from domain.games.exalted3.ambush import SURPRISE_PENALTY, Unexpected
from domain.games.exalted3.state import Character


class Defense(NamedTuple):
    value: int
    why: str | None  # How it differs from the one on his sheet.


def defense_of(target: Character, unexpected: Unexpected, bonus: int) -> Defense:
    if unexpected == "ambush":
        return Defense(0, "ambushed")
    if target.traits.defense is None:
        raise MissingTrait(target.id, target.name, "defense")
    changes = {
        "wounds": -target.wound_penalty,
        "onslaught": -target.onslaught,
        "flurry": -target.flurry,
        "surprise": -SURPRISE_PENALTY if unexpected else 0,
        "bonus": bonus,
    }
    reasons = [f"{label} {amount:+}" for label, amount in changes.items() if amount]
    why = ", ".join([str(target.traits.defense), *reasons]) if reasons else None
    return Defense(max(0, target.traits.defense + sum(changes.values())), why)


def add_onslaught(target: Character, *, before_his_turn: bool) -> None:
    """One that comes `before_his_turn` has been cleared already, along with the rest."""
    if not before_his_turn:
        target.onslaught += 1
    elif target.cleared:
        target.cleared = replace(target.cleared, onslaught=target.cleared.onslaught + 1)
