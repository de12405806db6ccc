"""Commands that add, change, move and remove characters."""

from collections.abc import Iterator, Sequence
from itertools import count
from typing import Annotated, Any, ClassVar, Literal, Self

from pydantic import Field, model_validator
from typing_extensions import TypedDict

from domain import limits
from domain.errors import Malformed, Objection, Refusal
from domain.rulebook.command import Action, Command, GroupAction, Nothing
from domain.rulebook.play import Play
from domain.rulebook.scene import DEFAULT_PLACE, FOES, Character, Scene, Sheet, Traits
from domain.values import Count, Id, Ids, Json, Name, Text, Value, id_from, unused

MUST_SNEAK = Objection("storyteller_only", "{actor} is hiding: use `sneak`, or ask the storyteller for the move.")
MID_FIGHT = Objection("storyteller_only", "{actor} is in the fight: ask the storyteller for the move.")


class Added(TypedDict):
    characters: list[str]


class AddCharacter(Command):
    """Bring in a new character, or some from the campaign's roster."""

    type: Literal["add_character"]
    id: Id | None = Field(default=None, description="Made from the name if left out.")
    name: Name | None = None
    side: Name | None = Field(default=None, description="`party`, or any other label. Different sides are enemies.")
    place: Name = DEFAULT_PLACE
    secret: bool = Field(default=False, description="The table does not know that this character exists.")
    traits: Traits = Traits()
    from_roster: Id | Ids | None = Field(default=None, description="One roster id, or several.")
    count: Annotated[int, Field(ge=1, le=limits.CHARACTERS)] = 1

    label = "Add a character"
    records = "character_added"
    public = ("id", "name", "side", "place", "count")
    public_for_party = ("traits", "from_roster")
    told = ("characters",)

    @model_validator(mode="after")
    def _named(self) -> Self:
        if self.name is None and self.from_roster is None:
            raise ValueError("give a `name`, or `from_roster`")
        if isinstance(self.from_roster, tuple) and (self.id or self.name):
            raise ValueError("several characters from the roster keep their own `id` and `name`")
        return self

    def create(self, scene: Any, **basics: Any) -> Character:
        raise NotImplementedError

    def play(self, play: Play[Any]) -> Added:
        scene: Scene[Any] = play.scene
        sheets = self._sheets(play)
        if len(scene.characters) + len(sheets) * self.count > limits.CHARACTERS:
            raise Refusal("too_many_characters", f"An encounter holds at most {limits.CHARACTERS} characters.")
        place = scene.place_called(self.place)
        for roster_id, sheet in sheets:
            traits = type(self.traits).model_validate({**sheet.traits, **self.traits.written})
            for _ in range(self.count):
                id, name = self._identity(scene, roster_id, self.name or sheet.name)
                scene.characters[id] = self.create(
                    scene,
                    id=id,
                    name=name,
                    side=scene.side_called(self.side or sheet.side),
                    place=place,
                    arrival=max((c.arrival for c in scene.characters.values()), default=0) + 1,
                    traits=traits,
                    roster=roster_id,
                    secret=self.secret,
                )
                play.subjects.append(scene.characters[id])
        play.say("Enter {}, at {}.", play.subjects, place)
        if self.secret:
            play.say("This is a secret.", to="storyteller")
        return {"characters": [character.id for character in play.subjects]}

    def for_table(self, outcome: Added, scene: Any, known: Any) -> Added:
        return {"characters": [id for id in outcome["characters"] if id in known]}

    def _sheets(self, play: Play[Any]) -> Sequence[tuple[str | None, Sheet]]:
        if self.from_roster is None:
            return [(None, Sheet(self.name or "", FOES, {}))]
        for id in (self.from_roster,) if isinstance(self.from_roster, str) else self.from_roster:
            if id not in play.context.roster:
                raise Malformed("unknown_character", f"The campaign's roster has no `{id}`.", private=True)
            play.sheets[id] = play.context.roster[id]
        return list(play.sheets.items())

    def _identity(self, scene: Scene[Any], roster_id: str | None, name: str) -> tuple[str, str]:
        if self.id and self.count == 1:
            if self.id in scene.characters:
                detail = f"The id `{self.id}` is taken. Choose another, or leave it out."
                raise Refusal("duplicate_character", detail, private=True)
            return self.id, name
        # A new name may be a disguise, so the roster's id is used only with the roster's name.
        stem = self.id or (roster_id if roster_id and not self.name else id_from(name, ()))
        # A number that a secret character had taken would give him away.
        names = {c.name for c in scene.characters.values() if self.secret or not c.secret}
        if self.count > 1 or name in names or f"{name} 1" in names:
            number = next(n for n in count(2 if name in names else 1) if f"{name} {n}" not in names)
            stem, name = f"{stem[:180]}-{number}", f"{name} {number}"
        return unused(stem, scene.characters), name


class RemoveCharacter(Action):
    """Take a character out of the encounter, ending whatever depended on it."""

    type: Literal["remove_character"]

    label = "Remove"
    example: ClassVar[Json] = {"actor": "guard"}
    records = "character_removed"
    sender = "storyteller"

    def play(self, play: Play[Any]) -> Nothing:
        play.say("{} leaves the scene.", play.scene.characters.pop(self.actor))
        return {}


class Values(Value):
    """The current values that `adjust` can set in any game."""

    name: Name | None = None
    side: Name | None = None
    place: Name | None = None
    secret: bool | None = None
    stealth: Count | None = None


class Adjust(Action):
    """Set traits or current values by hand. A null trait is removed."""

    type: Literal["adjust"]
    set: Values
    reason: Text | None = None

    label = "Adjust"
    records = "character_adjusted"
    sender = "storyteller"
    public_for_party = ("set",)

    def assign(self, play: Play[Any], character: Any) -> None:
        """Set the game's own values, and `stealth`."""
        raise NotImplementedError

    def play(self, play: Play[Any]) -> Nothing:
        character: Character = play.scene.characters[self.actor]
        values = self.set.model_dump(mode="json", include=self.set.model_fields_set)
        if not values:
            raise Malformed("invalid_request", "`set` is empty: name at least one value.")
        sheet = type(character.traits)
        if traits := {name: value for name, value in values.items() if name in sheet.model_fields}:
            character.traits = sheet.model_validate({**character.traits.written, **traits})
        character.name = self.set.name or character.name
        character.side = play.scene.side_called(self.set.side or character.side)
        character.place = play.scene.place_called(self.set.place or character.place)
        if self.set.secret is not None:
            character.secret = self.set.secret
        play.say("The storyteller adjusts {}.", character)
        spelt = ", ".join(_spell(name.replace("_", " "), value) for name, value in values.items())
        play.say("{} now has {}.", character, spelt, to="party")
        if self.reason:
            play.say("Reason: {}", self.reason, to="storyteller")
        self.assign(play, character)
        return {}


def _spell(name: str, value: object) -> str:
    if isinstance(value, bool):
        return f"{name} {'on' if value else 'off'}"
    return f"no {name}" if value is None else f"new {name}" if isinstance(value, list) else f"{name} {value}"


class Reveal(Action):
    """Step out of hiding, or out of secrecy."""

    type: Literal["reveal"]

    label = "Reveal"
    example: ClassVar[Json] = {"actor": "kira"}
    records = "revealed"

    def stop_hiding(self, play: Play[Any], actor: Any) -> None:
        raise NotImplementedError

    def play(self, play: Play[Any]) -> Nothing:
        (actor,) = play.subjects
        play.say("{} steps into view.", actor)
        play.unveil(actor)
        self.stop_hiding(play, actor)
        return {}


class Move(GroupAction):
    """Change place with no roll and no cost. Whoever is hiding stays so."""

    type: Literal["move"]
    to: Name

    label = "Move"
    example: ClassVar[Json] = {"actors": ["kira", "bram"], "to": "hall"}
    records = "moved"
    public = ("to",)

    def player_objections(self, scene: Scene[Any], actor: Character) -> Iterator[Objection]:
        if actor.hiding:
            yield MUST_SNEAK
        if scene.fighting(actor):
            yield MID_FIGHT

    def play(self, play: Play[Any]) -> Nothing:
        place = play.scene.place_called(self.to)
        for actor in play.subjects:
            actor.place = place
            play.say("{} moves to {}.", actor, place)
        return {}
