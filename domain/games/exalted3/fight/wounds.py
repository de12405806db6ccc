"""Health levels."""

from domain.games.exalted3.state import Character, Scene
from domain.rulebook.effect import Effect
from domain.rulebook.marks.seen import CharacterId, PartyOnly, Public, Seen
from domain.rulebook.play import Play


class Wounded(Effect):
    actor: Public[CharacterId]
    levels: Public[int]

    seen = Seen.TABLE
    says = "{actor} takes {levels:health level|health levels}."


class Unharmed(Effect):
    """A hit that did nothing. `hardness` is given if that is what stopped it."""

    actor: Public[CharacterId]
    hardness: PartyOnly[int | None] = None

    seen = Seen.TABLE
    says = "{actor} takes no damage[, with Hardness {hardness}]."


class Incapacitated(Effect):
    """For a battle `group`, it is routed or destroyed."""

    actor: Public[CharacterId]
    group: Public[bool] = False

    seen = Seen.TABLE

    def wording(self) -> str:
        return "{actor} is out of action." if self.group else "{actor} is incapacitated."


def take_wounds(play: Play[Scene], target: Character, levels: int) -> None:
    was_standing = not target.incapacitated
    target.damage += levels
    play.tell(Wounded(actor=target.id, levels=levels))
    if was_standing and target.incapacitated:
        play.tell(Incapacitated(actor=target.id))
