"""What one event adds to the analytics, for one audience."""

from collections.abc import Iterator
from functools import lru_cache
from statistics import fmean, pvariance
from typing import NamedTuple

from domain.audience import Audience
from domain.dice.contest import Need
from domain.dice.pools import Die, Roll, die_of, roller_of, split_key
from domain.encounter.events import Event
from domain.encounter.telling import Telling
from domain.games.common.storytelling import DISCLOSED
from domain.games.registry import GAMES
from domain.rulebook.effect import read_effect
from domain.rulebook.scene import PARTY
from domain.rulebook.shared_effects import Attempted
from projections.odds import Spread, chance, scores

_STEALTH_ACTIONS = ("hide", "sneak")


class Fact(NamedTuple):
    """Facts of one `kind`, `who` and `label` add up, figure by figure. A figure that cannot be known is None."""

    kind: str
    who: str
    name: str
    label: str
    figures: tuple[float | None, ...]


def facts_of(event: Event, told: Telling, *, audience: Audience) -> list[Fact]:
    facts = []
    for effect in map(read_effect, told.effects):
        facts += [
            Fact(kind, *_who(event, id, audience), label, figures) for kind, id, label, figures in effect.counts()
        ]
        if isinstance(effect, Attempted) and effect.action in _STEALTH_ACTIONS:
            facts.append(_against_the_odds(event, told, effect, audience))
    if told.actors and not any(event.type in game.bookkeeping for game in GAMES.values()):
        stunts = sum([1 for roll in told.rolls if "stunt" in roll and roller_of(roll) in told.actors])
        facts.append(Fact("spotlight", event.by, event.by_name, "", (1, stunts)))
    if event.type != DISCLOSED:
        facts += _luck(event, told)
    return facts


def _who(event: Event, id: str | None, audience: Audience) -> tuple[str, str]:
    """The roster's id follows a character across encounters. The table knows only the party's."""
    if id is None:
        return "", ""
    name, side, roster, *_ = event.cast[id]
    return roster if roster and (side == PARTY or audience is Audience.STORYTELLER) else id, name


def _against_the_odds(event: Event, told: Telling, attempt: Attempted, audience: Audience) -> Fact:
    id, spreads = attempt.actor, {roll["key"]: Spread.behind(roll) for roll in told.rolls}
    odds: float | None = int(attempt.success)
    if (needs := event.needs.get(id)) is not None:
        if audience is Audience.TABLE and event.schema > 1:
            needs = tuple(_as_the_table_knows(event, need) for need in needs)
        in_view = all(key in spreads for need in needs for key in need.keys_of_rolls())
        odds = chance(needs, spreads) if in_view else None
    if audience is Audience.TABLE and event.cast[id].side != PARTY:
        odds = None
    # An actor's first roll is her Stealth, if the attempt needed one. In v1 an unopposed roll had no needs either.
    rolled_for_it = needs != () or event.schema == 1
    own = next((roll for roll in told.rolls if roller_of(roll) == id and rolled_for_it), None)
    rolled, average, _ = _against_average(own, own["faces"]) if own else (0, 0, 0)
    figures = (1, int(attempt.success), odds, rolled, average)
    return Fact("stealth", *_who(event, id, audience), attempt.action, figures)


def _as_the_table_knows(event: Event, need: Need) -> Need:
    """Against someone whom it did not see, it takes the attempt to have been unopposed."""
    if all(event.cast[split_key(key)[0]].known for key in need.keys_of_rolls()):
        return need
    return Need(need.high, 0, 0, need.botch_fails) if isinstance(need.high, str) else Need(0, 0)


def _luck(event: Event, told: Telling) -> Iterator[Fact]:
    sums: dict[tuple[str, str, str], tuple[float, ...]] = {}
    for roll in told.rolls:
        id = roller_of(roll)
        who = _who(event, id, Audience.STORYTELLER) if event.cast[id].side == PARTY else ("", "Everyone else")
        own = len(roll["faces"]) - (roll.get("topped_up", 0) if event.schema > 1 else 0)
        for source, faces in ((roll["source"], roll["faces"][:own]), ("server", roll["faces"][own:])):
            if faces:
                figures, key = (1, len(faces), *_against_average(roll, faces)), (*who, source)
                sums[key] = tuple(map(sum, zip(sums[key], figures, strict=True))) if key in sums else figures
    return (Fact("luck", *key, figures) for key, figures in sums.items())


def _against_average(roll: Roll, faces: list[int]) -> tuple[int, float, float]:
    """What the dice alone scored, with the mean and variance of that."""
    die = die_of(roll)
    mean, variance = _moments(die)
    return die.score(faces), len(faces) * mean, len(faces) * variance


@lru_cache(maxsize=256)
def _moments(die: Die) -> tuple[float, float]:
    return fmean(scores(die)), float(pvariance(scores(die)))
