"""The workbench on which one command is played: a private copy of the scene, the dice, and the log."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Generic, Literal, NamedTuple, TypeVar

from domain.dice.pools import Contest, Pool, Roll, RollInput
from domain.dice.roller import Roller
from domain.encounter.events import Beat, Event
from domain.rulebook.scene import Character, Scene, Sheet

S = TypeVar("S", bound=Scene[Any])
R = TypeVar("R", bound=RollInput)

# `party` reaches the table only if the character whom it is about is in the party.
Audience = Literal["table", "party", "storyteller"]
Word = Character | Sequence[Character] | str | int


class Line(NamedTuple):
    """A sentence of the summary. Characters stay objects, so that the table's version can leave out the unknown."""

    template: str
    words: tuple[Word, ...]
    audience: Audience


@dataclass(frozen=True)
class Context:
    """What a command needs from outside the scene, looked up beforehand."""

    roster: Mapping[str, Sheet] = field(default_factory=dict)
    cited: Event | None = None


@dataclass
class Play(Generic[S]):
    scene: S
    roller: Roller
    inputs: Mapping[str, RollInput]
    context: Context
    event_type: str
    subjects: list[Character]
    private: bool = False
    lines: list[Line] = field(default_factory=list)
    beats: list[tuple[Beat, Character | None, Audience]] = field(default_factory=list)
    pools: list[Pool] = field(default_factory=list)
    rolls: list[Roll] = field(default_factory=list)
    contest: Contest | None = None
    sheets: dict[str, Sheet] = field(default_factory=dict)
    disclosed: list[Roll] = field(default_factory=list)

    def given(self, roller: Character, purpose: str, default: R) -> R:
        given = self.inputs.get(f"{roller.id}.{purpose}")
        return given if isinstance(given, type(default)) else default

    def roll(self, *pools: Pool, contest: Contest | None = None) -> dict[str, Roll]:
        rolls = self.roller.roll(pools, contest)
        self.pools += pools
        self.rolls += rolls
        self.contest = self.contest or contest
        return {roll["key"]: roll for roll in rolls}

    def say(self, template: str, *words: Word, to: Audience = "table") -> None:
        self.lines.append(Line(template, words, to))

    def beat(
        self, kind: str, who: Character | None, label: str, amount: int = 0, *, detail: str = "", to: Audience = "table"
    ) -> None:
        """Mark a moment that campaign analytics count."""
        self.beats.append((Beat(kind, who.id if who else None, label, amount, detail), who, to))

    def cover_blown(self, character: Character, how: str) -> None:
        if character.in_party:
            self.beat("cover_blown", character, how)

    def unveil(self, character: Character) -> None:
        if character.secret:
            character.secret = False
            self.say("{} is no longer a secret.", character, to="storyteller")
