"""What a withering or a decisive attack does, on a hit and on a miss."""

from domain.dice.pools import Pool
from domain.errors import MissingTrait
from domain.games.exalted3 import turns
from domain.games.exalted3.dice import pool
from domain.games.exalted3.initiative import (
    BASE_INITIATIVE,
    award_break,
    gain_initiative,
    lose_initiative,
    pay_initiative,
    set_initiative,
)
from domain.games.exalted3.state import Character, Scene, Weapon
from domain.rulebook.effect import Effect
from domain.rulebook.play import Play
from domain.rulebook.seen import CharacterId, PartyOnly, Public, Seen
from domain.rulebook.shared_effects import TurnBegan

STRUGGLE_LEVELS = 5
HIGH_INITIATIVE = 11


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
    actor: Public[CharacterId]

    seen = Seen.TABLE
    says = "{actor} is incapacitated."


def withering_pool(play: Play[Scene], attacker: Character, target: Character, weapon: Weapon) -> Pool:
    """Made before the attack is rolled, so that a missing trait is refused whether or not it would hit."""
    damage = pool(play, attacker, "damage", weapon.damage, trait="attacks.damage")
    if target.traits.soak is None:
        if play.roller.entered_total(damage) is None:
            raise MissingTrait(target.id, target.name, "soak")
        damage.base = None
    elif weapon.damage is None:
        play.roller.check(damage)
    return damage


def add_extra_successes(damage: Pool, extra: int, target: Character, weapon: Weapon) -> None:
    # One figure, as the two apart would show the table the target's Defense and soak.
    damage.dice = [("Extra successes, less soak", extra - (target.traits.soak or 0)), *damage.dice]
    least = 1 if weapon.overwhelming is None else weapon.overwhelming
    if damage.base is not None and least:
        short = least - damage.base - sum(amount for _, amount in damage.dice)
        damage.dice = [*damage.dice, ("Overwhelming", max(0, short))]


def wither(play: Play[Scene], attacker: Character, target: Character, damage: Pool) -> int:
    crashed_by_him = attacker.crashed and attacker.crashed_by == target.id
    lost = play.roll(damage)["total"]
    if not lost:
        play.tell(Unharmed(actor=target.id))
    crashed = lose_initiative(play, target, lost, "withering attack", to=attacker)
    gain_initiative(play, attacker, lost + 1, "withering attack")
    if crashed:
        award_break(play, attacker, target)
    if crashed and crashed_by_him:
        _initiative_shift(play, attacker, target)
    return lost


def _initiative_shift(play: Play[Scene], attacker: Character, target: Character) -> None:
    successes = play.roll(pool(play, attacker, "join_battle", attacker.traits.join_battle_pool))["total"]
    set_initiative(play, attacker, max(attacker.initiative or 0, BASE_INITIATIVE) + successes, "Initiative Shift")
    turns.refresh(attacker)
    attacker.turn, attacker.shifted_on, attacker.onslaught, attacker.flurry = "begun", target.id, 0, False
    play.tell(InitiativeShifted(actor=attacker.id, target=target.id), TurnBegan(actor=attacker.id))


class InitiativeShifted(Effect):
    actor: Public[CharacterId]
    target: Public[CharacterId]

    seen = Seen.TABLE
    says = "{actor} has a fresh turn, and can attack only {target} in it."


def wound(play: Play[Scene], attacker: Character, target: Character, *, struggled: bool) -> int:
    ruled = [("Struggled while held at bay", STRUGGLE_LEVELS)] if struggled else []
    damage = pool(play, attacker, "damage", attacker.initiative, ruled=ruled, tens_double=False)
    gets_through = struggled or (damage.size or 0) > target.hardness
    levels = play.roll(damage)["total"] if gets_through else 0
    if levels:
        take_wounds(play, target, levels)
    else:
        play.tell(Unharmed(actor=target.id, hardness=None if gets_through else target.hardness))
    set_initiative(play, attacker, BASE_INITIATIVE, "decisive hit")
    return levels


def take_wounds(play: Play[Scene], target: Character, levels: int) -> None:
    was_standing = not target.incapacitated
    target.damage += levels
    play.tell(Wounded(actor=target.id, levels=levels))
    if was_standing and target.incapacitated:
        play.tell(Incapacitated(actor=target.id))


def pay_for_decisive_miss(play: Play[Scene], attacker: Character, target: Character) -> None:
    cost = 3 if (attacker.initiative or 0) >= HIGH_INITIATIVE else 2
    pay_initiative(play, attacker, cost, "decisive miss", provoked_by=target)
