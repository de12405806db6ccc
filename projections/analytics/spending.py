"""What the party paid for in one event, and what came of it."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from domain.audience import Audience
from domain.dice.pools import Roll, purpose_of, roller_of
from domain.encounter.log.events import Event
from domain.encounter.secrecy.telling import Telling
from domain.rulebook.effect import Tally
from domain.rulebook.scene import PARTY
from domain.rulebook.shared_effects import Attempted
from domain.values import Json, squashed
from projections.analytics.attempts import STEALTH_ACTIONS, is_a_typed_total, was_opposed
from projections.analytics.fact import Fact, identify
from projections.odds.chance import Spread, chance

SPENT = "spent"
_BOUGHT = ("Excellency", "Willpower")  # The labels of what is paid for, apart from the Charms that a roll names.
_DEFENSES = ("defense", "resolve", "guile")
_PLAIN_ROLL = "roll"


class _Added(NamedTuple):
    dice: int = 0
    successes: int = 0


def spending(event: Event, told: Telling, payments: Sequence[Tally], audience: Audience) -> Iterator[Fact]:
    """Each payment, with the dice and successes that it added, and whether she succeeded."""
    unpaid = list(told.rolls)
    for _, id, on, paid in payments:
        if id is None or event.cast[id].side != PARTY:
            continue
        roll = next((r for r in unpaid if roller_of(r) == id and purpose_of(r) in (on, _PLAIN_ROLL)), None)
        if roll:
            unpaid.remove(roll)
        added, won = _added(told, roll) if roll else _Added(), _won(told, id, on, roll)
        # The odds rest on what she was up against, which the table is not told.
        gained = _gained(event, told, roll) if roll and won is not None and audience is Audience.STORYTELLER else None
        figures = (*paid, *added, int(won is not None), int(bool(won)), int(gained is not None), gained or 0)
        yield Fact("spending", *identify(event, id, audience), on, figures)


def _given(told: Telling, roll: Roll) -> Json:
    given: Json = told.command.get("rolls", {}).get(roll["key"], {})
    return given


def _bare(told: Telling, roll: Roll) -> Spread:
    """The roll with nothing spent. If it names a Charm, any doubles and rerolls are put down to that."""
    paid, added, given = Spread.behind(roll), _added(told, roll), _given(told, roll)
    die = paid.die._replace(double_on=given.get("double") or 10, reroll=()) if given.get("charms") else paid.die
    dice = max(0, paid.dice - added.dice + _lost_to_the_flare(told, roll))
    return paid._replace(dice=dice, die=die, steps=(sum(paid.steps) - added.successes,))


def _lost_to_the_flare(told: Telling, roll: Roll) -> int:
    """Returns the dice that her anima took from the roll, if it was dim until she spent."""
    lit = [effect["actor"] for effect in told.effects if effect["type"] == "anima_changed" and effect["was"] == "dim"]
    penalties = [each["amount"] for each in roll["modifiers"] if each["label"] == "Anima"]
    return -sum(penalties) if roller_of(roll) in lit else 0


def _added(told: Telling, roll: Roll) -> _Added:
    labels = {squashed(label) for label in (*_BOUGHT, *_given(told, roll).get("charms", ()))}
    bought = [modifier for modifier in roll["modifiers"] if squashed(modifier["label"]) in labels]
    return _Added(*(sum(each["amount"] for each in bought if each["to"] == to) for to in ("pool", "total")))


def _won(told: Telling, id: str, on: str, roll: Roll | None) -> bool | None:
    """As this audience was told it. None if she paid for something that is not won or lost, such as damage."""
    decides = roll is not None and roll is next(each for each in told.rolls if roller_of(each) == id)
    if id == told.command.get("target") and id not in told.actors:
        success = told.outcome.get("success")
        return None if success is None or not (decides or on in _DEFENSES) else not success
    own = told.outcome.get("actors", {}).get(id, told.outcome)
    if decides and id in told.actors and "success" in own:
        return bool(own["success"])
    if on == "awareness":
        return any(effect["type"] == "spotted" and effect.get("by") == id for effect in told.effects)
    return None


def _gained(event: Event, told: Telling, roll: Roll) -> float | None:
    """How much likelier her win was than with that roll bare. A typed total on either side leaves that unknown.

    So does a hide or a sneak that no foe opposed: what she bought is Stealth against those who look for her later.
    """
    hers = (e for e in told.effects if e["type"] == Attempted.type and e["actor"] == roller_of(roll))
    if any(attempt["action"] in STEALTH_ACTIONS and not was_opposed(event, attempt) for attempt in hers):
        return None
    key, spreads = roll["key"], {each["key"]: Spread.behind(each) for each in event.rolls if not is_a_typed_total(each)}
    contests = [(id, needs) for id, needs in event.needs.items() if any(key in n.keys_of_rolls() for n in needs)]
    if len(contests) != 1:
        return None
    actor, needs = contests[0]
    if actor != roller_of(roll):
        needs = tuple(need for need in needs if key in need.keys_of_rolls())
    if not all(each in spreads for need in needs for each in need.keys_of_rolls()):
        return None
    with_it, without = chance(needs, spreads), chance(needs, spreads | {key: _bare(told, roll)})
    if with_it is None or without is None:
        return None
    return with_it - without if actor == roller_of(roll) else without - with_it
