"""Whom a character can take as a target, in any game."""

from collections.abc import Iterator
from typing import Any

from domain.rulebook.objection import Objection
from domain.rulebook.scene import Character, Scene

NOT_THERE = Objection("not_there", "{target} is not in sight of {actor}.")
NOT_AN_ENEMY = Objection("not_an_enemy", "{target} is on {actor}'s own side.")
ONESELF = Objection("not_an_enemy", "{actor} needs someone else as a target.", liftable=False)
STILL_SECRET = Objection("target_hidden", "{target} is a secret. Use `reveal` or `adjust` first.", liftable=False)


def out_of_reach(
    scene: Scene[Any], actor: Character, target: Character, *, allies_too: bool = False
) -> Iterator[Objection]:
    """Nothing for just those who are among `Scene.enemies_of` her."""
    if target is actor:
        yield ONESELF
    if not target.counts_for(actor):
        yield STILL_SECRET
    if target.place not in scene.in_sight_of(actor.place):
        yield NOT_THERE
    if target.side == actor.side and not allies_too:
        yield NOT_AN_ENEMY
