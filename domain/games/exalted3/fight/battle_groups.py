"""What damage does to a battle group: its Magnitude, its Size, and rout."""

from domain.games.exalted3.dice import UNLISTED_DICE, pool
from domain.games.exalted3.fight.initiative import BREAK_BONUS, gain_initiative
from domain.games.exalted3.fight.wounds import Incapacitated
from domain.games.exalted3.state import Character, Scene
from domain.rulebook.effect import Effect
from domain.rulebook.marks.seen import CharacterId, PartyOnly, Public, Seen
from domain.rulebook.play import Play


class MagnitudeLost(Effect):
    actor: Public[CharacterId]
    points: Public[int]

    seen = Seen.TABLE
    says = "{actor} loses {points} Magnitude."


class SizeLost(Effect):
    actor: Public[CharacterId]
    now: Public[int]
    magnitude: PartyOnly[int | None] = None  # What is left of its new Size's, if anything.

    seen = Seen.TABLE
    says = "{actor} falls to Size {now}[, with Magnitude {magnitude}]."


class RoutChecked(Effect):
    actor: Public[CharacterId]
    holds: Public[bool]
    difficulty: PartyOnly[int | None] = None  # None with perfect morale, which needs no roll.

    seen = Seen.TABLE

    def wording(self) -> str:
        return ("{actor} stands firm" if self.holds else "{actor} is routed") + "[, at difficulty {difficulty}]."


def strength_of(attacker: Character) -> list[tuple[str, int]]:
    """What a battle group adds to its attack and to its damage."""
    return [("Size", attacker.size_now or 0), ("Might", attacker.traits.might or 0)] if attacker.is_group else []


def lose_magnitude(play: Play[Scene], group: Character, points: int, attacker: Character) -> None:
    play.tell(MagnitudeLost(actor=group.id, points=points))
    group.magnitude = (group.magnitude_now or 0) - points
    while group.magnitude <= 0 and not group.routed:
        lost_before = (group.traits.full_size or 0) - (group.size_now or 0)
        group.size = max(0, (group.size_now or 0) - 1)
        group.magnitude += group.full_magnitude
        left = group.magnitude if group.size and group.magnitude > 0 else None
        play.tell(SizeLost(actor=group.id, now=group.size, magnitude=left))
        if not attacker.is_group:
            gain_initiative(play, attacker, BREAK_BONUS, "Initiative Break")
        group.routed = group.size == 0 or not _holds_together(play, group, lost_before, attacker)
    if group.routed:
        group.magnitude = max(0, group.magnitude) if group.size else 0
        play.tell(Incapacitated(actor=group.id, group=True))


def _holds_together(play: Play[Scene], group: Character, sizes_lost_before: int, attacker: Character) -> bool:
    holds, difficulty = True, None
    if not group.traits.perfect_morale:
        willpower = UNLISTED_DICE if group.traits.permanent_willpower is None else group.traits.permanent_willpower
        difficulty = 1 + max(0, sizes_lost_before) + (group.traits.drill == "poor")
        holds = play.roll(pool(play, group, "rout", willpower, actor=attacker))["total"] >= difficulty
    play.tell(RoutChecked(actor=group.id, holds=holds, difficulty=difficulty))
    return holds
