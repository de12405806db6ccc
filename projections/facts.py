"""What one event adds to the analytics, for one audience."""

from collections.abc import Iterator
from functools import lru_cache
from statistics import fmean, pvariance
from typing import NamedTuple

from domain.audience import Audience
from domain.dice.pools import Die, Roll, die_of, roller_of
from domain.encounter.events import OPENED, Event
from domain.games.common.storytelling import DISCLOSED
from domain.rulebook.scene import PARTY
from projections.events import Telling
from projections.odds import Spread, chance, scores

ACTIONS = ("hide", "sneak", "ambush", "hold_at_bay", "ground_roll")
_BY_ACTOR = {"hide_attempted": "hide", "sneak_attempted": "sneak"}
_BY_EVENT = {"ambush_sprung": "ambush", "ground_rolled": "ground_roll"}
_BOOKKEEPING = {
    "character_added",
    "character_adjusted",
    "character_removed",
    "conditions_set",
    "battle_joined",
    "turn_ended",
}


class Fact(NamedTuple):
    """Facts of one `kind`, `who` and `label` add up, figure by figure. A figure that cannot be known is None."""

    kind: str
    who: str
    name: str
    label: str
    figures: tuple[float | None, ...]


def facts_of(event: Event, told: Telling, *, audience: Audience) -> list[Fact]:
    facts = [*_actions(event, told, audience), *_beats(event, told, audience)]
    if told.actors and event.type not in _BOOKKEEPING:
        stunts = sum([1 for roll in told.rolls if "stunt" in roll and roller_of(roll) in told.actors])
        facts.append(Fact("spotlight", event.by, event.by_name, "", (1, stunts)))
    if event.type != DISCLOSED:
        facts += _luck(event, told)
    return facts


def _who(event: Event, id: str | None, audience: Audience) -> tuple[str, str]:
    """The roster's id follows a character across encounters. The table knows only the party's."""
    if id is None:
        return "", ""
    name, side, roster, _ = event.cast[id]
    return roster if roster and (side == PARTY or audience is not Audience.TABLE) else id, name


def _actions(event: Event, told: Telling, audience: Audience) -> Iterator[Fact]:
    if action := _BY_ACTOR.get(event.type):
        spreads = {roll["key"]: Spread.behind(roll) for roll in told.rolls}
        for id, result in told.outcome.get("actors", {}).items():
            success, needs = int(result["success"]), event.needs.get(id)
            yield Fact("action", "", "", action, (1, success))
            odds: float | None = success
            if needs is not None:
                in_view = all(side in spreads for need in needs for side in need[:2] if isinstance(side, str))
                odds = chance(needs, spreads) if in_view else None
            if audience is Audience.TABLE and event.cast[id].side != PARTY:
                odds = None
            # Actors roll before observers, so an actor's first roll is her Stealth.
            own = next((roll for roll in told.rolls if roller_of(roll) == id), None)
            rolled, average, _ = _against_average(own) if own else (0, 0, 0)
            yield Fact("stealth", *_who(event, id, audience), action, (1, success, odds, rolled, average))
    elif (action := _BY_EVENT.get(event.type)) and "success" in told.outcome:
        yield Fact("action", "", "", action, (1, int(told.outcome["success"])))
    elif event.type == "hold_started" and told.outcome:
        yield Fact("action", "", "", "hold_at_bay", (1, 0))
    elif event.type == "hold_round_passed" and told.outcome.get("response") == "surrender":
        yield Fact("action", "", "", "hold_at_bay", (0, 1))


def _beats(event: Event, told: Telling, audience: Audience) -> Iterator[Fact]:
    alertness = event.changes.scene.get("alertness")
    if event.type == OPENED and alertness is not None:
        yield Fact("alertness", "", "", "start", (0, alertness))
    for kind, who, label, amount, detail in told.beats:
        if kind != "alertness":
            yield Fact(kind, *_who(event, who, audience), label, (1, amount))
        elif alertness is not None:
            yield Fact(kind, "", "", detail or label, (amount, alertness))


def _luck(event: Event, told: Telling) -> Iterator[Fact]:
    sums: dict[tuple[str, str, str], tuple[float, ...]] = {}
    for roll in told.rolls:
        if roll["faces"]:
            id = roller_of(roll)
            who = _who(event, id, Audience.STORYTELLER) if event.cast[id].side == PARTY else ("", "Everyone else")
            figures, key = (1, len(roll["faces"]), *_against_average(roll)), (*who, roll["source"])
            sums[key] = tuple(map(sum, zip(sums[key], figures, strict=True))) if key in sums else figures
    return (Fact("luck", *key, figures) for key, figures in sums.items())


def _against_average(roll: Roll) -> tuple[int, float, float]:
    """What the dice alone scored, with the mean and variance of that."""
    die, dice = die_of(roll), len(roll["faces"])
    mean, variance = _moments(die)
    return die.score(roll["faces"]), dice * mean, dice * variance


@lru_cache(maxsize=256)
def _moments(die: Die) -> tuple[float, float]:
    return fmean(scores(die)), float(pvariance(scores(die)))
