"""Exalted's dice: pools of ten-siders that count successes."""

from functools import lru_cache

from domain.dice.contest import Need
from domain.dice.pools import Adjustments, Die, Pool
from domain.games.exalted3.inputs import NO_INPUT
from domain.games.exalted3.magic import NO_MAGIC, Use, use_magic
from domain.games.exalted3.state import Character, Scene
from domain.rulebook.play import Play

STUNT_DICE = 2
UNLISTED_DICE = 3
GLOWING = ("Anima", -3)
_NOT_ACTIONS = ("damage", "gambit")  # These take no wound penalty, and cannot botch.


def pool(
    play: Play[Scene],
    roller: Character,
    purpose: str,
    base: int | None,
    *,
    named: str | None = None,
    actor: Character | None = None,
    against: Character | None = None,
    trait: str = "",
    penalties: Adjustments = (),
    ruled: Adjustments = (),
    on_the_way_to: str | None = None,
    tens_double: bool = True,
    cap: int | None = None,
) -> Pool:
    """Making it pays for its magic. `named` is a plain roll's pool, and `cap` the magic's if that is not `base`."""
    key, given = play.next_roll(roller, purpose, NO_INPUT)
    purposes = (purpose, named) if named else (purpose,)
    magic = NO_MAGIC
    if given is not NO_INPUT or roller.traits.excellencies or roller.traits.charms:
        magic = use_magic(play, Use(roller, key, purposes, base if cap is None else cap), given, against or actor)
    changes = [*penalties, *play.scene.conditions_on(roller, *purposes, on_the_way_to=on_the_way_to)]
    own: Adjustments = magic.successes
    if roller.damage and purpose not in _NOT_ACTIONS:
        changes.append(("Wounds", -roller.wound_penalty))
    if roller.anima != "dim" and "stealth" in purposes:
        changes.append(GLOWING)
    if given is not NO_INPUT:
        changes += [(given.label or "Extra dice", given.dice), ("Stunt", STUNT_DICE if given.stunt else 0)]
        own = [
            ("Stunt", max(0, given.stunt - 1)),
            ("Willpower", int(given.willpower)),
            (given.label or "Extra successes", given.successes),
            *own,
        ]
    return Pool(
        key=key,
        roller=roller,
        actor=actor or roller,
        given=given,
        die=_die(given.target_number, magic.reroll, given.double, magic.double, 10 if tens_double else None),
        base=base,
        trait=trait or f"{purpose}_pool",
        dice=changes if magic is NO_MAGIC else [*changes, *magic.cancelling(changes), *magic.added],
        own=own,
        ruled=ruled,
        floored=True,
        can_botch=purpose not in _NOT_ACTIONS,
        stunt=given.stunt,
    )


@lru_cache(maxsize=256)
def _die(target_number: int, reroll: tuple[int, ...], *doubles: int | None) -> Die:
    return Die(10, target_number, min(filter(None, doubles), default=None), reroll)


def awareness_pool(
    play: Play[Scene],
    observer: Character,
    actor: Character | None = None,
    penalties: Adjustments = (),
    *,
    against: Character | None = None,
    plain: bool = False,
) -> Pool:
    """A `plain` roll has the purpose `roll`, and looks among her other `pools` too."""
    purpose, named = ("roll", "awareness") if plain else ("awareness", None)
    base = observer.traits.pool_for("awareness") if plain else observer.traits.awareness_pool
    cap = None
    if base is None:
        base, cap, penalties = 0, UNLISTED_DICE, [("No Awareness listed", UNLISTED_DICE), *penalties]
    return pool(play, observer, purpose, base, named=named, actor=actor, against=against, penalties=penalties, cap=cap)


def wins_tie(stunt: int, other_stunt: int, *, otherwise: bool) -> bool:
    return otherwise if stunt == other_stunt else stunt > other_stunt


def to_beat(ours: Pool, theirs: Pool, *, ties: bool, botch_fails: bool = False) -> Need:
    return Need(ours.key, theirs.key, 0 if wins_tie(ours.stunt, theirs.stunt, otherwise=ties) else 1, botch_fails)
