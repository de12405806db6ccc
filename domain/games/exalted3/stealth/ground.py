"""How going to ground ends."""

from collections.abc import Iterator
from typing import Literal

from domain.games.exalted3.fight.initiative import join_fight
from domain.games.exalted3.state import Character, Scene
from domain.rulebook.effect import Effect, Tally
from domain.rulebook.marks.seen import CharacterId, Public, Seen
from domain.rulebook.play import Play

RETURN_INITIATIVE = -10


class WentToGround(Effect):
    actor: Public[CharacterId]

    seen = Seen.TABLE
    says = "{actor} is safe: no search can succeed now."

    def counts(self) -> Iterator[Tally]:
        yield Tally("ground", self.actor, "escaped", (1, 0))


class LeftGround(Effect):
    actor: Public[CharacterId]
    how: Public[Literal["attempt ended", "slipped away", "came back"]]
    missed_roll: Public[bool] = False

    seen = Seen.TABLE

    def wording(self) -> str:
        if self.how == "attempt ended":
            return f"{{actor}} {'misses a roll, and ' * self.missed_roll}is no longer going to ground."
        return "{actor} is no longer safe." if self.how == "slipped away" else ""

    def counts(self) -> Iterator[Tally]:
        yield Tally("ground", self.actor, self.how, (1, 0))


def slip_away(play: Play[Scene], character: Character) -> None:
    """Someone safe leaves her hiding place, and stays out of the fight."""
    character.slipped_away, character.ground = character.fled_this_fight, None
    play.tell(LeftGround(actor=character.id, how="slipped away"))


def come_back(play: Play[Scene], character: Character) -> None:
    play.tell(LeftGround(actor=character.id, how="came back"))
    join_fight(play, character, RETURN_INITIATIVE, "return from ground")
