"""Commands that add, change, move and remove characters."""

from collections.abc import Callable, Sequence
from hashlib import blake2b
from itertools import count
from typing import Annotated, Any, ClassVar, Literal, Self

from pydantic import Field, ValidationError, model_validator
from typing_extensions import TypedDict

from domain import limits
from domain.dice.pools import split_key
from domain.errors import Malformed, Refusal
from domain.rulebook.command import Command, Nothing, OfOneCharacter
from domain.rulebook.effect import Effect
from domain.rulebook.marks.seen import Anywhere, CharacterId, PartyOnly, Public, Seen, Several
from domain.rulebook.play import Play
from domain.rulebook.scene import DEFAULT_PLACE, FOES, PARTY, Character, CharacterSheet, Scene, Traits
from domain.values import Id, Ids, Json, Name, Text, Value, id_from, malformed, unused


class Entered(Effect):
    actor: Public[CharacterId]
    place: Public[str]
    secret: bool

    seen = Seen.TABLE
    shares_sentence = True

    def wording(self) -> str:
        return "Enter {actor}, at {place}." + " This is a secret." * bool(self.secret)


class Left(Effect):
    actor: Public[CharacterId]
    in_view: Annotated[bool, Seen.WATCHED] = True

    seen = Seen.TABLE

    def wording(self) -> str:
        return "{actor} leaves the scene." if self.in_view else ""


class Added(TypedDict):
    characters: Public[list[CharacterId]]


class Newcomer(Value):
    name: Name
    traits: Json = Field(default_factory=dict)
    notes: Text | None = None


def check_room_for(scene: Scene[Any], newcomers: int) -> None:
    if len(scene.characters) + newcomers > limits.CHARACTERS:
        raise Refusal("too_many_characters", f"An encounter holds at most {limits.CHARACTERS} characters.")


def _last_arrival(scene: Scene[Any]) -> int:
    """A removed foe whom the table remembers keeps his place in its list."""
    arrivals = [*(c.arrival for c in scene.characters.values()), *(foe.arrival for foe in scene.departed.values())]
    return max(arrivals, default=0)


class AddCharacter(Command):
    """Bring in a new character, several `sheets` at once, or some from the campaign's roster."""

    type: Literal["add_character"]
    id: Public[Id | None] = Field(
        default=None, description="If left out, it is made from the name, unless that would tell a secret."
    )
    ids: Public[Several | None] = Field(default=None, description="Instead of `id`: one for each character added.")
    name: Public[Name | None] = None
    side: Public[Name | None] = Field(
        default=None, description="`party`, or any other label. Different sides are enemies."
    )
    place: Public[Anywhere] = DEFAULT_PLACE
    secret: bool = Field(default=False, description="The table does not know that this character exists.")
    traits: PartyOnly[Traits] = Traits()
    from_roster: PartyOnly[Id | Ids | None] = Field(default=None, description="One roster id, or several.")
    sheets: Annotated[tuple[Newcomer, ...], Field(min_length=1, max_length=limits.CHARACTERS)] | None = None
    notes: Text | None = Field(default=None, description="For the storyteller alone.")
    count: Public[Annotated[int, Field(ge=1, le=limits.CHARACTERS)]] = 1

    title = "Add a character"
    records = "character_added"
    bookkeeping = adds_characters = prepares = True
    character_type: ClassVar[Callable[..., Character]]

    @model_validator(mode="after")
    def _named(self) -> Self:
        if self.name is None and self.from_roster is None and self.sheets is None:
            raise ValueError("give a `name`, `sheets` or `from_roster`")
        if self.sheets and (self.id or self.name or self.from_roster):
            raise ValueError("`sheets` have their own names, so give no `id`, `name` or `from_roster`")
        if isinstance(self.from_roster, tuple) and (self.id or self.name):
            raise ValueError("several characters from the roster keep their own `id` and `name`")
        if self.ids and (self.id or len(self.ids) != self._number):
            raise ValueError("give `ids` instead of `id`, with one for each character added")
        return self

    @property
    def _number(self) -> int:
        listed = set(self.from_roster) if isinstance(self.from_roster, tuple) else self.sheets
        return self.count * (len(listed) if listed else 1)

    def is_set_up(self) -> bool:
        return True

    def play(self, play: Play[Any]) -> Added:
        scene: Scene[Any] = play.scene
        check_room_for(scene, self._number)
        place, chosen_ids = scene.place_called(self.place), iter(self._chosen_ids(play))
        for roster_id, sheet in self._sheets(play):
            try:
                traits = type(self.traits).model_validate({**sheet.traits, **self.traits.written})
            except ValidationError as error:
                raise Malformed("invalid_request", f"{sheet.name}: {malformed(error).detail}") from error
            side = scene.side_called(self.side or sheet.side)
            for _ in range(self.count):
                usual_id, name = self._identity(play, roster_id, self.name or sheet.name, side)
                if (id := next(chosen_ids, usual_id)) in scene.characters:
                    raise Refusal("duplicate_character", f"The id `{id}` is taken. Choose another, or leave it out.")
                newcomer = type(self).character_type(
                    id=id,
                    name=name,
                    side=side,
                    place=place,
                    arrival=_last_arrival(scene) + 1,
                    traits=traits,
                    roster=roster_id,
                    notes=self.notes or sheet.notes,
                    secret=self.secret,
                )
                scene.welcome(newcomer)
                play.subjects.append(newcomer)
                play.tell(Entered(actor=id, place=place, secret=self.secret))
        for key in self.rolls:
            if split_key(key)[0] not in scene.characters:
                raise Malformed("unknown_character", f"No one here, or being added, rolls `{key[:300]}`.")
        return {"characters": [character.id for character in play.subjects]}

    def _sheets(self, play: Play[Any]) -> Sequence[tuple[str | None, CharacterSheet]]:
        if self.sheets:
            return [(None, CharacterSheet(sheet.name, FOES, sheet.traits, sheet.notes)) for sheet in self.sheets]
        if self.from_roster is None:
            return [(None, CharacterSheet(self.name or "", FOES, {}))]
        for id in (self.from_roster,) if isinstance(self.from_roster, str) else self.from_roster:
            if id not in play.context.roster:
                raise Malformed("unknown_character", f"The campaign's roster has no `{id}`.")
            play.sheets[id] = play.context.roster[id]
        return list(play.sheets.items())

    def _chosen_ids(self, play: Play[Any]) -> Sequence[str]:
        if self.ids:
            return self.ids
        if self.id:
            return [self.id] if self.count == 1 else []
        # An amended name keeps its id, which the later actions use.
        earlier = play.context.earlier_ids
        if isinstance(self.from_roster, tuple) and set(earlier) == set(self.from_roster):
            return []  # The same people in another order must not swap ids.
        return earlier if len(earlier) == self._number and play.scene.characters.keys().isdisjoint(earlier) else []

    def _identity(self, play: Play[Any], roster_id: str | None, name: str, side: str) -> tuple[str, str]:
        before, scene = play.before, play.scene
        if self.id and self.count == 1:
            return self.id, name
        # A new name may be a disguise, so the roster's id is used only with the roster's name.
        stem = self.id or (roster_id if roster_id and not self.name else id_from(name, ()))
        # A number that someone unknown had taken would give him away.
        in_view = not self.secret and bool(scene.party(scene.place_called(self.place)))
        rivals = [c for c in scene.characters.values() if self.secret or not c.secret]
        names = {c.name for c in rivals if c.met or not in_view or c.id not in before.characters}
        names.update(foe.last_seen["name"] for foe in scene.departed.values())
        if self.count > 1 or name in names or f"{name} 1" in names:
            number = next(n for n in count(2 if name in names else 1) if f"{name} {n}" not in names)
            stem, name = f"{stem[:180]}-{number}", f"{name} {number}"
        # Seats know the party by the roster's ids, so a secret hero keeps hers.
        tells_a_secret = self.secret and not self.id and not (stem == roster_id and side == PARTY)
        taken = {c.id for c in scene.characters.values() if c.known or c.id not in before.characters}
        id = unused(stem, {*taken, *scene.departed})
        return _blank_id(play, name) if tells_a_secret or id in scene.characters else id, name


def _blank_id(play: Play[Any], name: str) -> str:
    """An id that says nothing. It is keyed like the dice, so that no player can work back to the name."""
    digests = (blake2b(f"{n}/{name}".encode(), key=play.roller.seed, digest_size=4, person=b"id") for n in count())
    return next(id for digest in digests if (id := f"c{digest.hexdigest()}") not in play.scene.characters)


class RemoveCharacter(OfOneCharacter):
    """Take a character out of the encounter, ending whatever depended on it."""

    type: Literal["remove_character"]

    title = "Remove"
    example: ClassVar[Json] = {"actor": "guard"}
    records = "character_removed"
    bookkeeping = True

    def play(self, play: Play[Any]) -> Nothing:
        del play.scene.characters[self.actor]
        play.tell(Left(actor=self.actor))
        return {}
