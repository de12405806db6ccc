"""What a withering or a decisive attack does, on a hit and on a miss."""

from domain.dice.pools import Pool
from domain.errors import Refusal
from domain.games.exalted3.dice import pool
from domain.games.exalted3.initiative import BASE_INITIATIVE, CRASH_BONUS, crashed_lately, set_initiative
from domain.games.exalted3.state import Character, Scene, Weapon
from domain.rulebook.play import Play
from domain.values import counted

STRUGGLE_LEVELS = 5
HIGH_INITIATIVE = 11


def lacks(character: Character, trait: str) -> Refusal:
    detail = f"{character.name} has no `{trait}`. Set it with `adjust`."
    return Refusal("missing_trait", detail, private=not character.in_party)


def withering_pool(play: Play[Scene], attacker: Character, target: Character, weapon: Weapon, extra: int) -> Pool:
    soak = target.traits.soak
    base = None if soak is None else weapon.damage
    # One figure, as the two apart would show the table the target's Defense and soak.
    against = [("Extra successes, less soak", extra - (soak or 0))]
    damage = pool(play, attacker, "damage", base, trait="attacks.damage", penalties=against)
    if play.roller.entered_total(damage) is None and soak is None:
        raise lacks(target, "soak")
    if base is not None:
        least = 1 if weapon.overwhelming is None else weapon.overwhelming
        short = least - base - sum(amount for _, amount in damage.dice)
        damage.dice = [*damage.dice, ("Overwhelming", max(0, short) if least else 0)]
    return damage


def wither(play: Play[Scene], attacker: Character, target: Character, damage: Pool) -> int:
    lost = play.roll(damage)[damage.key]["total"]
    play.say("{} loses {} Initiative.", target, lost)
    was_crashed = target.crashed
    set_initiative(play, target, (target.initiative or 0) - lost)
    broke = target.crashed and not was_crashed and not crashed_lately(play.scene, target)
    gained = lost + 1 + CRASH_BONUS * broke
    set_initiative(play, attacker, (attacker.initiative or 0) + gained)
    play.say("{} gains {}.", attacker, gained)
    return lost


def wound(play: Play[Scene], attacker: Character, target: Character, *, struggled: bool) -> int:
    ruled = [("Struggled while held at bay", STRUGGLE_LEVELS)] if struggled else []
    damage = pool(play, attacker, "damage", attacker.initiative, ruled=ruled, tens_double=False)
    levels = 0
    if struggled or (damage.size or 0) > target.hardness:
        levels = play.roll(damage)[damage.key]["total"]
    target.damage += levels
    play.say("{} takes {}.", target, counted(levels, "health level") if levels else "no damage")
    if target.incapacitated:
        play.say("{} is incapacitated.", target)
    set_initiative(play, attacker, BASE_INITIATIVE)
    return levels


def pay_for_decisive_miss(play: Play[Scene], attacker: Character) -> None:
    initiative = attacker.initiative or 0
    cost = 3 if initiative >= HIGH_INITIATIVE else 2
    if 0 < initiative <= cost:
        cost += CRASH_BONUS
    play.say("{} loses {} Initiative.", attacker, cost)
    set_initiative(play, attacker, initiative - cost)
