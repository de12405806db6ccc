"""The storyteller sets a character's traits or current values by hand."""

from typing import Any, Literal

from domain.errors import Malformed
from domain.rulebook.command import Nothing, OfOneCharacter
from domain.rulebook.effect import Effect
from domain.rulebook.play import Play
from domain.rulebook.scene import Character
from domain.rulebook.seen import CharacterId, PartyOnly, Public, Seen
from domain.values import Count, Json, Name, Text, Value


class Adjusted(Effect):
    actor: Public[CharacterId]
    values: PartyOnly[Json]
    reason: str | None

    seen = Seen.TABLE
    is_news = False  # A change to a foe's sheet is none of the table's business.
    says = "The storyteller adjusts {actor}.[ {actor} now has {spelt}.][ Reason: {reason}]"

    @property
    def spelt(self) -> list[str]:
        return [_spell(name.replace("_", " "), value) for name, value in (self.values or {}).items()]


def _spell(name: str, value: object) -> str:
    if isinstance(value, bool):
        return f"{name} {'on' if value else 'off'}"
    return f"no {name}" if value is None else f"new {name}" if isinstance(value, list | dict) else f"{name} {value}"


class Values(Value):
    """The current values that `adjust` can set in any game."""

    name: Name | None = None
    side: Name | None = None
    place: Name | None = None
    secret: bool | None = None
    stealth: Count | None = None


class Adjust(OfOneCharacter):
    """Set traits or current values by hand. A null trait is removed, and a null number or switch is 0 or off."""

    type: Literal["adjust"]
    set: PartyOnly[Values]
    reason: Text | None = None

    title = "Adjust"
    records = "character_adjusted"
    bookkeeping = True

    def assign(self, play: Play[Any], character: Any) -> None:
        """Set the game's own values, and `stealth`."""
        raise NotImplementedError

    def sets(self, name: str) -> bool:
        return name in self.set.model_fields_set

    def play(self, play: Play[Any]) -> Nothing:
        character: Character = play.scene.characters[self.actor]
        values = self.set.model_dump(mode="json", include=self.set.model_fields_set)
        if not values:
            raise Malformed("invalid_request", "Nothing would change. Give at least one value in `set`.", field="set")
        for name in ("name", "side", "place"):
            if values.get(name, "") is None:
                raise Malformed("invalid_request", f"`{name}` cannot be empty.", field=f"set.{name}")
        play.tell(Adjusted(actor=character.id, values=values, reason=self.reason))
        sheet = type(character.traits)
        if traits := {name: value for name, value in values.items() if name in sheet.model_fields}:
            character.traits = sheet.model_validate({**character.traits.written, **traits})
        character.name = self.set.name or character.name
        character.side = play.scene.side_called(self.set.side or character.side)
        play.move(character, play.scene.place_called(self.set.place or character.place), "adjust")
        if self.set.secret:
            character.secret = True
        elif self.sets("secret"):
            play.unveil(character)
        self.assign(play, character)
        return {}
