"""Patrols, and the passing of time."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from typing import Annotated, Any, ClassVar, Literal

from pydantic import Field
from typing_extensions import TypedDict

from domain import limits
from domain.games.common.building.errands import Investigated, KeptInSight
from domain.games.common.building.sounds import AlarmPassedOn, hears_of_the_alarm
from domain.games.common.searching import STAYS_HIDDEN
from domain.rulebook.building.map import Patrol
from domain.rulebook.building.places import make_place
from domain.rulebook.building.walking import alarm_spreading, distance, next_steps
from domain.rulebook.command import Command, Nothing
from domain.rulebook.effect import Effect
from domain.rulebook.marks.seen import Anywhere, CharacterId, Public, Seen, Several
from domain.rulebook.play import Play
from domain.rulebook.scene import Character, Scene
from domain.values import Json


class PatrolSet(Effect):
    actor: CharacterId
    route: tuple[str, ...]

    shares_sentence = True

    def wording(self) -> str:
        return "{actor:patrols|patrol}: {route}." if self.route else "{actor:stops|stop} patrolling."


class NoWayBetween(Effect):
    one: str
    other: str

    says = "There is no way from {one} to {other}, so the patrol goes straight there."


class SetPatrol(Command):
    """Give characters a loop of places to walk as time passes. They take the shortest way between its stops."""

    type: Literal["set_patrol"]
    actors: Several
    route: Annotated[tuple[Anywhere, ...], Field(max_length=limits.PLACES)] = Field(
        description="A place given twice running is a wait. Empty ends the patrol."
    )

    title = "Set a patrol"
    example: ClassVar[Json] = {"actors": ["guard"], "route": ["gate", "gate", "yard", "hall"]}
    records = "patrol_set"
    bookkeeping = prepares = True

    def actor_ids(self) -> tuple[str, ...]:
        return self.actors

    def play(self, play: Play[Any]) -> Nothing:
        route = tuple(make_place(play.scene, stop) for stop in self.route)
        for one, other in _legs_with_no_way(play.scene, route, play.subjects):
            play.foretell(NoWayBetween(one=one, other=other))
        for actor in play.subjects:
            actor.patrol = Patrol(route, route.index(actor.place) if actor.place in route else -1) if route else None
            play.tell(PatrolSet(actor=actor.id, route=route))
        return {}


def _legs_with_no_way(scene: Scene[Any], route: Sequence[str], walkers: Sequence[Character]) -> list[tuple[str, str]]:
    if not (scene.links and route):
        return []
    between_stops = [leg for leg in pairwise((*route, route[0])) if leg[1] not in scene.ways_from(leg[0])]
    setting_out = [(walker.place, route[0]) for walker in walkers if walker.place not in route]
    return [leg for leg in dict.fromkeys([*setting_out, *between_stops]) if distance(scene, *leg) is None]


class TimePassed(Effect):
    time: Public[int]

    seen = Seen.TABLE
    says = "Time passes."


class Time(TypedDict):
    time: Public[int]


class PassTime(Command):
    """Add 1 to the time. The alarm spreads, and every free guard takes a step or searches, all at once."""

    type: Literal["pass_time"]

    title = "Time passes"
    records = "time_passed"
    chance_of = STAYS_HIDDEN
    foretells_discoveries = True

    def play(self, play: Play[Any]) -> Time:
        scene: Scene[Any] = play.scene
        scene.time += 1
        play.tell(TimePassed(time=scene.time))
        steps = next_steps(scene)
        for guard, teller in alarm_spreading(scene).items():
            play.tell(AlarmPassedOn(actor=guard.id, by=teller.id))
            hears_of_the_alarm(play, guard, teller.alarm_from)
        for walker, step in steps.items():
            play.move(walker, step.to, "move")
            if step.intruder:
                play.tell(KeptInSight(actor=walker.id, target=step.intruder))
            if step.why == "patrol" and step.to == walker.patrol.next_stop:
                walker.patrol = replace(walker.patrol, position=(walker.patrol.position + 1) % len(walker.patrol.route))
            elif step.does == "searches":
                play.tell(Investigated(actor=walker.id, why=walker.errand.why))
                if not step.intruder:
                    walker.errand = None
        for character in scene.characters.values():
            if not character.errand:
                character.cause_for_alarm = None
        return {"time": scene.time}
