"""The few things in the analytics that a storyteller would act on, in sentences."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from typing_extensions import TypedDict

from domain.audience import Audience
from domain.values import counted
from projections.analytics.charts import by_character, price, spent_on
from projections.analytics.labels import Labels
from projections.analytics.place_reports import MapReport
from projections.analytics.reports import Analytics, StealthRecord

MOST = 4
_A_PATTERN = 2  # Once is an accident.
_WEAK = 1.5  # Her share of the slips, over her share of the tries.
_ENOUGH_TRIES = 6
_EASY, _HARD = 0.85, 0.45
_ENOUGH_ACTIONS = 4
_WORTHWHILE = 0.1  # The chance that spending must add to a contest.


class Finding(TypedDict):
    """`chart` names the one that shows it. Only the storyteller gets `advice`."""

    chart: str
    text: str
    advice: str | None


class _Found(NamedTuple):
    """One that has advice stands out, and comes before those that only describe."""

    chart: str
    text: str
    advice: str | None = None


def findings_of(a: Analytics, maps: Sequence[MapReport], labels: Labels, audience: Audience) -> list[Finding]:
    found = [
        *_worst_place(maps, labels),
        *_weakest_link(a, labels),
        *_left_out(a, labels),
        *_difficulty(a),
        *_spending(a, labels),
        *_worn_tactic(a, labels),
        *_alertness(a),
    ]
    return [
        Finding(chart=chart, text=text, advice=advice if audience is Audience.STORYTELLER else None)
        for chart, text, advice in sorted(found, key=lambda each: each.advice is None)[:MOST]
    ]


def _times(number: int) -> str:
    return {1: "once", 2: "twice"}.get(number, f"{number} times")


def _party_stealth(a: Analytics) -> list[StealthRecord]:
    party = {row["character"] for row in a["spotlight_by_character"] if row["in_party"]}
    return [row for row in a["stealth"] if row["character"] in party]


def _worst_place(maps: Sequence[MapReport], labels: Labels) -> Iterator[_Found]:
    if not maps:
        return
    number, map = max(enumerate(maps, 1), key=lambda each: each[1]["places"][0]["caught"])
    (worst, *others), where = map["places"], labels.encounter(map["encounters"][0])
    if not (caught := worst["caught"]):
        return
    text = f"The party was caught {_times(caught)} at {worst['name']}, on the map of “{where}”"
    if worst["caught_by"] and 2 * (by := worst["caught_by"][0])["times"] > caught:
        how_often = "" if caught == 1 else " always" if by["times"] == caught else " mostly"
        text += f",{how_often} by {labels.character(by)}"
    stands_out = caught >= _A_PATTERN and all(other["caught"] < caught for other in others)
    advice = "If it is not meant to be the crux, give such a place a second way in, or some shadow."
    yield _Found(f"map_{number}", f"{text}.", advice if stands_out else None)


def _weakest_link(a: Analytics, labels: Labels) -> Iterator[_Found]:
    rows = by_character(a["cover_blown"], labels)
    slips = {who: sum(row["times"] for row in hers) for who, hers in rows.items()}
    if not slips:
        return
    who, total = max(slips, key=lambda who: slips[who]), sum(slips.values())
    if list(slips.values()).count(slips[who]) > 1 or total == 1:
        by = who if total == 1 else "no one more than the rest"
        yield _Found("cover_blown", f"The party's cover was blown {_times(total)}, by {by}.")
        return
    usual = max(rows[who], key=lambda row: row["times"])
    text = f"{who} accounts for {slips[who]} of the {total} times that the party's cover was blown"
    text += f", mostly “{usual['how']}”." if 2 * usual["times"] > slips[who] else "."
    # Whoever sneaks most also slips most, which is no weakness.
    tries = {
        name: sum(row["attempts"] for row in hers) for name, hers in by_character(_party_stealth(a), labels).items()
    }
    stands_out = slips[who] * sum(tries.values()) > _WEAK * total * tries.get(who, 0)
    advice = "Offer a part that needs no Stealth, such as the distraction or the lookout."
    yield _Found("cover_blown", text, advice if stands_out else None)


def _left_out(a: Analytics, labels: Labels) -> Iterator[_Found]:
    """By the encounter, so that someone who missed an evening is not taken for someone who sat through it."""
    party = [(r["actions"] / r["encounters"], r) for r in a["spotlight_by_character"] if r["in_party"]]
    if len(party) < 2:
        return
    (low, least), (high, most) = (pick(party, key=lambda each: each[0]) for pick in (min, max))
    if most["actions"] < _ENOUGH_ACTIONS:
        return
    if 2 * low > high:
        yield _Found("spotlight", "The spotlight is shared: no one acts twice as often as anyone else.")
        return
    hers, his = (f"{counted(r['actions'], 'action')} in {counted(r['encounters'], 'encounter')}" for r in (least, most))
    text = f"{labels.character(least)} has had the least to do: {hers}, while {labels.character(most)} took {his}."
    yield _Found("spotlight", text, "Write the next scene around what that character is good at.")


def _difficulty(a: Analytics) -> Iterator[_Found]:
    rows = _party_stealth(a)
    tried, won = sum(row["attempts"] for row in rows), sum(row["successes"] for row in rows)
    if not tried:
        return
    text, advice = f"The party succeeded in {won} of {counted(tried, 'hide or sneak', 'hides and sneaks')}", None
    odds = [row["expected"] for row in rows if row["expected"] is not None]
    expected = sum(odds) if len(odds) == len(rows) else None
    # A run of luck is no reason to change the foes, so the odds have to agree.
    shares = [share / tried for share in (won, expected) if share is not None]
    if tried >= _ENOUGH_TRIES and min(shares) >= _EASY:
        advice = "They are hardly being tested. Add light, a patrol or a sharper foe."
    elif tried >= _ENOUGH_TRIES and max(shares) <= _HARD:
        advice = "Sneaking is a bad bet for them. Dim the lights, or thin out the watchers."
    yield _Found("stealth", text + ("." if expected is None else f", where the odds gave {expected:.1f}."), advice)


def _spending(a: Analytics, labels: Labels) -> Iterator[_Found]:
    if not a["spending"]:
        return
    row = max(a["spending"], key=lambda row: (row["motes"], row["willpower"]))
    text = f"{labels.character(row)} spent {price(row['motes'], row['willpower'])} on {spent_on(row)}"
    if not row["contests"]:
        yield _Found("spending", f"{text}.")
        return
    text, advice = f"{text}, and won {row['won']} of {counted(row['contests'], 'contest')} with it.", None
    if (gained := row["wins_gained"]) is not None:
        weighed = row["contests_with_odds"]
        whose = "the odds" if weighed == row["contests"] else f"the odds of the {weighed} with known dice"
        text += f" By {whose}, that gained {gained:.1f} wins."
        if weighed > _A_PATTERN:
            wasted = gained / weighed < _WORTHWHILE
            advice = (
                "It changes little. Show the odds before the roll, or give it something worth paying for."
                if wasted
                else "It pays. A longer night with no rest would make it a choice."
            )
    yield _Found("bought", text, advice)


def _worn_tactic(a: Analytics, labels: Labels) -> Iterator[_Found]:
    if (row := max(a["tactics"], key=lambda row: row["penalty"], default=None)) and row["penalty"]:
        text = (
            f"{labels.character(row)} used “{row['tactic']}” {_times(row['uses'])}, and lost {row['penalty']} Stealth"
        )
        yield _Found("tactics", f"{text} to repeating it.", "Describe other kinds of cover, to invite a new trick.")


def _alertness(a: Analytics) -> Iterator[_Found]:
    if rises := {cause: change for cause, change in a["alertness"]["causes"].items() if change > 0}:
        cause, total = max(rises, key=lambda cause: rises[cause]), sum(rises.values())
        yield _Found("alertness_causes", f"Alertness owes most to “{cause}”: {rises[cause]} of its {total} points.")
