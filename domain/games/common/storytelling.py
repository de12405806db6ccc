"""Commands that run the scene in any game."""

from typing import Annotated, Any, ClassVar, Literal, Self

from pydantic import Field, model_validator

from domain.errors import Refusal
from domain.rulebook.command import Command, Nothing
from domain.rulebook.play import Play
from domain.rulebook.scene import Condition
from domain.values import Id, Json, Name, Text, Version

DISCLOSED = "rolls_disclosed"
MOST_CONDITIONS = Field(max_length=20)


class SetConditions(Command):
    """Replace the standing modifiers of a place or of a character."""

    type: Literal["set_conditions"]
    place: Name | None = None
    actor: Id | None = None
    conditions: Annotated[tuple[Condition, ...], MOST_CONDITIONS]

    label = "Set conditions"
    records = "conditions_set"
    public = ("place",)
    public_for_party = ("conditions",)

    @model_validator(mode="after")
    def _place_or_actor(self) -> Self:
        if (self.place is None) == (self.actor is None):
            raise ValueError("name either a `place` or an `actor`")
        return self

    def actor_ids(self) -> tuple[str, ...]:
        return (self.actor,) if self.actor else ()

    def play(self, play: Play[Any]) -> Nothing:
        scene = play.scene
        spelt = ", ".join(f"{c.label} ({c.purpose} {c.amount:+})" for c in self.conditions) or "none"
        if self.place:
            place = scene.place_called(self.place)
            scene.conditions = {at: held for at, held in {**scene.conditions, place: self.conditions}.items() if held}
            play.say("Conditions at {}: {}.", place, spelt)
        for actor in play.subjects:
            actor.conditions = self.conditions
            play.say("Conditions change for {}.", actor)
            play.say("{} now has: {}.", actor, spelt, to="party")
        return {}


class Disclose(Command):
    """Show the table an event's rolls in full. Those of characters whom it does not know stay hidden."""

    type: Literal["disclose"]
    event: Version

    label = "Show the table these rolls"
    example: ClassVar[Json] = {"event": 5}
    records = DISCLOSED

    def cites(self) -> int:
        return self.event

    def play(self, play: Play[Any]) -> Nothing:
        cited = play.context.cited
        if cited is None or not cited.rolls:
            raise Refusal("no_rolls", f"Event {self.event} has no rolls to show.", private=True)
        actors = [play.scene.characters.get(id) for id in cited.actors]
        if cited.table is None and not all(actor and actor.known for actor in actors):
            detail = f"Event {self.event} belongs to someone whom the table does not know. Reveal them first."
            raise Refusal("still_secret", detail, private=True)
        play.disclosed += cited.rolls
        play.say("The storyteller shows the dice.")
        if cited.table:
            play.say("They are for: {}", cited.table.summary or cited.summary)
        return {}


class Note(Command):
    """Write in the log. A secret note is for the storyteller alone."""

    type: Literal["note"]
    text: Text
    secret: bool = Field(default=False, title="For the storyteller only")

    label = "Note"
    example: ClassVar[Json] = {"text": "The bell tolls midnight."}
    records = "noted"
    sender = "anyone"
    waits_for_approval = False
    public = ("text",)

    def play(self, play: Play[Any]) -> Nothing:
        play.private = self.secret
        play.say("{}", self.text)
        return {}


class SetApproval(Command):
    """Turn the `approval` option on or off during play."""

    type: Literal["set_approval"]
    approval: bool

    label = "Approval"
    example: ClassVar[Json] = {"approval": True}
    records = "approval_set"
    public = ("approval",)

    def play(self, play: Play[Any]) -> Nothing:
        play.scene.options = play.scene.options.model_copy(update={"approval": self.approval})
        play.say(
            "Players' actions {} for the storyteller's approval.", "now wait" if self.approval else "no longer wait"
        )
        return {}


class EndCombat(Command):
    """End the fight."""

    type: Literal["end_combat"]

    label = "End combat"
    records = "combat_ended"
    works_when_full = True

    def play(self, play: Play[Any]) -> Nothing:
        if play.scene.status == "exploring":
            raise Refusal("not_in_combat", "There is no fight to end.")
        play.scene.status = "exploring"
        play.say("The fight is over.")
        return {}


class EndEncounter(Command):
    """End the encounter. Undo takes it back."""

    type: Literal["end_encounter"]

    label = "End encounter"
    records = "encounter_ended"
    works_when_full = True

    def play(self, play: Play[Any]) -> Nothing:
        play.scene.status = "ended"
        play.say("The encounter ends.")
        return {}
