"""Commands that run the scene in any game."""

from collections.abc import Iterable, Iterator
from typing import Any, ClassVar, Literal

from pydantic import Field

from domain.dice.pools import Roll, roller_of
from domain.errors import Refusal
from domain.rulebook.command import Command, Nothing, SceneCommand
from domain.rulebook.effect import Effect
from domain.rulebook.marks.seen import Public, Seen
from domain.rulebook.moves.candidates import Candidate
from domain.rulebook.objection import Objection
from domain.rulebook.play import Play
from domain.rulebook.scene import Scene
from domain.values import Json, Text, Version

DISCLOSED = "rolls_disclosed"


class DiceShown(Effect):
    """`of` is the table's line for the event that they were rolled in."""

    of: Public[str | None]

    seen = Seen.TABLE
    says = "The storyteller shows the dice.[ They are for: {of}]"


def _bare(roll: Roll) -> Roll:
    """Keeps what is needed to read the dice. A modifier or a note may name a Charm, an Art or a secret condition."""
    bonus = sum(modifier["amount"] for modifier in roll["modifiers"] if modifier["to"] == "total")
    bare = roll.copy()
    bare["base"] = roll["pool"]
    bare["modifiers"] = [{"label": "Modifiers", "amount": bonus, "to": "total"}] if bonus else []
    bare.pop("notes", None)
    return bare


class Disclose(Command):
    """Show the table an event's dice, but not what made up a foe's pool. Those of anyone unknown stay hidden."""

    type: Literal["disclose"]
    event: Version

    title = "Show the table these rolls"
    example: ClassVar[Json] = {"event": 5}
    records = DISCLOSED

    def cites(self) -> int:
        return self.event

    def play(self, play: Play[Any]) -> Nothing:
        cited = play.context.cited
        if cited is None or not cited.rolls:
            raise Refusal("no_rolls", f"Event {self.event} has no rolls to show.")
        actors = [play.scene.characters.get(id) for id in cited.actors]
        if cited.told is None and not all(actor and actor.known for actor in actors):
            detail = f"Event {self.event} belongs to someone whom the table does not know. Reveal them first."
            raise Refusal("still_secret", detail)
        party = {hero.id for hero in play.scene.party()}
        play.disclosed += [roll if roller_of(roll) in party else _bare(roll) for roll in cited.rolls]
        play.tell(DiceShown(of=cited.told))
        return {}


class Noted(Effect):
    text: Public[str]

    seen = Seen.TABLE
    says = "{text}"


class NotedInSecret(Effect):
    text: str

    says = "{text}"


class Note(Command):
    """Write in the log. A secret note is for the storyteller alone."""

    type: Literal["note"]
    text: Public[Text]
    secret: bool = Field(default=False, title="For the storyteller only")

    title = "Note"
    example: ClassVar[Json] = {"text": "The bell tolls midnight."}
    records = "noted"
    sender = "anyone"

    def waits_for_approval(self) -> bool:
        return False

    def play(self, play: Play[Any]) -> Nothing:
        play.tell(NotedInSecret(text=self.text) if self.secret else Noted(text=self.text))
        return {}


class ApprovalSet(Effect):
    approval: Public[bool]

    seen = Seen.TABLE

    def wording(self) -> str:
        return f"Players' actions {'now wait' if self.approval else 'no longer wait'} for the storyteller's approval."


class SetApproval(Command):
    """Turn the `approval` option on or off during play."""

    type: Literal["set_approval"]
    approval: Public[bool]

    title = "Approval"
    example: ClassVar[Json] = {"approval": True}
    records = "approval_set"

    def play(self, play: Play[Any]) -> Nothing:
        play.scene.options = play.scene.options.model_copy(update={"approval": self.approval})
        play.tell(ApprovalSet(approval=self.approval))
        return {}


class FightEnded(Effect):
    seen = Seen.TABLE
    says = "The fight is over."


class EndCombat(SceneCommand):
    """End the fight."""

    type: Literal["end_combat"]

    title = "End combat"
    records = "combat_ended"
    works_when_full = instant = True

    @classmethod
    def scene_candidates(cls, scene: Scene[Any]) -> Iterable[Candidate]:
        """It is not suggested while an ambush has yet to be spent, which would waste the budget."""
        return [] if scene.status == "ambush" else [{}]

    def scene_objections(self, scene: Scene[Any]) -> Iterator[Objection]:
        if scene.status == "exploring":
            yield Objection("not_in_combat", "There is no fight to end.", liftable=False)

    def play(self, play: Play[Any]) -> Nothing:
        play.scene.status = "exploring"
        play.tell(FightEnded())
        return {}


class EncounterEnded(Effect):
    seen = Seen.TABLE
    says = "The encounter ends."


class EndEncounter(Command):
    """End the encounter. Undo takes it back."""

    type: Literal["end_encounter"]

    title = "End encounter"
    records = "encounter_ended"
    works_when_full = True

    def play(self, play: Play[Any]) -> Nothing:
        play.scene.status = "ended"
        play.tell(EncounterEnded())
        return {}
