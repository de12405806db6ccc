"""Standing modifiers, on a place or on a character."""

from collections.abc import Sequence
from typing import Annotated, Any, Literal, Self

from pydantic import Field, model_validator

from domain.rulebook.command import Command, Nothing
from domain.rulebook.effect import Effect
from domain.rulebook.places import make_place
from domain.rulebook.play import Play
from domain.rulebook.scene import Condition
from domain.rulebook.seen import CharacterId, KnownPlace, PartyOnly, Public, Seen, Someone, Somewhere
from domain.values import Json

MOST_CONDITIONS = Field(max_length=20)


def _spell(conditions: Sequence[Json]) -> str:
    return ", ".join(f"{c['label']} ({c['purpose']} {c['amount']:+})" for c in conditions) or "none"


class PlaceConditionsSet(Effect):
    place: Public[KnownPlace]
    conditions: Public[list[Json]]

    seen = Seen.TABLE
    says = "Conditions at {place}: {spelt}."

    @property
    def spelt(self) -> str:
        return _spell(self.conditions)


class OwnConditionsSet(Effect):
    actor: Public[CharacterId]
    conditions: Public[list[Json]]

    seen = Seen.PARTY
    says = "Conditions change for {actor}. {actor} now has: {spelt}."

    @property
    def spelt(self) -> str:
        return _spell(self.conditions)


class SetConditions(Command):
    """Replace the standing modifiers of a place or of a character."""

    type: Literal["set_conditions"]
    place: Public[Somewhere | None] = None
    actor: Public[Someone | None] = None
    conditions: PartyOnly[Annotated[tuple[Condition, ...], MOST_CONDITIONS]]

    title = "Set conditions"
    records = "conditions_set"
    bookkeeping = True

    @model_validator(mode="after")
    def _place_or_actor(self) -> Self:
        if (self.place is None) == (self.actor is None):
            raise ValueError("name either a `place` or an `actor`")
        return self

    def actor_ids(self) -> tuple[str, ...]:
        return (self.actor,) if self.actor else ()

    def play(self, play: Play[Any]) -> Nothing:
        scene, conditions = play.scene, [condition.model_dump(mode="json") for condition in self.conditions]
        if self.place:
            place = make_place(scene, self.place) if self.conditions else scene.place_called(self.place)
            scene.conditions = {at: held for at, held in {**scene.conditions, place: self.conditions}.items() if held}
            play.tell(PlaceConditionsSet(place=place, conditions=conditions))
        for actor in play.subjects:
            actor.conditions = self.conditions
            play.tell(OwnConditionsSet(actor=actor.id, conditions=conditions))
        return {}
