"""What a roll has to do in order to succeed. The rules and the odds both read this, so they cannot disagree."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from domain.dice.pools import Roll

SUM = "|"  # For the odds, joins the keys of rolls that are added together.


class Need(NamedTuple):
    """`high` must exceed `low` by `margin` or more. Each is a roll's key or a fixed number."""

    high: str | int
    low: str | int
    margin: int = 0
    botch_fails: bool = False  # Even where `high` needs no successes.

    def met(self, rolls: Mapping[str, Roll]) -> bool:
        if self.botch_fails and isinstance(self.high, str) and rolls[self.high].get("botch"):
            return False
        high = self.high if isinstance(self.high, int) else rolls[self.high]["total"]
        low = self.low if isinstance(self.low, int) else rolls[self.low]["total"]
        return high - low >= self.margin

    def keys_of_rolls(self) -> list[str]:
        return [key for side in (self.high, self.low) if isinstance(side, str) for key in side.split(SUM)]


IMPOSSIBLE = Need(0, 0, 1)


@dataclass(slots=True)
class Contest:
    """What each actor needs."""

    needs: Mapping[str, Sequence[Need]]
    any_actor: bool = False  # One success is enough, as in a search.
    all_fail: Sequence[Need] = ()  # For such a contest whose tries share rolls: these are all met when none succeeds.
    blind: bool = False  # The actors cannot know what they are up against, as in a search or on the way to a new place.
    of: str | None = None  # What the chance is of, if the command does not say.
    milestones: Mapping[str, Need] = field(default_factory=dict)
