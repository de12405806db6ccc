"""A command is a rule: its fields, what bars it, what it does, and what the table may be told of it."""

from collections.abc import Container, Iterable, Mapping, Sequence
from typing import Any, ClassVar, Literal, Self, TypeVar

from pydantic import Field, model_validator
from typing_extensions import TypedDict

from domain.dice.pools import RollInput
from domain.errors import Objection
from domain.rulebook.play import Play
from domain.values import Id, Ids, Json, Text, Value

T = TypeVar("T")
Outcome = Mapping[str, Any]
Sender = Literal["storyteller", "character", "anyone"]


class Nothing(TypedDict):
    """An outcome with nothing to add to the summary."""


class Success(TypedDict):
    success: bool


class Command(Value):
    type: str
    override: Text | None = Field(
        default=None,
        description="The storyteller's reason for allowing it out of turn, again, or against a bar.",
    )
    rolls: Mapping[str, RollInput] = Field(default_factory=dict, description="Inputs, keyed CHARACTER.PURPOSE.")

    label: ClassVar[str]
    example: ClassVar[Json] = {}
    records: ClassVar[str]
    also_records: ClassVar[tuple[str, ...]] = ()

    # A `character` command is something that a character does, and is sent from her seat.
    sender: ClassVar[Sender] = "storyteller"
    storyteller_fields: ClassVar[tuple[str, ...]] = ()
    waits_for_approval: ClassVar[bool] = True
    works_when_full: ClassVar[bool] = False
    outside_fight: ClassVar[Objection | None] = None  # The refusal, if only someone in the fight can do this.

    # The purposes that `rolls` may name: for an actor, for an actor's enemy, for anyone.
    own_rolls: ClassVar[tuple[str, ...]] = ()
    enemy_rolls: ClassVar[tuple[str, ...]] = ()
    any_rolls: ClassVar[tuple[str, ...]] = ()

    # The table sees only what is listed: fields of the command, more of them for the party, fields of the outcome.
    public: ClassVar[tuple[str, ...]] = ()
    public_for_party: ClassVar[tuple[str, ...]] = ()
    told: ClassVar[tuple[str, ...]] = ()

    def actor_ids(self) -> Sequence[str]:
        return ()

    def target_id(self) -> str | None:
        return None

    def other_ids(self) -> Iterable[str]:
        """Every character that it names besides its actors."""
        target = self.target_id()
        return (target,) if target else ()

    def own_purposes(self) -> tuple[str, ...]:
        return self.own_rolls

    def cites(self) -> int | None:
        """An earlier event that it needs, in `Context.cited`."""
        return None

    def objections(self, scene: Any, actor: Any) -> Iterable[Objection]:
        """Why the actor cannot do this. It also fills `actions`, where only fields with a default can be read."""
        return ()

    def target_objections(self, scene: Any, actor: Any, target: Any) -> Iterable[Objection]:
        return ()

    def player_objections(self, scene: Any, actor: Any) -> Iterable[Objection]:
        """Why only the storyteller could send this now."""
        return ()

    def play(self, play: Play[Any]) -> Outcome:
        raise NotImplementedError

    def for_table(self, outcome: Any, scene: Any, known: Container[str]) -> Outcome:
        return {name: outcome[name] for name in self.told if name in outcome}


class Action(Command):
    """Something that one character does."""

    actor: Id

    sender: ClassVar[Sender] = "character"

    def actor_ids(self) -> Sequence[str]:
        return (self.actor,)


class TargetedAction(Action):
    target: Id

    def target_id(self) -> str:
        return self.target


class GroupAction(Command):
    """Something that one character does, or several at once."""

    actor: Id | None = None
    actors: Ids | None = Field(default=None, description="Instead of `actor`, for a group.")

    sender: ClassVar[Sender] = "character"

    @model_validator(mode="after")
    def _actor_or_actors(self) -> Self:
        if (self.actor is None) == (self.actors is None):
            raise ValueError("name either one `actor` or a list of `actors`")
        return self

    def actor_ids(self) -> Sequence[str]:
        return (self.actor,) if self.actor else self.actors or ()


def known_only(by_id: Mapping[str, T], known: Container[str]) -> dict[str, T]:
    return {id: value for id, value in by_id.items() if id in known}
