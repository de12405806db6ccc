"""Going after an intruder: when a guard takes up the chase, and where it leads him."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from domain.games.common.building.disguises import Unmasked
from domain.games.common.building.errands import go_and_look, investigators
from domain.games.common.building.sightings import SeenInTheOpen, minds_the_party
from domain.rulebook.building.guards import Errand
from domain.rulebook.building.walking import distance, has_his_intruder_in_view
from domain.rulebook.play import Play
from domain.rulebook.scene import Character, Scene
from domain.rulebook.shared_effects import HidingEnded, Moved, Spotted


def go_after_intruders(play: Play[Any]) -> None:
    """A free guard goes after a hero whom he has just seen, found or unmasked."""
    characters = play.scene.characters
    for effect in [effect for effect in play.effects if isinstance(effect, Spotted | SeenInTheOpen | Unmasked)]:
        hero, guard = characters[effect.actor], characters[effect.by]
        if hero.in_party and minds_the_party(guard) and play.scene.is_free(guard):
            _go_after(play, guard, hero.place, hero.id)


def stay_on_the_trail(play: Play[Any]) -> None:
    """A guard goes after a hero in his view when a fight or a search ends, or when she comes out of hiding."""
    scene, before = play.scene, play.before
    came_out = [effect.actor for effect in play.effects if isinstance(effect, HidingEnded)]
    searchers = investigators(play)
    if not (came_out or searchers or before.round):
        return
    for guard in scene.guards():
        was = before.characters.get(guard.id)
        if not (was and minds_the_party(guard) and scene.is_free(guard)):
            continue
        let_go = before.fighting(was)
        looks_up = let_go or (guard in searchers and not guard.errand)
        if hero := next((h for h in _in_his_view(scene, guard) if looks_up or h.id in came_out), None):
            _go_after(play, guard, hero.place, hero.id)
        elif let_go and not guard.errand and any(map(before.fighting, before.party())):
            fought_in = [hero.place for hero in before.party(was.place) if before.fighting(hero)]
            _go_after(play, guard, next(iter(fought_in), guard.place))


def follow_intruders(play: Play[Any]) -> None:
    """A guard's errand leads to where his intruder is, or to where he saw her go."""
    scene, before = play.scene, play.before
    for guard in scene.characters.values():
        if not (guard.errand and (intruder := scene.characters.get(guard.errand.intruder))):
            continue
        was = before.characters.get(guard.id)
        saw_her = has_his_intruder_in_view(scene, guard) or (was and has_his_intruder_in_view(before, was))
        if saw_her and intruder.place != guard.errand.to and distance(scene, guard.place, intruder.place) is not None:
            guard.errand = replace(guard.errand, to=intruder.place)


def see_her_leave(play: Play[Any]) -> None:
    """A guard who is fighting, or after an intruder, marks where the last hero in his view goes."""
    scene, before = play.scene, play.before
    moved = (effect.actor for effect in play.effects if isinstance(effect, Moved) and effect.how == "move")
    for hero in (scene.characters[id] for id in moved if id in before.characters and before.characters[id].in_party):
        for guard in scene.guards():
            was = before.characters.get(guard.id)
            hunting = was and (before.fighting(was) or (was.errand and was.errand.why == "intruder"))
            if not (was and hunting and minds_the_party(guard)) or guard.keeps_post or guard.is_fooled_by(hero):
                continue
            saw_her, sees_one = before.has_in_view(was, before.characters[hero.id]), any(_in_his_view(scene, guard))
            if saw_her and not sees_one and distance(scene, guard.place, hero.place) is not None:
                guard.cause_for_alarm, guard.errand = "intruder", Errand(hero.place, "intruder", hero.id)


def _go_after(play: Play[Any], guard: Character, place: str, intruder: str | None = None) -> None:
    guard.cause_for_alarm = "intruder"
    go_and_look(play, guard, Errand(place, "intruder", intruder))


def _in_his_view(scene: Scene[Any], guard: Character) -> Iterator[Character]:
    """Yields the heroes who are on their feet, and whom he sees for what they are."""
    for hero in scene.party():
        if scene.has_in_view(guard, hero) and not (hero.out_of_action or guard.is_fooled_by(hero)):
            yield hero
