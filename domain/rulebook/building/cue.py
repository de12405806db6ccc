"""A cue is something that the storyteller prepared, offered when its moment comes. It never plays itself."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from domain.rulebook.marks.parts import Played
from domain.rulebook.marks.seen import Anywhere, CharacterId, Holds
from domain.values import Count, FrozenJson, Name, Value


class When(Value):
    """Exactly one of these."""

    spotted: Literal[True] | None = Field(default=None, description="A party member is spotted.")
    enters: Anywhere | None = Field(default=None, description="A party member enters this place.")
    time: Annotated[int, Field(ge=1, le=1_000_000)] | None = Field(
        default=None, description="Time reaches this or, for a cue that repeats, each multiple of it."
    )
    alertness: Count | None = Field(default=None, description="Alertness reaches this.")
    alarm: Literal[True] | None = Field(default=None, description="An alarm is raised, or goes off.")
    found: Literal[True] | None = Field(default=None, description="A guard finds a body, or misses a thing.")
    taken: Name | None = Field(default=None, description="A party member takes this thing.")

    @model_validator(mode="after")
    def _exactly_one(self) -> Self:
        if sum(value is not None for value in vars(self).values()) != 1:
            raise ValueError(
                "give exactly one of `spotted`, `enters`, `time`, `alertness`, `alarm`, `found` and `taken`"
            )
        return self


@dataclass(frozen=True)
class Cue:
    when: When
    text: str | None = None
    command: Annotated[FrozenJson | None, Holds.COMMAND] = None
    repeat: bool = False
    stage: Played[Literal["waiting", "due", "played", "dismissed"]] = "waiting"
    needs_actor: bool = False  # Its command names no one, and is played for whoever sets it off.
    set_off_by: Played[CharacterId | None] = None
    removed_places: tuple[str, ...] = ()  # It names these, and they have been removed since it was prepared.

    def without(self, gone: Iterable[str]) -> "Cue":
        """Notes the removed places. The cue stays as it was prepared, so that nothing the storyteller wrote is lost."""
        return replace(self, removed_places=tuple(dict.fromkeys((*self.removed_places, *gone))))
