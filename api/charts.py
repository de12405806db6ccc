"""The analytics as charts, drawn narrow so that they stay readable on a phone."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any, Literal

import pygal
from pygal.style import Style

from projections.analytics import AlertnessPoint, Analytics
from projections.chronicle import plain

Theme = Literal["light", "dark"]
Bars = Mapping[str, Sequence[float | None]]

_WIDTH = 360
_MOST_BARS = 12
_MOST_POINTS = 200
_INKS = {
    "light": ("#2b2620", "#b9b0a0", ("#9a5a00", "#3d6f9c", "#4d7a45", "#8d4a7d", "#666055")),
    "dark": ("#e9e3d6", "#4a4f5c", ("#e8b45a", "#7fb2e0", "#8fc885", "#d596c6", "#a9a498")),
}


def draw_charts(analytics: Analytics, encounters: Mapping[str, str], theme: Theme) -> dict[str, str]:
    a, payoffs = analytics, analytics["payoffs"]
    exact = all(row["expected"] is not None for row in a["stealth"])
    stealth: Bars = {
        f"{r['name']}: {r['action']}": (r["successes"], r["expected"]) if exact else (r["rolled"], r["expected_rolled"])
        for r in a["stealth"]
    }
    luck: dict[str, dict[str, float]] = defaultdict(dict)
    for row in a["luck"]:
        luck[row["name"]][row["source"]] = row["deviations"]
    ambushes = {f"{r['name']}: {r['kind']}": (r["damage"],) for r in payoffs["ambush_damage"]}
    bars: dict[str, tuple[tuple[str, ...], Bars]] = {
        "stealth": (("Succeeded" if exact else "Rolled", "Expected"), stealth),
        "cover_blown": (
            ("First to slip", "All slips"),
            _summed([(r["name"], r["first"], r["times"]) for r in a["cover_blown"]]),
        ),
        "alertness_causes": (("Alertness",), _single(a["alertness"]["causes"])),
        "tactics": (("Uses", "Penalty"), _summed([(r["tactic"], r["uses"], r["penalty"]) for r in a["tactics"]])),
        "ambush_damage": (("Ambush damage",), ambushes),
        "purchases": (("Points spent",), {what: (each["points"],) for what, each in payoffs["purchases"].items()}),
        "holds_ended": (("Holds ended",), _single(payoffs["holds_ended"])),
        "going_to_ground": (("Going to ground",), _single(payoffs["going_to_ground"])),
        "spotlight": (("Actions", "Stunts"), _summed([(r["name"], r["actions"], r["stunts"]) for r in a["spotlight"]])),
        "luck": (("Server dice", "Entered dice"), {n: (by.get("server"), by.get("entered")) for n, by in luck.items()}),
    }
    charts = {name: _bar_chart(series, rows, theme) for name, (series, rows) in bars.items() if rows}
    if timeline := a["alertness"]["timeline"]:
        charts["alertness"] = _alertness_chart(timeline, encounters, theme)
    return charts


def _single(counts: Mapping[str, int]) -> Bars:
    return {label: (count,) for label, count in counts.items()}


def _summed(rows: Sequence[tuple[str, int, int]]) -> Bars:
    sums: dict[str, tuple[int, int]] = defaultdict(lambda: (0, 0))
    for label, first, second in rows:
        sums[label] = (sums[label][0] + first, sums[label][1] + second)
    return sums


def _label(text: str) -> str:
    # XML cannot hold every letter that a name can.
    text = "".join(letter for letter in plain(text) if letter.isprintable())
    return text if len(text) <= 22 else f"{text[:21]}…"


def _beside_bar(value: float) -> str:
    """pygal centres a figure just past the bar's end, so padding on the bar's side moves it clear."""
    figure = f"{round(value, 1):g}"
    padding = "\u00a0" * (2 * len(figure) - 1)
    return padding + figure if value >= 0 else figure + padding


def _settings(theme: Theme, height: int) -> dict[str, Any]:
    ink, rule, colours = _INKS[theme]
    style = Style(
        background="transparent",
        plot_background="transparent",
        foreground=ink,
        foreground_strong=ink,
        foreground_subtle=rule,
        guide_stroke_color=rule,
        major_guide_stroke_color=rule,
        colors=colours,
        opacity="1",
        stroke_width="2",
        value_colors=(ink,) * len(colours),
        font_family="system-ui, sans-serif",
        **dict.fromkeys(("label_font_size", "major_label_font_size", "legend_font_size", "value_font_size"), 12),
    )
    # No scripts: pygal's default fetches one from the internet.
    layout = {"width": _WIDTH, "height": height, "margin": 6, "margin_right": 34, "legend_at_bottom": True}
    return {**layout, "style": style, "js": [], "truncate_label": -1, "truncate_legend": -1, "explicit_size": True}


def _bar_chart(series: Sequence[str], rows: Bars, theme: Theme) -> str:
    largest = sorted(rows.items(), key=lambda row: -max(abs(value or 0) for value in row[1]))[:_MOST_BARS][::-1]
    values = [value or 0 for _, row in largest for value in row]
    chart = pygal.HorizontalBar(
        **_settings(theme, 44 + len(largest) * (8 + 16 * len(series))),
        legend_at_bottom_columns=len(series),
        print_values=True,
        print_values_position="top",
        print_zeroes=False,
        range=(1.4 * min(0, *values), max(0.1, *values)),
        show_x_labels=False,
        show_y_guides=False,
        value_formatter=_beside_bar,
    )
    chart.x_labels = [_label(label) for label, _ in largest]
    for n, name in enumerate(series):
        chart.add(name, [row[n] for _, row in largest])
    return str(chart.render(is_unicode=True))


def _alertness_chart(timeline: Sequence[AlertnessPoint], encounters: Mapping[str, str], theme: Theme) -> str:
    lines: dict[str, list[int]] = defaultdict(list)
    for point in timeline:
        lines[point["encounter"]].append(point["alertness"])
    latest = list(lines.items())[-len(_INKS[theme][2]) :]
    chart = pygal.Line(
        **_settings(theme, 200 + 20 * len(latest)), legend_at_bottom_columns=1, include_x_axis=True, max_scale=5
    )
    for n, (id, values) in enumerate(latest):
        dashes = {"width": 2, "dasharray": ("none", "6,3", "2,3", "9,3,2,3", "12,6")[n]}
        chart.add(_label(encounters[id]), values[-_MOST_POINTS:], stroke_style=dashes)
    return str(chart.render(is_unicode=True))
