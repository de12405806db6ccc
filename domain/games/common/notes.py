"""The storyteller's notes on a character. No field here is marked, so none of it reaches the table."""

from typing import Any, ClassVar, Literal

from pydantic import Field

from domain.rulebook.command import Nothing, OfOneCharacter
from domain.rulebook.effect import Effect
from domain.rulebook.marks.seen import CharacterId
from domain.rulebook.play import Play
from domain.values import Json, Text


class NotesSet(Effect):
    actor: CharacterId

    says = "The storyteller changes the notes on {actor}."


class SetNotes(OfOneCharacter):
    """Replace the storyteller's notes on a character. The table is not told."""

    type: Literal["set_notes"]
    notes: Text | None = Field(default=None, description="For the storyteller alone.")

    title = "Save notes"
    example: ClassVar[Json] = {"actor": "guard", "notes": "Owes the steward money."}
    records = "character_notes_set"
    bookkeeping = prepares = True

    def play(self, play: Play[Any]) -> Nothing:
        play.scene.characters[self.actor].notes = self.notes
        play.tell(NotesSet(actor=self.actor))
        return {}
