"""A command played up to its first server die, to show its pools and what it needs."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field

from domain.dice.pools import Contest, Pool, Roll
from domain.dice.roller import Roller
from domain.encounter.aggregate import Encounter
from domain.encounter.decide import Declaration, begin


class _NeedsServerDice(Exception):
    pass


@dataclass
class Preview(Roller):
    """Stands in for the dice, so that the preview runs the very rule that the command will."""

    table: bool = False
    pools: list[Pool] = field(default_factory=list)
    entered: dict[str, Roll] = field(default_factory=dict)
    contest: Contest | None = None

    def roll(self, pools: Sequence[Pool], contest: Contest | None) -> list[Roll]:
        shown = [pool for pool in pools if pool.roller.in_party or not self.table]
        self.pools += shown
        if contest and not (self.table and (contest.private or len(shown) < len(pools))):
            self.contest = self.contest or contest
        entered = [pool for pool in shown if pool.given.faces is not None or pool.given.total is not None]
        for pool in shown:
            self.check(pool)
        rolls = super().roll(entered, contest)
        self.entered |= {roll["key"]: roll for roll in rolls}
        if len(entered) < len(pools):
            raise _NeedsServerDice
        return rolls


def preview(encounter: Encounter, declaration: Declaration) -> Preview:
    dice = Preview(b"", {}, table=declaration.authority.table)
    with suppress(_NeedsServerDice):
        declaration.command.play(begin(encounter, declaration, dice, declaration.authority))
    return dice
