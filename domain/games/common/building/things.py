"""Laying things out, and keeping track of what is carried."""

from dataclasses import replace
from typing import Any, ClassVar, Literal, Self

from pydantic import Field, model_validator

from domain import limits
from domain.errors import Malformed, Refusal
from domain.games.common.building.mapping import MapChanged
from domain.rulebook.building.places import make_place
from domain.rulebook.building.thing import Spot, Thing
from domain.rulebook.command import Command, Nothing
from domain.rulebook.effect import Effect
from domain.rulebook.marks.parts import Part, marked
from domain.rulebook.marks.seen import Anywhere, CharacterId, Public, Seen, Someone
from domain.rulebook.objection import Objection
from domain.rulebook.play import Play
from domain.rulebook.scene import Scene
from domain.rulebook.shared_effects import Moved
from domain.values import Json, Name, Text

# It does not repeat the name, and a player gets it for a thing that the table does not know of, too.
NO_SUCH_THING = Objection(
    "unknown_thing", "There is no such thing. The state lists them in `things`.", liftable=False, field="thing"
)


def check_room_for_things(number: int) -> None:
    if number > limits.THINGS:
        raise Refusal("too_many_things", f"An encounter holds at most {limits.THINGS} things. Remove one first.")


class ThingSet(MapChanged):
    thing: str
    place: str | None = None
    carrier: CharacterId | None = None

    def wording(self) -> str:
        if self.place or self.carrier:
            return "The storyteller puts {thing}[ at {place}][ on {carrier}]."
        return "The storyteller changes {thing}." if self.thing else super().wording()


class ThingRemoved(MapChanged):
    thing: str

    says = "The storyteller takes {thing} away."


class SetThing(Command):
    """Make a thing, or change what is given of it."""

    type: Literal["set_thing"]
    name: Name
    place: Anywhere | None = Field(default=None, description="Where it lies. A new thing needs this or a `carrier`.")
    carrier: Someone | None = None
    description: Text | None = Field(default=None, description="The table reads it once it has seen the thing.")
    notes: Text | None = Field(default=None, description="For the storyteller alone.")
    goal: bool = Field(default=False, title="The party is after it")
    bulky: bool = Field(default=False, description="-2 on the Stealth rolls of whoever carries it.")
    missed: bool = Field(default=False, title="Guards will miss it", description="Once it has gone from its place.")
    worn: bool = Field(default=False, title="Worn in view", description="The table sees it on a foe.")

    title = "Set a thing"
    example: ClassVar[Json] = {"name": "Ledger", "place": "study", "goal": True, "missed": True}
    records = "thing_set"
    prepares = True

    @model_validator(mode="after")
    def _in_one_spot(self) -> Self:
        if self.place and self.carrier:
            raise ValueError("give a `place` or a `carrier`, and not both")
        return self

    def other_ids(self) -> tuple[str, ...]:
        return (self.carrier,) if self.carrier else ()

    def play(self, play: Play[Any]) -> Nothing:
        scene: Scene[Any] = play.scene
        name = scene.thing_called(self.name)
        check_room_for_things(len({*scene.things, name}))
        if name not in scene.things and not (self.place or self.carrier):
            raise Malformed("invalid_request", "A new thing needs a `place` or a `carrier`.", field="place")
        thing = scene.things.get(name, Thing())
        thing = replace(thing, **self.model_dump(include=self.model_fields_set & set(marked(thing, Part.DRAWN))))
        spot = Spot(make_place(scene, self.place) if self.place else None, self.carrier)
        if spot in (Spot(), thing.spot):
            play.tell(ThingSet(thing=name))
        else:
            thing = thing.laid_at(spot)
            play.tell(ThingSet(thing=name, place=spot.place, carrier=spot.carrier))
        scene.things = {**scene.things, name: thing}
        return {}


class RemoveThing(Command):
    """Take a thing out of the encounter."""

    type: Literal["remove_thing"]
    name: Name

    title = "Remove a thing"
    example: ClassVar[Json] = {"name": "Ledger"}
    records = "thing_removed"

    def play(self, play: Play[Any]) -> Nothing:
        scene: Scene[Any] = play.scene
        if (gone := scene.thing_called(self.name)) not in scene.things:
            raise Refusal(NO_SUCH_THING.code, NO_SUCH_THING.text, field="name")
        scene.things = {name: thing for name, thing in scene.things.items() if name != gone}
        play.tell(ThingRemoved(thing=gone))
        return {}


class LeftBehind(Effect):
    """Whoever carried it has been removed."""

    thing: str
    place: str

    says = "{thing} is left at {place}."


class NoLongerCarried(Effect):
    actor: Public[CharacterId]
    by: Public[CharacterId]  # So the table is not told of a carrier whom it does not see.

    seen = Seen.TABLE
    shares_sentence = True
    says = "{actor:is|are} no longer carried."


def settle_loads(play: Play[Any]) -> None:
    """After any command, whatever can no longer be carried or lie out of sight stops doing so."""
    scene: Scene[Any] = play.scene
    for name, thing in scene.things.items():
        if thing.carrier and thing.carrier not in scene.characters:
            spot = Spot(place := play.before.characters[thing.carrier].place)
            scene.things = {**scene.things, name: thing.laid_at(spot) if thing.laid == thing.spot else thing.at(spot)}
            play.tell(LeftBehind(thing=name, place=place))
    moved = {effect.actor for effect in play.effects if isinstance(effect, Moved)}
    for body in scene.characters.values():
        if body.out_of_sight and (not body.out_of_action or body.id in moved):
            body.out_of_sight = False
        if body.carried_by:
            carrier = scene.characters.get(body.carried_by)
            if not (carrier and body.out_of_action and not carrier.out_of_action and carrier.place == body.place):
                play.tell(NoLongerCarried(actor=body.id, by=body.carried_by))
                body.carried_by = None
