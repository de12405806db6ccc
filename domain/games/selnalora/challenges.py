"""Challenges: an element's Ki plus its Attribute, against a Difficulty."""

from collections.abc import Mapping
from typing import Literal

from pydantic import Field

from domain.dice import pools
from domain.dice.pools import Adjustments, Die, Pool
from domain.errors import Refusal
from domain.games.selnalora.state import Character, Element, Ki, Scene
from domain.rulebook import command
from domain.rulebook.play import Play
from domain.values import Amount

Grade = Literal["disaster", "failure", "success", "flourish"]


class RollInput(pools.RollInput):
    bonus: Amount = Field(default=0, description="Plus or minus.")
    bonus_ki: bool = Field(default=False, title="Use a Bonus Ki", description="One more die of this element.")


NO_INPUT = RollInput()
_UNKNOWN_KI = Ki(0, 6, 0)


class Rolled(command.Command):
    rolls: Mapping[str, RollInput] = Field(default_factory=dict, description="Inputs, keyed CHARACTER.PURPOSE.")


def challenge(
    play: Play[Scene],
    roller: Character,
    element: Element,
    *,
    actor: Character | None = None,
    ruled: Adjustments = (),
    stealthy: bool = False,
    place: str | None = None,
) -> Pool:
    given, ki = play.given(roller, element, NO_INPUT), roller.traits.ki(element)
    if given.bonus_ki:
        _use_bonus_ki(roller, element)
    purposes = (element, "stealth") if stealthy else (element,)
    pool = Pool(
        roller=roller,
        purpose=element,
        actor=actor or roller,
        given=given,
        die=Die((ki or _UNKNOWN_KI).sides),
        base=ki.dice if ki else None,
        trait=element,
        dice=[("Bonus Ki", int(given.bonus_ki))],
        own=[("Attribute", (ki or _UNKNOWN_KI).attribute), (given.label or "Bonus", given.bonus)],
        ruled=[*play.scene.conditions_on(roller, *purposes, place=place), *ruled],
    )
    if pool.size == 0 and play.roller.entered_total(pool) is None:
        pool.own = pool.ruled = ()  # With no Ki the Result is 0.
    return pool


def _use_bonus_ki(roller: Character, element: Element) -> None:
    if element not in roller.bonus_ki:
        detail = f"{roller.name} has no Bonus Ki of {element.capitalize()}."
        raise Refusal("no_bonus_ki", detail, private=not roller.in_party)
    used = roller.bonus_ki.index(element)
    roller.bonus_ki = roller.bonus_ki[:used] + roller.bonus_ki[used + 1 :]


def grade_of(result: int, difficulty: int, margin: int) -> Grade:
    if result >= difficulty:
        return "flourish" if result - difficulty >= margin else "success"
    return "disaster" if difficulty - result >= margin else "failure"
