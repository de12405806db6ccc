"""A campaign's reports, added up from the facts of the events that stand."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from math import sqrt
from typing import Any, NamedTuple

from typing_extensions import TypedDict

from projections.facts import ACTIONS, Fact


class Standing(NamedTuple):
    encounter: str
    version: int
    event_id: str
    at: str
    facts: Sequence[Fact]


class Count(TypedDict):
    attempts: int
    successes: int


class OfCharacter(TypedDict):
    character: str
    name: str


class StealthRecord(OfCharacter, Count):
    action: str
    expected: float | None
    rolled: int
    expected_rolled: float


class BlownCover(OfCharacter):
    how: str
    times: int
    first: int


class AlertnessPoint(TypedDict):
    encounter: str
    version: int
    at: str
    alertness: int
    change: int
    cause: str


class AlertnessReport(TypedDict):
    timeline: list[AlertnessPoint]
    causes: dict[str, int]


class TacticRecord(OfCharacter):
    tactic: str
    uses: int
    penalty: int


class AmbushDamage(OfCharacter):
    kind: str
    ambushes: int
    damage: int


class Purchase(TypedDict):
    bought: int
    points: int


class Payoffs(TypedDict):
    ambush_damage: list[AmbushDamage]
    purchases: dict[str, Purchase]
    holds_ended: dict[str, int]
    going_to_ground: dict[str, int]


class Spotlight(TypedDict):
    seat: str
    name: str
    actions: int
    stunts: int


class Luck(OfCharacter):
    source: str
    rolls: int
    dice: int
    rolled: int
    expected: float
    deviations: float


class Analytics(TypedDict):
    actions: dict[str, Count]
    stealth: list[StealthRecord]
    cover_blown: list[BlownCover]
    alertness: AlertnessReport
    tactics: list[TacticRecord]
    payoffs: Payoffs
    spotlight: list[Spotlight]
    luck: list[Luck]


class _Sums:
    def __init__(self) -> None:
        self.figures: dict[str, dict[tuple[str, str], list[Any]]] = defaultdict(dict)
        self.names: dict[tuple[bool, str], str] = {}

    def add(self, fact: Fact) -> None:
        self.names[fact.kind == "spotlight", fact.who] = fact.name or self.names.get((False, fact.who), "")
        sums = self.figures[fact.kind].setdefault((fact.who, fact.label), [0] * len(fact.figures))
        sums[:] = [None if a is None or b is None else a + b for a, b in zip(sums, fact.figures, strict=False)]

    def each(self, kind: str) -> Iterator[tuple[OfCharacter, str, list[Any]]]:
        for (who, label), figures in self.figures[kind].items():
            yield {"character": who, "name": self.names[kind == "spotlight", who]}, label, figures

    def by_label(self, kind: str, figure: int = 0) -> dict[str, int]:
        totals: dict[str, int] = defaultdict(int)
        for _, label, figures in self.each(kind):
            totals[label] += figures[figure]
        return dict(totals)


def analyse(events: Iterable[Standing]) -> Analytics:
    sums, counted, blown = _Sums(), set[str](), set[str]()
    timeline: list[AlertnessPoint] = []
    for encounter, version, event_id, at, facts in events:
        first_slip = encounter not in blown
        if any(fact.kind == "cover_blown" for fact in facts):
            blown.add(encounter)
        if event_id in counted:  # The same export, imported again.
            continue
        counted.add(event_id)
        for fact in facts:
            sums.add(fact._replace(figures=(1, int(first_slip))) if fact.kind == "cover_blown" else fact)
            if fact.kind == "alertness":
                change, value = (int(figure or 0) for figure in fact.figures)
                timeline.append(
                    AlertnessPoint(
                        encounter=encounter, version=version, at=at, alertness=value, change=change, cause=fact.label
                    )
                )
    return _reports(sums, timeline)


def _reports(sums: _Sums, timeline: list[AlertnessPoint]) -> Analytics:
    attempts, successes = sums.by_label("action"), sums.by_label("action", 1)
    points = sums.by_label("purchase", 1)
    return {
        "actions": {a: {"attempts": attempts.get(a, 0), "successes": successes.get(a, 0)} for a in ACTIONS},
        "stealth": [
            {
                **who,
                "action": action,
                "attempts": tried,
                "successes": won,
                "expected": None if odds is None else round(odds, 3),
                "rolled": rolled,
                "expected_rolled": round(average, 3),
            }
            for who, action, (tried, won, odds, rolled, average) in sums.each("stealth")
        ],
        "cover_blown": [
            {**who, "how": how, "times": times, "first": first} for who, how, (times, first) in sums.each("cover_blown")
        ],
        "alertness": {"timeline": timeline, "causes": {c: n for c, n in sums.by_label("alertness").items() if n}},
        "tactics": [
            {**who, "tactic": tactic, "uses": uses, "penalty": cost}
            for who, tactic, (uses, cost) in sums.each("tactic")
        ],
        "payoffs": {
            "ambush_damage": [
                {**who, "kind": kind, "ambushes": ambushes, "damage": damage}
                for who, kind, (ambushes, damage) in sums.each("ambush_damage")
            ],
            "purchases": {what: {"bought": n, "points": points[what]} for what, n in sums.by_label("purchase").items()},
            "holds_ended": sums.by_label("hold_ended"),
            "going_to_ground": sums.by_label("ground"),
        },
        "spotlight": [
            {"seat": who["character"], "name": who["name"], "actions": actions, "stunts": stunts}
            for who, _, (actions, stunts) in sums.each("spotlight")
        ],
        "luck": [
            {
                **who,
                "source": source,
                "rolls": rolls,
                "dice": dice,
                "rolled": rolled,
                "expected": round(mean, 3),
                "deviations": round((rolled - mean) / sqrt(variance), 2) if variance else 0.0,
            }
            for who, source, (rolls, dice, rolled, mean, variance) in sums.each("luck")
        ],
    }
