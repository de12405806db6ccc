"""Patrols, and the passing of time."""

from dataclasses import replace
from typing import Annotated, Any, ClassVar, Literal

from pydantic import Field
from typing_extensions import TypedDict

from domain import limits
from domain.games.common.searching import STAYS_HIDDEN
from domain.rulebook.building.map import Patrol
from domain.rulebook.building.places import make_place
from domain.rulebook.command import Command, Nothing
from domain.rulebook.effect import Effect
from domain.rulebook.marks.seen import Anywhere, CharacterId, Public, Seen, Several
from domain.rulebook.play import Play
from domain.rulebook.scene import Scene
from domain.values import Json


class PatrolSet(Effect):
    actor: CharacterId
    route: tuple[str, ...]

    shares_sentence = True

    def wording(self) -> str:
        return "{actor:patrols|patrol}: {route}." if self.route else "{actor:stops|stop} patrolling."


class SetPatrol(Command):
    """Give characters a loop of places to walk as time passes. It ignores links and locks."""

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
        for actor in play.subjects:
            actor.patrol = Patrol(route, route.index(actor.place) if actor.place in route else -1) if route else None
            play.tell(PatrolSet(actor=actor.id, route=route))
        return {}


class TimePassed(Effect):
    time: Public[int]

    seen = Seen.TABLE
    says = "Time passes."


class Time(TypedDict):
    time: Public[int]


class PassTime(Command):
    """Add 1 to the time. Every patrol who is free takes a step, all at once."""

    type: Literal["pass_time"]

    title = "Time passes"
    records = "time_passed"
    chance_of = STAYS_HIDDEN

    def play(self, play: Play[Any]) -> Time:
        scene: Scene[Any] = play.scene
        scene.time += 1
        play.tell(TimePassed(time=scene.time))
        for walker in [c for c in scene.characters.values() if c.patrol and scene.is_free(c)]:
            patrol = walker.patrol
            play.move(walker, patrol.next_stop, "move")
            walker.patrol = replace(patrol, position=(patrol.position + 1) % len(patrol.route))
        return {"time": scene.time}
