"""The few things in the analytics that a storyteller would act on, in sentences."""

from collections.abc import Iterator, Sequence
from enum import Enum, auto
from typing import NamedTuple

from typing_extensions import TypedDict

from domain.audience import Audience
from domain.values import counted, listed
from projections.analytics.attempts import STEALTH_ACTIONS, Tries
from projections.analytics.charts import alertness_changes, by_character, price, spent_on
from projections.analytics.labels import Labels
from projections.analytics.place_reports import MapReport
from projections.analytics.reports import Analytics, PartyTries

_A_PATTERN = 2  # Once is an accident.
_A_HARD_PLACE = 1 / 4  # Its slips, over the tries there.
_WEAK = 1.5  # Her share of the slips, over her share of the tries.
_ENOUGH_TRIES = 6
_EASY, _HARD = 0.85, 0.45
_ENOUGH_ACTIONS = 4
_WORTHWHILE = 0.1  # The chance that spending must add to a try.


class Finding(TypedDict):
    """`chart` names the one that shows it. Only the storyteller gets `advice`, and all of it leans one way."""

    chart: str
    text: str
    advice: str | None


class _Lean(Enum):
    """What a piece of advice would make of the game."""

    EASIER = auto()
    HARDER = auto()
    NEITHER = auto()


class _Advice(NamedTuple):
    lean: _Lean
    text: str


class _Found(NamedTuple):
    chart: str
    text: str
    advice: _Advice | None = None


def findings_of(a: Analytics, maps: Sequence[MapReport], labels: Labels, audience: Audience) -> list[Finding]:
    """Those with advice come first. The first advice that leans either way silences any that leans the other."""
    found = [
        *_difficulty(a, audience),  # It weighs all the play, so it has the first word.
        *_worst_place(maps, labels),
        *_weakest_link(a, labels),
        *_left_out(a, labels),
        *_spending(a, labels),
        *_worn_tactics(a, labels),
        *_alertness(a),
    ]
    leans = [advice.lean for _, _, advice in found if advice and advice.lean is not _Lean.NEITHER]
    given = (_Lean.NEITHER, *leans[:1]) if audience is Audience.STORYTELLER else ()
    findings = [
        Finding(chart=chart, text=text, advice=advice.text if advice and advice.lean in given else None)
        for chart, text, advice in found
    ]
    return sorted(findings, key=lambda finding: finding["advice"] is None)


def _times(number: int) -> str:
    return {1: "once", 2: "twice"}.get(number, f"{number} times")


def _hides_and_sneaks(a: Analytics) -> list[PartyTries]:
    return [row for row in a["party"] if row["action"] in STEALTH_ACTIONS]


def _difficulty(a: Analytics, audience: Audience) -> Iterator[_Found]:
    if not (rows := _hides_and_sneaks(a)):
        return
    tries = Tries(*(sum(row[figure] for row in rows) for figure in Tries._fields))  # type: ignore[literal-required]
    slips = sum(row["times"] for row in a["cover_blown"])
    text = f"The party succeeded in {tries.successes} of {counted(tries.attempts, 'hide or sneak', 'hides and sneaks')}"
    others = slips - (tries.attempts - tries.successes)
    text += f", and its cover was blown {_times(others)} at other moments." if others else "."
    if audience is Audience.STORYTELLER:
        text += f" {_against_foes(tries)}"
    yield _Found("stealth", text, _verdict(tries, slips))


def _against_foes(tries: Tries) -> str:
    if not tries.opposed:
        return "No foe rolled at the moment of a hide or a sneak."
    text = f"Foes rolled against {tries.opposed} of those tries, and the party won {tries.opposed_won}"
    if not tries.with_odds:
        return f"{text}. The odds are not known."
    if tries.with_odds < tries.opposed:
        text += f". The odds are known for {tries.with_odds}, of which it won {tries.with_odds_won}"
    return f"{text}. Its chance was about {tries.expected / tries.with_odds:.0%} a try."


def _verdict(tries: Tries, slips: int) -> _Advice | None:
    """A run of luck is no reason to change the foes, so the results and the odds have to agree."""
    if tries.with_odds < _ENOUGH_TRIES:
        return None
    shares = (
        tries.opposed_won / tries.opposed,
        tries.with_odds_won / tries.with_odds,
        tries.expected / tries.with_odds,
    )
    if min(*shares, 1 - slips / tries.attempts) >= _EASY:
        return _Advice(_Lean.HARDER, "They are hardly being tested. Add light, a patrol or a sharper foe.")
    if max(shares) <= _HARD:
        return _Advice(_Lean.EASIER, "Passing a watcher is a bad bet for them. Dim the lights, or thin out the guards.")
    return None


def _worst_place(maps: Sequence[MapReport], labels: Labels) -> Iterator[_Found]:
    if not maps:
        return
    number, map = max(enumerate(maps, 1), key=lambda each: each[1]["places"][0]["caught"])
    (worst, *others), where = map["places"], labels.encounter(map["encounters"][0])
    if not (caught := worst["caught"]):
        return
    text = f"The party's cover was blown {_times(caught)} at {worst['name']}, on the map of “{where}”"
    if worst["caught_by"] and 2 * (by := worst["caught_by"][0])["times"] > caught:
        how_often = "" if caught == 1 else " always" if by["times"] == caught else " mostly"
        text += f",{how_often} by {labels.character(by)}"
    if tied := [other["name"] for other in others if other["caught"] == caught]:
        text += f", and as often at {listed(tied)}"
    # The place is to blame only for what foes saw there, and not for being where the party spends its time.
    stands_out = (
        sum(by["times"] for by in worst["caught_by"]) >= _A_PATTERN
        and caught >= _A_HARD_PLACE * worst["attempts"]
        and not tied
    )
    advice = _Advice(_Lean.EASIER, "If it is not meant to be the crux, give such a place fewer eyes, or a way round.")
    yield _Found(f"map_{number}", f"{text}.", advice if stands_out else None)


def _weakest_link(a: Analytics, labels: Labels) -> Iterator[_Found]:
    rows = by_character(a["cover_blown"], labels)
    slips = {who: sum(row["times"] for row in hers) for who, hers in rows.items()}
    if not slips:
        return
    most, total = max(slips.values()), sum(slips.values())
    who, *tied = worst = [who for who in slips if slips[who] == most]
    if tied or total == 1:
        by = f": {listed(worst)} slipped {_times(most)} each" if tied else f", when {who} slipped"
        rest = ", and others less often" * (len(slips) > len(worst))
        yield _Found("cover_blown", f"The party's cover was blown {_times(total)}{by}{rest}.")
        return
    usual = max(rows[who], key=lambda row: row["times"])
    text = f"{who} accounts for {most} of the {total} times that the party's cover was blown"
    how_often = "always" if usual["times"] == most else "mostly"
    text += f", {how_often} “{usual['how']}”." if 2 * usual["times"] > most else "."
    # Whoever sneaks most also slips most, which is no weakness. Nor can tries explain more slips than themselves,
    # as with someone who goes in disguise.
    tries = {
        name: sum(r["attempts"] for r in hers) for name, hers in by_character(_hides_and_sneaks(a), labels).items()
    }
    stands_out = most <= tries.get(who, 0) and most * sum(tries.values()) > _WEAK * total * tries[who]
    advice = _Advice(_Lean.EASIER, "Offer a part that takes less hiding, such as the distraction or the lookout.")
    yield _Found("cover_blown", text, advice if stands_out else None)


def _left_out(a: Analytics, labels: Labels) -> Iterator[_Found]:
    """By the encounter, so that someone who missed an evening is not taken for someone who sat through it."""
    party = [
        (r["actions"] / r["encounters"], r) for r in a["spotlight_by_character"] if r["in_party"] and r["encounters"]
    ]
    if len(party) < 2:
        return
    (low, least), (high, most) = (pick(party, key=lambda each: each[0]) for pick in (min, max))
    if most["actions"] < _ENOUGH_ACTIONS:
        return
    if 2 * low > high:
        yield _Found("spotlight", "The spotlight is shared: for each encounter, no one acts twice as often as another.")
        return
    hers, his = (f"{counted(r['actions'], 'action')} in {counted(r['encounters'], 'encounter')}" for r in (least, most))
    text = f"{labels.character(least)} has had little to do: {hers}, while {labels.character(most)} took {his}."
    if tied := [labels.character(row) for share, row in party if share == low and row is not least]:
        text += f" The same goes for {listed(tied)}."
    yield _Found("spotlight", text, _Advice(_Lean.NEITHER, "Write the next scene around what they are good at."))


def _spending(a: Analytics, labels: Labels) -> Iterator[_Found]:
    if not (paid := [row for row in a["spending"] if row["motes"] or row["willpower"]]):
        return
    row = max(paid, key=lambda row: (row["motes"], row["willpower"]))
    text = f"{labels.character(row)} spent {price(row['motes'], row['willpower'])} on {spent_on(row)}"
    if not row["contests"]:
        yield _Found("spending", f"{text}.")
        return
    text, advice = f"{text}, and succeeded in {row['won']} of {counted(row['contests'], 'try', 'tries')} with it.", None
    if (gained := row["wins_gained"]) is not None:
        weighed = row["contests_with_odds"]
        whose = "the odds" if weighed == row["contests"] else f"the odds of {weighed} of them"
        text += f" By {whose}, that is worth {gained:z.1f} more wins on average."
        # The odds speak for the spending only if they cover most of it.
        if weighed > max(_A_PATTERN, row["contests"] / 2):
            if gained / weighed < _WORTHWHILE:
                advice = _Advice(_Lean.NEITHER, "It changes little. Show the odds before the roll.")
            elif row["won"] >= gained:
                advice = _Advice(_Lean.HARDER, "It pays. A longer night with no rest would make it a choice.")
    yield _Found("bought", text, advice)


def _worn_tactics(a: Analytics, labels: Labels) -> Iterator[_Found]:
    party = {row["character"] for row in _hides_and_sneaks(a)}
    worn = by_character((row for row in a["tactics"] if row["penalty"] and row["character"] in party), labels)
    if not worn:
        return
    who = max(worn, key=lambda who: sum(row["penalty"] for row in worn[who]))
    rows = sorted(worn[who], key=lambda row: -row["penalty"])
    total, each = sum(row["penalty"] for row in rows), [f"{row['penalty']} for “{row['tactic']}”" for row in rows]
    if len(rows) == 1:
        text = f"Repeating “{rows[0]['tactic']}” took {total} off {who}'s rolls to hide."
    else:
        text = f"Repeating tactics took {total} off {who}'s rolls to hide: {listed(each)}."
    yield _Found("tactics", text, _Advice(_Lean.NEITHER, "Describe other kinds of cover, to invite a new trick."))


def _alertness(a: Analytics) -> Iterator[_Found]:
    rises, _ = alertness_changes(a)
    if rises:
        ((cause, most),) = rises.most_common(1)
        why = "by the storyteller's hand" if cause == "storyteller" else f"for “{cause}”"
        share = "all" if most == rises.total() else most
        yield _Found("alertness_causes", f"Alertness rose by {rises.total()}, {share} of it {why}.")
