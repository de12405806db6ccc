"""Exalted's dice: pools of ten-siders that count successes."""

from collections.abc import Mapping
from typing import Annotated, Literal

from pydantic import Field

from domain import limits
from domain.dice import pools
from domain.dice.contest import Need
from domain.dice.pools import Adjustments, Die, Pool
from domain.games.exalted3.state import Character, Scene
from domain.rulebook.command import Command
from domain.rulebook.play import Play
from domain.values import Amount, Count

Purpose = Literal["stealth", "awareness", "join_battle", "attack", "damage", "athletics"]
STUNT_DICE = 2
UNLISTED_DICE = 3


class RollInput(pools.RollInput):
    total: Count | None = Field(default=None, description="The roller's whole result, own bonuses included.")
    dice: Annotated[int, Field(ge=-limits.DICE, le=limits.DICE)] = Field(
        default=0, title="Extra dice", description="From a Charm, a specialty or the situation. Negative for a penalty."
    )
    stunt: Annotated[int, Field(ge=0, le=3)] = Field(
        default=0, description="Two dice, and a success for each level past 1."
    )
    successes: Amount = Field(default=0, title="Extra successes")
    willpower: bool = Field(default=False, description="One success.")
    target_number: Annotated[int, Field(ge=2, le=10)] = 7
    double: Annotated[int, Field(ge=2, le=10)] | None = Field(
        default=None, description="The lowest face that counts twice."
    )


NO_INPUT = RollInput()


Rolls = Annotated[Mapping[str, RollInput], Field(default_factory=dict, description="Inputs, keyed CHARACTER.PURPOSE.")]


class Rolled(Command):
    rolls: Rolls


def pool(
    play: Play[Scene],
    roller: Character,
    purpose: Purpose,
    base: int | None,
    *,
    actor: Character | None = None,
    trait: str = "",
    penalties: Adjustments = (),
    ruled: Adjustments = (),
    on_the_way_to: str | None = None,
    tens_double: bool = True,
) -> Pool:
    key, given = play.next_roll(roller, purpose, NO_INPUT)
    changes = [*penalties, *play.scene.conditions_on(roller, purpose, on_the_way_to=on_the_way_to)]
    own: Adjustments = ()
    if roller.damage and purpose != "damage":
        changes.append(("Wounds", -roller.wound_penalty))
    if given is not NO_INPUT:
        changes += [(given.label or "Extra dice", given.dice), ("Stunt", STUNT_DICE if given.stunt else 0)]
        own = [
            ("Stunt", max(0, given.stunt - 1)),
            ("Willpower", int(given.willpower)),
            (given.label or "Extra successes", given.successes),
        ]
    return Pool(
        key=key,
        roller=roller,
        actor=actor or roller,
        given=given,
        die=Die(10, given.target_number, given.double or (10 if tens_double else None)),
        base=base,
        trait=trait or f"{purpose}_pool",
        dice=changes,
        own=own,
        ruled=ruled,
        floored=True,
        can_botch=purpose != "damage",
        stunt=given.stunt,
    )


def awareness_pool(
    play: Play[Scene], observer: Character, actor: Character | None = None, penalties: Adjustments = ()
) -> Pool:
    listed = observer.traits.awareness_pool
    unlisted = [("No Awareness listed", UNLISTED_DICE)] if listed is None else []
    return pool(play, observer, "awareness", listed or 0, actor=actor, penalties=[*unlisted, *penalties])


def wins_tie(stunt: int, other_stunt: int, *, otherwise: bool) -> bool:
    return otherwise if stunt == other_stunt else stunt > other_stunt


def to_beat(ours: Pool, theirs: Pool, *, ties: bool, botch_fails: bool = False) -> Need:
    return Need(ours.key, theirs.key, 0 if wins_tie(ours.stunt, theirs.stunt, otherwise=ties) else 1, botch_fails)
