"""The charts as SVG documents, for programs to show. The page draws the same rows itself."""

from collections.abc import Sequence
from typing import Any, Literal

import pygal
from pygal.style import Style

from projections.analytics.charts import Chart
from projections.history.chronicle import plain

Theme = Literal["light", "dark"]

_PLOT_WIDTH = 260
_LETTER_WIDTH = 7.5
_MOST_DOTS = 50
_DASHES = ("none", "6,3", "2,3", "9,3,2,3")
_INKS = {
    "light": (
        "#2b2620",
        "#b9b0a0",
        ("#9a5a00", "#3d6f9c", "#4d7a45", "#8d4a7d", "#666055", "#d1342b", "#00a0a0", "#b5a300", "#e0709f", "#14213d"),
    ),
    "dark": (
        "#e9e3d6",
        "#4a4f5c",
        ("#e8b45a", "#7fb2e0", "#8fc885", "#d596c6", "#a9a498", "#f0655a", "#35d0c8", "#eef06a", "#8d7dff", "#ffffff"),
    ),
}


def draw_charts(charts: Sequence[Chart], theme: Theme) -> dict[str, str]:
    return {chart["name"]: (_bars if chart["kind"] == "bars" else _lines)(chart, theme) for chart in charts}


def _labels(chart: Chart) -> list[str]:
    # XML cannot hold every letter that a name can.
    return ["".join(letter for letter in plain(row["label"]) if letter.isprintable()) for row in chart["rows"]]


def _beside_bar(value: float) -> str:
    """pygal centres a figure just past the bar's end, so padding on the bar's side moves it clear."""
    figure = f"{round(value, 1):g}"
    padding = "\u00a0" * (2 * len(figure) - 1)
    return padding + figure if value >= 0 else figure + padding


def _settings(theme: Theme, labels: Sequence[str], height: int) -> dict[str, Any]:
    """Returns pygal's settings for a chart that is wide enough for its longest label."""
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
    # `js` is left empty below, as pygal's default fetches a script from the internet.
    width = _PLOT_WIDTH + round(_LETTER_WIDTH * max(12, *map(len, labels)))
    layout = {"width": width, "height": height, "margin": 6, "margin_right": 34, "legend_at_bottom": True}
    return {**layout, "style": style, "js": [], "truncate_label": -1, "truncate_legend": -1, "explicit_size": True}


def _bars(chart: Chart, theme: Theme) -> str:
    series, labels, rows = chart["series"], _labels(chart), chart["rows"]
    values = [value or 0 for row in rows for value in row["values"]]
    drawing = pygal.HorizontalBar(
        **_settings(theme, labels, 44 + len(rows) * (8 + 16 * len(series))),
        legend_at_bottom_columns=len(series),
        print_values=True,
        print_values_position="top",
        range=(1.4 * min(0, *values), max(0.1, *values)),
        show_x_labels=False,
        show_y_guides=False,
        value_formatter=_beside_bar,
    )
    drawing.x_labels = labels[::-1]
    for n, name in enumerate(series):
        drawing.add(name, [row["values"][n] for row in reversed(rows)])
    return str(drawing.render(is_unicode=True))


def _lines(chart: Chart, theme: Theme) -> str:
    labels = _labels(chart)
    drawing = pygal.Line(
        **_settings(theme, labels, 200 + 20 * len(labels)),
        legend_at_bottom_columns=1,
        include_x_axis=True,
        max_scale=5,
    )
    for n, (label, row) in enumerate(zip(labels, chart["rows"], strict=True)):
        stroke = {"width": 2, "dasharray": _DASHES[n % len(_DASHES)]}
        drawing.add(label, row["values"], stroke_style=stroke, show_dots=len(row["values"]) < _MOST_DOTS)
    return str(drawing.render(is_unicode=True))
