"""What each guard will do when time next passes. The rule and the storyteller's screen both read it from here."""

from typing import Any, Literal, NamedTuple

from domain.rulebook.building.guards import Why
from domain.rulebook.building.map import neighbours
from domain.rulebook.scene import Character, Scene


class Step(NamedTuple):
    """`to` is where he will then be. One who `listens` is told of the alarm, and may set off the time after."""

    does: Literal["walks", "waits", "searches", "watches", "listens"]
    to: str
    why: Why | Literal["patrol", "post"]
    intruder: str | None = None  # He keeps her in sight. He only `watches`, unless there is more to find.
    told: bool = False  # He is told of the alarm as well, which does not change his step.


def distance(scene: Scene[Any], start: str, goal: str) -> int | None:
    """How many links a guard must cross. It is None if he has no way."""
    return neighbours(scene.links).distances_to(goal).get(start)


def will_go(scene: Scene[Any], guard: Character, to: str) -> bool:
    """Whether he would go and look there without being sent."""
    after_an_intruder = guard.errand is not None and guard.errand.why == "intruder"
    if after_an_intruder or guard.keeps_post or guard.is_bystander or not scene.is_free(guard):
        return False
    return distance(scene, guard.place, to) is not None


def has_his_intruder_in_view(scene: Scene[Any], guard: Character) -> bool:
    intruder = scene.characters.get(guard.errand.intruder or "") if guard.errand else None
    if intruder is None or guard.is_fooled_by(intruder):
        return False
    return intruder.in_party and scene.has_in_view(guard, intruder)


def alarm_spreading(scene: Scene[Any]) -> dict[Character, Character]:
    """Each guard who is about to be told of the alarm, with the ally who tells him."""
    if not scene.reacting:
        return {}
    guards = scene.guards()
    tellers: dict[tuple[str, str], Character] = {}
    for guard in guards:
        if guard.mood == "alarmed" and scene.is_free(guard) and not guard.is_bystander:
            for place in scene.in_earshot_of(guard.place):
                tellers.setdefault((place, guard.side), guard)
    unaware = [guard for guard in guards if guard.mood != "alarmed" and not guard.out_of_action] if tellers else []
    return {guard: teller for guard in unaware if (teller := tellers.get((guard.place, guard.side)))}


def next_steps(scene: Scene[Any]) -> dict[Any, Step]:
    """Returns each walker's step. Whoever is not free or has nowhere to go has none, unless he is told of the alarm."""
    told, steps = alarm_spreading(scene), {}
    for walker in scene.characters.values():
        teller = told.get(walker)
        sets_off = teller and teller.alarm_from and will_go(scene, walker, teller.alarm_from)
        if not sets_off and (walker.errand or walker.patrol or walker.post) and scene.is_free(walker):
            step = _step_of(scene, walker)
            steps[walker] = step._replace(told=True) if teller else step
        elif teller:
            steps[walker] = Step("listens", walker.place, "alarm")
    return steps


def _step_of(scene: Scene[Any], walker: Character) -> Step:
    here = walker.place
    if errand := walker.errand:
        cut_off = errand.why != "sent" and distance(scene, here, errand.to) is None
        if here == errand.to or cut_off:
            if not has_his_intruder_in_view(scene, walker):
                return Step("searches", here, errand.why)
            return Step(
                "searches" if _has_more_to_find(scene, walker) else "watches", here, errand.why, errand.intruder
            )
        return Step("walks", _towards(scene, here, errand.to), errand.why)
    if patrol := walker.patrol:
        if (stop := patrol.next_stop) == here:
            return Step("waits", here, "patrol")
        # A link of any kind between two of his stops is his own way, even a secret one.
        own_way = patrol.route[patrol.position] == here and stop in scene.ways_from(here)
        return Step("walks", stop if own_way else _towards(scene, here, stop), "patrol")
    return Step("walks", _towards(scene, here, walker.post or here), "post")


def _has_more_to_find(scene: Scene[Any], guard: Character) -> bool:
    """Whether a search could find one of the party, see through her disguise, or turn up a body."""
    heroes = [hero for hero in scene.party(guard.place) if not hero.out_of_action]
    if any(hero.can_be_found_by(guard) or guard.is_fooled_by(hero) for hero in heroes):
        return True
    allies_here = (c for c in scene.guards() if (c.place, c.side) == (guard.place, guard.side))
    return any(ally.out_of_sight and not ally.found for ally in allies_here)


def _towards(scene: Scene[Any], start: str, goal: str) -> str:
    """The next place on the shortest way, or the goal itself if there is no way."""
    links = neighbours(scene.links)
    distances = links.distances_to(goal)
    if not (left := distances.get(start)):
        return goal
    return next(place for place in links.for_guards[start] if distances[place] < left)
