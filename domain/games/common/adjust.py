"""The storyteller sets a character's traits or current values by hand. A player may ask to change her hero's traits."""

from collections.abc import Iterator, Mapping
from fnmatch import fnmatchcase
from typing import Any, ClassVar, Literal, NamedTuple

from pydantic import Field, ValidationError, create_model

from domain.errors import Malformed, MissingTrait
from domain.games.common.trait_words import spell, spell_changes
from domain.rulebook.command import Nothing, OfOneCharacter
from domain.rulebook.effect import Effect
from domain.rulebook.marks.seen import Anywhere, CharacterId, PartyOnly, Public, Seen
from domain.rulebook.objection import Objection
from domain.rulebook.play import Play
from domain.rulebook.scene import Character
from domain.values import Amount, Count, Json, Name, Text, Value, malformed

NOT_A_TRAIT = Objection("storyteller_only", "A player can `set` her hero's traits. The rest is the storyteller's.")


class Adjusted(Effect):
    actor: Public[CharacterId]
    values: PartyOnly[Json]
    reason: str | None
    filled_in: PartyOnly[bool] = False  # Only gaps were filled, which her player may have done.
    by_player: PartyOnly[bool] = False
    parts: PartyOnly[Mapping[str, str] | None] = None  # What changed in each list or mapping, in words.

    seen = Seen.TABLE
    is_news = False  # A change to a foe's sheet is none of the table's business.
    says = "The storyteller adjusts {actor}.[ {actor} now has {spelt}.][ Reason: {reason}]"

    def wording(self) -> str:
        if not (self.by_player or self.filled_in):
            return self.says
        who = "{actor}'s player" if self.by_player else "The storyteller"
        what = "fills a gap in the sheet" if self.filled_in else "changes the sheet"
        return f"{who} {what}." + "[ {actor} now has {spelt}.][ Reason: {reason}]"

    @property
    def spelt(self) -> list[str]:
        parts = self.parts or {}
        return [parts.get(name) or spell(name, value) for name, value in (self.values or {}).items()]


class HeldToMaximum(Effect):
    actor: Public[CharacterId]
    what: Public[str]
    now: Public[int]

    seen = Seen.PARTY
    says = "{actor} is down to the new maximum of {now} in {what}."


class KnockedOut(Effect):
    actor: Public[CharacterId]

    seen = Seen.TABLE
    says = "{actor} is knocked out."


class CameRound(Effect):
    actor: Public[CharacterId]

    seen = Seen.TABLE
    says = "{actor} comes round."


class Maximum(NamedTuple):
    """The most that one of a character's fields holds, or None if she has no such thing."""

    most: int | None
    what: str  # The field's name in the log.


class Values(Value):
    """The current values that `adjust` can set in any game."""

    name: Name | None = None
    side: Name | None = None
    place: Anywhere | None = None
    secret: bool | None = None
    stealth: Count | None = None
    down: bool | None = Field(default=None, title="Knocked out")


def additions_to(values: type[Values], **nested: Any) -> Any:
    """The model for `add`: an amount for each whole number among a game's values, and the `nested` ones given."""
    properties = values.model_json_schema()["properties"]
    numbers = [name for name, schema in properties.items() if schema["anyOf"][0].get("type") == "integer"]
    kinds = dict.fromkeys(numbers, Amount) | nested
    fields: Json = {name: (kind | None, None) for name, kind in kinds.items()}
    return create_model("Additions", __base__=Value, __module__=values.__module__, **fields)


class Adjust(OfOneCharacter):
    """Set traits or current values by hand, or add to numbers. A null trait is removed, and a null number is 0.

    To knock someone out, `set` `down`. A player may `set` her own hero's traits. That waits for the storyteller, unless
    it only fills in a missing pool.
    """

    type: Literal["adjust"]
    set: PartyOnly[Values] = Values()
    add: PartyOnly[Value | None] = None
    reason: Text | None = None

    title = "Adjust"
    records = "character_adjusted"
    bookkeeping = players_may_ask = True
    gaps: ClassVar[tuple[str, ...]] = ()  # Patterns for the traits that she cannot roll without, such as `pools.*`.

    def player_objections(self, scene: Any, actor: Character) -> Iterator[Objection]:
        if not (actor.in_party and self._only_sets_traits(actor)):
            yield NOT_A_TRAIT

    def _only_sets_traits(self, character: Character) -> bool:
        return not self.add and self.set.model_fields_set <= type(character.traits).model_fields.keys()

    def always_waits(self, scene: Any) -> bool:
        return not (self.actor in scene.characters and self._only_fills_gaps(scene.characters[self.actor]))

    def _only_fills_gaps(self, character: Character) -> bool:
        if not (character.in_party and self._only_sets_traits(character)):
            return False
        was = dict(_leaves(character.traits.written))
        now = dict(
            _leaves(character.traits.written | self.set.model_dump(mode="json", include=self.set.model_fields_set))
        )
        added = now.keys() - was.keys()
        needed = all(any(fnmatchcase(path, gap) for gap in self.gaps) for path in added)
        return bool(added) and needed and was.items() <= now.items()

    def is_set_up(self) -> bool:
        return True

    def assign(self, play: Play[Any], character: Any, values: Any) -> None:
        """Set the game's own values, and `stealth`."""
        raise NotImplementedError

    def has_its_own_sentence(self, character: Any, written: Json) -> bool:
        """Whether another effect tells all that this does."""
        return written.keys() == {"down"} and character.down != bool(written["down"])

    def harm(self) -> Effect | None:
        """What the log says if this is a trap that only does damage."""
        return None

    def maxima(self, character: Any) -> Mapping[str, Maximum]:
        """By field, for each that is None while it is full. One that depends on another comes after it."""
        return {}

    def current(self, character: Any, name: str) -> Any:
        """A number to add to, or a mapping of them."""
        return getattr(character.traits if name in type(character.traits).model_fields else character, name)

    def play(self, play: Play[Any]) -> Nothing:
        character: Character = play.scene.characters[self.actor]
        values = self._with_sums(character)
        written = values.model_dump(mode="json", exclude_unset=True)
        if not written:
            raise Malformed("invalid_request", "Nothing would change. Give a value in `set` or `add`.", field="set")
        for name in ("name", "side", "place"):
            if written.get(name, "") is None:
                raise Malformed("invalid_request", f"`{name}` cannot be empty.", field=f"set.{name}")
        # A list may name characters whom the table does not know.
        told: Json = {name: [] if isinstance(value, list) else value for name, value in written.items()}
        new_sheet = character.traits
        if traits := {name: value for name, value in written.items() if name in type(new_sheet).model_fields}:
            new_sheet = _checked(type(new_sheet), {**new_sheet.written, **traits})
        if play.springs_a_trap and (harm := self.harm()):
            play.tell(harm)
        elif self.reason or not self.has_its_own_sentence(character, written):
            play.tell(
                Adjusted(
                    actor=character.id,
                    values=told,
                    reason=self.reason,
                    filled_in=self._only_fills_gaps(character),
                    by_player=play.by_player,
                    parts=spell_changes(character.traits, new_sheet) or None,
                )
            )
        character.traits = new_sheet
        character.name = values.name or character.name
        character.side = play.scene.side_called(values.side or character.side)
        play.move(character, play.scene.place_called(values.place or character.place), "adjust")
        if values.secret:
            character.secret = True
        elif "secret" in written:
            play.unveil(character)
        if "down" in written and character.down != bool(values.down):
            character.down = bool(values.down)
            play.tell(KnockedOut(actor=character.id) if character.down else CameRound(actor=character.id))
        self.assign(play, character, values)
        self._hold_to_maxima(play, character)
        return {}

    def _hold_to_maxima(self, play: Play[Any], character: Character) -> None:
        """Only a maximum that has just been lowered counts, as a rule or the storyteller may take a value past one."""
        for name, was in self.maxima(play.before.characters[character.id]).items():
            most, held = self.maxima(character)[name].most, getattr(character, name)
            if most is None:
                setattr(character, name, None)
            elif was.most is not None and held is not None and most < min(was.most, held):
                setattr(character, name, most)
                play.tell(HeldToMaximum(actor=character.id, what=was.what, now=most))

    def _with_sums(self, character: Character) -> Values:
        if self.add is None:
            return self.set
        values = self.set.model_dump(exclude_unset=True)
        for name, amount in self.add.model_dump(exclude_none=True).items():
            values[name] = self._sum(character, name, values.get(name, self.current(character, name)), amount)
        checked: Values = _checked(type(self.set), values)
        return checked

    def _sum(self, character: Character, name: str, now: Any, amount: Any) -> Any:
        if now is None:
            raise MissingTrait(character.id, character.name, name)
        if isinstance(amount, Mapping):
            return {**now, **{part: self._sum(character, part, now.get(part), more) for part, more in amount.items()}}
        return now + amount if self.can_be_negative(name) else max(0, now + amount)

    def can_be_negative(self, name: str) -> bool:
        return False


def _leaves(value: object, path: str = "") -> Iterator[tuple[str, object]]:
    """Yields each value that a sheet has, with its path, such as `attacks.0.damage`."""
    if isinstance(value, dict | list):
        for name, part in value.items() if isinstance(value, dict) else enumerate(value):
            yield from _leaves(part, f"{path}.{name}" if path else str(name))
    elif value is not None:
        yield path, value


def _checked(kind: Any, values: Json) -> Any:
    try:
        return kind.model_validate(values)
    except ValidationError as error:
        raise malformed(error) from error
