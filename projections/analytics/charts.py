"""The analytics as the rows of charts. The page's bars, its figures and the SVG are all drawn from these."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Literal, NotRequired, TypeVar

from typing_extensions import TypedDict

from domain.values import counted
from projections.analytics.game_reports import Spending
from projections.analytics.labels import Labels
from projections.analytics.place_reports import MapPlace, MapReport
from projections.analytics.reports import AlertnessPoint, Analytics, StealthRecord
from projections.analytics.sums import OfCharacter

R = TypeVar("R", bound=OfCharacter)
Section = Literal["places", "stealth", "alertness", "spending", "luck"]

_GROUND = {"slipped away": "once safe, left the hiding place", "came back": "once safe, came back"}


class ChartRow(TypedDict):
    """A value for each series, null where there is none. A line has its points as values, with their `causes`."""

    label: str
    detail: str
    values: list[float | None]
    causes: NotRequired[list[str]]


class Chart(TypedDict):
    name: str
    section: Section
    kind: Literal["bars", "lines"]
    title: str
    note: str
    subject: str
    series: list[str]
    rows: list[ChartRow]
    map: NotRequired[MapReport]


def charts_of(analytics: Analytics, maps: Sequence[MapReport], labels: Labels) -> list[Chart]:
    """Those that have anything in them."""
    charts = [
        *(_map(n, each, labels) for n, each in enumerate(maps, 1)),
        *_slips(analytics, labels),
        _spotlight(analytics, labels),
        _stealth(analytics, labels),
        *_alertness(analytics, labels),
        *_spending(analytics, labels),
        *_payoffs(analytics, labels),
        *_luck(analytics, labels),
    ]
    return [chart for chart in charts if chart["rows"]]


def _row(label: str, *values: float | None, detail: str = "") -> ChartRow:
    return {"label": label, "detail": detail, "values": [None if v is None else round(v, 1) for v in values]}


def _bars(
    name: str,
    section: Section,
    title: str,
    note: str,
    columns: Sequence[str],
    rows: Iterable[ChartRow],
    *,
    ranked: bool = True,
) -> Chart:
    """Largest first if `ranked`, and without a series that no row has."""
    subject, *series = columns
    ordered = sorted(rows, key=lambda row: [-(value or 0) for value in row["values"]]) if ranked else list(rows)
    kept = [n for n in range(len(series)) if any(row["values"][n] is not None for row in ordered)]
    return Chart(
        name=name,
        section=section,
        kind="bars",
        title=title,
        note=note,
        subject=subject,
        series=[series[n] for n in kept],
        rows=[{**row, "values": [row["values"][n] for n in kept]} for row in ordered],
    )


def _each(counts: Mapping[str, int]) -> Iterator[ChartRow]:
    return (_row(label, count) for label, count in counts.items())


def by_character(rows: Iterable[R], labels: Labels) -> dict[str, list[R]]:
    groups = defaultdict(list)
    for row in rows:
        groups[labels.character(row)].append(row)
    return groups


def _map(number: int, map: MapReport, labels: Labels) -> Chart:
    def catchers(place: MapPlace) -> str:
        return " · ".join(f"{by['times']} by {labels.character(by)}" for by in place["caught_by"])

    visited = [place for place in map["places"] if place["caught"] or place["attempts"]]
    rows = [_row(place["name"], place["caught"], place["attempts"], detail=catchers(place)) for place in visited]
    columns = ("Place", "Cover blown", "Hides and sneaks")
    first, *others = map["encounters"]
    note = f"With {counted(len(others), 'other encounter')} on the same map." if others else ""
    return {**_bars(f"map_{number}", "places", labels.encounter(first), note, columns, rows), "map": map}


def _stealth(a: Analytics, labels: Labels) -> Chart:
    """Each character's hides stay beside her sneaks."""
    in_party = {(r["character"], r["action"]): r["attempts"] for r in a["party"]}

    def outside(row: StealthRecord) -> str:
        ours = in_party.get((row["character"], row["action"]), 0)
        return "" if ours == row["attempts"] else f"{ours} of them in the party" if ours else "Not in the party"

    rows = [
        _row(f"{who}: {r['action']}", r["attempts"], r["successes"], r["expected"], detail=outside(r))
        for who, hers in sorted(by_character(a["stealth"], labels).items(), key=lambda each: each[0].casefold())
        for r in sorted(hers, key=lambda r: r["action"])
    ]
    note = "Expected is the sum of the odds, where they are all known. A typed total has none."
    known = any(row["expected"] is not None for row in a["stealth"])
    columns = ("Who", "Tries", "Won", "Expected")
    return _bars("stealth", "stealth", "Hides and sneaks", note * known, columns, rows, ranked=False)


def _slips(a: Analytics, labels: Labels) -> Iterator[Chart]:
    yield _bars(
        "cover_blown",
        "stealth",
        "Who blows the party's cover",
        "First counts the encounters in which they slipped before anyone else.",
        ("Who", "Times", "First"),
        (
            _row(
                who,
                sum(r["times"] for r in hers),
                sum(r["first"] for r in hers),
                detail=" · ".join(f"{r['how']}: {r['times']}" for r in sorted(hers, key=lambda r: -r["times"])),
            )
            for who, hers in by_character(a["cover_blown"], labels).items()
        ),
    )
    yield _bars(
        "tactics",
        "stealth",
        "Repeated tactics",
        "The Penalty is what repeating took off the rolls.",
        ("Who", "Penalty", "Uses"),
        (_row(f"{labels.character(r)}: {r['tactic']}", r["penalty"], r["uses"]) for r in a["tactics"] if r["penalty"]),
    )


def _alertness(a: Analytics, labels: Labels) -> Iterator[Chart]:
    def row(encounter: str, points: Sequence[AlertnessPoint]) -> ChartRow:
        line = [point["alertness"] for point in points]
        start = line[0] - points[0]["change"]
        detail = f"From {start} to {line[-1]}, and {max(start, *line)} at its highest"
        return {**_row(labels.encounter(encounter), *line, detail=detail), "causes": [p["cause"] for p in points]}

    lines = defaultdict(list)
    for point in a["alertness"]["timeline"]:
        lines[point["encounter"]].append(point)
    yield Chart(
        name="alertness",
        section="alertness",
        kind="lines",
        title="Alertness over time",
        note="One step for each change, and all on one scale.",
        subject="Encounter",
        series=["Alertness"],
        rows=[row(encounter, points) for encounter, points in lines.items()],
    )
    rises, falls = alertness_changes(a)
    causes = (_row(cause, rises.get(cause), falls.get(cause)) for cause in rises | falls)
    yield _bars("alertness_causes", "alertness", "Alertness by cause", "", ("Cause", "Rose", "Fell"), causes)


def alertness_changes(a: Analytics) -> tuple[Counter[str], Counter[str]]:
    """The rises and the falls by cause, kept apart so that one does not hide the other."""
    rises, falls = Counter[str](), Counter[str]()
    for point in a["alertness"]["timeline"]:
        (rises if point["change"] > 0 else falls)[point["cause"]] += abs(point["change"])
    return +rises, +falls


def spent_on(row: Spending) -> str:
    return row["on"].replace("_", " ")


def price(motes: int, willpower: int) -> str:
    return _both((motes, "mote", "motes"), (willpower, "Willpower", "Willpower"))


def _both(*amounts: tuple[int, str, str]) -> str:
    """Those that are not 0, each with its singular and plural."""
    return " and ".join(counted(*amount) for amount in amounts if amount[0])


def _spending(a: Analytics, labels: Labels) -> Iterator[Chart]:
    def label(row: Spending) -> str:
        return f"{labels.character(row)}: {spent_on(row)}"

    def added(row: Spending) -> str:
        extra = _both((row["dice_added"], "die", "dice"), (row["successes_added"], "success", "successes"))
        return counted(row["uses"], "use") + (f", adding {extra}" if extra else "")

    def paid(row: Spending) -> str:
        known = row["contests_with_odds"]
        some = f", with the gain known for {known}" if 0 < known < row["contests"] else ""
        return f"For {price(row['motes'], row['willpower']) or 'nothing'}{some}"

    yield _bars(
        "spending",
        "spending",
        "Motes and Willpower spent",
        "",
        ("Who", "Motes", "Willpower"),
        (_row(label(r), r["motes"] or None, r["willpower"] or None, detail=added(r)) for r in a["spending"]),
    )
    with_odds = any(row["wins_gained"] is not None for row in a["spending"])
    yield _bars(
        "bought",
        "spending",
        "What that bought",
        "Tries that they paid for, opposed or not."
        + " Gained is how many more wins the odds gave than with nothing spent." * with_odds,
        ("Who", "Tries", "Won", "Gained"),
        (
            _row(label(r), r["contests"], r["won"], r["wins_gained"], detail=paid(r))
            for r in a["spending"]
            if r["contests"]
        ),
    )


def _payoffs(a: Analytics, labels: Labels) -> Iterator[Chart]:
    payoffs = a["payoffs"]
    yield _bars(
        "ambush_damage",
        "spending",
        "Ambush damage",
        "Foes' ambushes too. Withering is in Initiative, and decisive in health levels.",
        ("Who", "Damage", "Ambushes"),
        (_row(f"{labels.character(r)}: {r['kind']}", r["damage"], r["ambushes"]) for r in payoffs["ambush_damage"]),
    )
    purchases = (_row(what, each["points"], each["bought"]) for what, each in payoffs["purchases"].items())
    yield _bars("purchases", "spending", "What ambushes bought", "", ("Purchase", "Points", "Times"), purchases)
    holds = _each(payoffs["holds_ended"])
    ground = (_row(_GROUND.get(how, how), times) for how, times in payoffs["going_to_ground"].items())
    yield _bars("holds_ended", "spending", "How holds ended", "Foes' holds too.", ("Ending", "Holds"), holds)
    note = "By foes too. A row that begins “once safe” counts some of the escapes again."
    yield _bars("going_to_ground", "spending", "Going to ground", note, ("Outcome", "Times"), ground)


def _spotlight(a: Analytics, labels: Labels) -> Chart:
    return _bars(
        "spotlight",
        "stealth",
        "The spotlight",
        "The party's own actions, whoever tapped for them. A stunt counts if it was rated.",
        ("Who", "Actions", "Stunts"),
        (
            _row(
                labels.character(r),
                r["actions"],
                r["stunts"] or None,
                detail=f"In {counted(r['encounters'], 'encounter')}",
            )
            for r in a["spotlight_by_character"]
            if r["in_party"] and r["encounters"]
        ),
    )


def _luck(a: Analytics, labels: Labels) -> Iterator[Chart]:
    rows = []
    for who, hers in by_character(a["luck"], labels).items():
        deviations = {r["source"]: r["deviations"] for r in hers}
        scores = (f"{r['source'].capitalize()}: scored {r['rolled']}, average {r['expected']:.1f}" for r in hers)
        rows.append(_row(who, deviations.get("server"), deviations.get("entered"), detail=" · ".join(scores)))
    note = "Standard deviations from the average. Within 2 either way is ordinary. Typed totals are left out."
    yield _bars("luck", "luck", "The luck of the dice", note, ("Who", "Server dice", "Entered dice"), rows)
