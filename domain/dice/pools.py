"""Pools before they are rolled, rolls after, and the contests that they settle."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Annotated, Literal, NamedTuple, NotRequired, Self

from pydantic import Field, model_validator
from typing_extensions import TypedDict

from domain import limits
from domain.rulebook.scene import Character
from domain.values import Amount, Name, Value

Face = Annotated[int, Field(ge=1, le=100)]
Adjustments = Sequence[tuple[str, int]]


class RollInput(Value):
    """What a command says about one roll. With neither `faces` nor `total`, the server rolls."""

    faces: Annotated[tuple[Face, ...], Field(max_length=limits.DICE)] | None = Field(
        default=None, description="Real dice, exactly as many as the pool."
    )
    total: Amount | None = Field(default=None, description="The roller's whole result, own bonuses included.")
    label: Name | None = Field(default=None, description="What the bonus or penalty is for.")

    @model_validator(mode="after")
    def _faces_or_total(self) -> Self:
        if self.faces is not None and self.total is not None:
            raise ValueError("give either `faces` or `total`, not both")
        return self


class Die(NamedTuple):
    """A die that counts its face or, given `success_on`, its successes."""

    sides: int
    success_on: int | None = None
    double_on: int | None = None

    def score(self, faces: Sequence[int]) -> int:
        if self.success_on is None:
            return sum(faces)
        double_on = self.double_on or self.sides + 1
        return sum([2 if face >= double_on else 1 for face in faces if face >= self.success_on])


class Modifier(TypedDict):
    label: str
    amount: int
    to: Literal["pool", "total"]


class PlannedRoll(TypedDict):
    key: str
    pool: int | None
    base: int | None
    modifiers: list[Modifier]
    sides: int
    success_on: NotRequired[int]
    double_on: NotRequired[int]


class Roll(PlannedRoll):
    faces: list[int]
    total: int
    source: Literal["server", "entered"]
    botch: NotRequired[bool]
    stunt: NotRequired[int]
    topped_up: NotRequired[int]


def roller_of(roll: PlannedRoll) -> str:
    return roll["key"].rpartition(".")[0]


def purpose_of(roll: PlannedRoll) -> str:
    return roll["key"].rpartition(".")[2]


def die_of(roll: PlannedRoll) -> Die:
    return Die(roll["sides"], roll.get("success_on"), roll.get("double_on"))


def finish(score: int, steps: Sequence[int], floored: bool) -> int:
    """Apply bonuses and penalties in order. A floored result never drops below 0 on the way."""
    for step in steps:
        score = max(0, score + step) if floored else score + step
    return score


@dataclass(slots=True, kw_only=True)
class Pool:
    """One roll, ready to be made."""

    roller: Character
    purpose: str
    actor: Character  # Whose action it is part of: the server's dice are keyed on it.
    given: RollInput
    die: Die
    base: int | None
    trait: str  # What to ask for when `base` is missing.
    dice: Adjustments = ()
    own: Adjustments = ()  # An entered total already includes these.
    ruled: Adjustments = ()  # These apply after any total.
    floored: bool = False
    can_botch: bool = False
    botch_fails: bool = False  # Even where no successes are needed.
    stunt: int = 0
    key: str = field(init=False)

    def __post_init__(self) -> None:
        self.key = f"{self.roller.id}.{self.purpose}"

    @property
    def size(self) -> int | None:
        return None if self.base is None else max(0, self.base + sum([amount for _, amount in self.dice]))

    def steps(self, *, entered_total: bool) -> tuple[int, ...]:
        own = 0 if entered_total else sum([amount for _, amount in self.own])
        return (own, *[amount for _, amount in self.ruled])

    def planned(self, *, entered_total: bool) -> PlannedRoll:
        on_total = self.ruled if entered_total else [*self.own, *self.ruled]
        modifiers: list[Modifier] = [{"label": label, "amount": n, "to": "pool"} for label, n in self.dice if n]
        modifiers += [{"label": label, "amount": n, "to": "total"} for label, n in on_total if n]
        sides, success_on, double_on = self.die
        plan = PlannedRoll(key=self.key, pool=self.size, base=self.base, modifiers=modifiers, sides=sides)
        if success_on:
            plan["success_on"] = success_on
        if double_on:
            plan["double_on"] = double_on
        return plan


class Need(NamedTuple):
    """`high` must exceed `low` by `margin` or more. Each is a roll's key or a fixed number."""

    high: str | int
    low: str | int
    margin: int = 0

    def met(self, rolls: Mapping[str, Roll]) -> bool:
        high = self.high if isinstance(self.high, int) else rolls[self.high]["total"]
        low = self.low if isinstance(self.low, int) else rolls[self.low]["total"]
        return high - low >= self.margin


IMPOSSIBLE = Need(0, 0, 1)
SUM = "|"  # For the odds, joins the keys of rolls that are added together.


@dataclass(slots=True)
class Contest:
    """What each actor needs in order to succeed. The rules and the odds both read this."""

    needs: Mapping[str, Sequence[Need]]
    any_actor: bool = False  # One success is enough, as in a search.
    private: bool = False  # The odds would tell the table something, even if only the party rolls.
    milestones: Mapping[str, Need] = field(default_factory=dict)
