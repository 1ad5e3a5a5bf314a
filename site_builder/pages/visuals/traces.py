"""A series as Plotly traces, in plain dicts."""

import html
from typing import Any

from site_builder.pages.numbers import show
from site_builder.pages.visuals.colors import Style
from site_builder.pages.visuals.series import Plot, Point, Series
from site_builder.pages.visuals.wording import Wording

Spec = dict[str, Any]

CROWD = 25  # on a line of more points, markers and error bars would hide the line


def text(words: str) -> str:
    """Plotly reads some HTML in every label."""
    return html.escape(words, quote=False)


def name(plot: Plot, series: Series, words: Wording) -> str:
    parts = [words.key(plot.color, series.value)] if plot.color else []
    if not parts or len(plot.metrics) > 1:
        parts.append(words.name(series.metric))
    return ", ".join(parts)


def traces(plot: Plot, series: Series, style: Style, words: Wording, kind: str, spread: Any) -> list[Spec]:
    points, label = series.points, name(plot, series, words)
    crowded = len(points) > CROWD
    categories = plot.is_categorical or kind == "bar"
    trace: Spec = {
        "name": text(label),
        "legendgroup": label,
        "x": [text(words.key(plot.x, point.x)) if categories else point.x for point in points],
        "y": [point.y for point in points],
        "hovertext": [_hover(plot, series, point, words) for point in points],
        "hoverinfo": "text+name" if len(plot.series) > 1 else "text",
    } | _marks(kind, style, crowded)
    if not spread or not any(point.spread for point in points):
        return [trace]
    if kind == "line" and (spread == "band" or (spread is True and crowded)):
        return [_band(trace, points, style), trace]
    bars = {"array": [point.spread for point in points], "thickness": 1.2, "width": 3 if kind == "bar" else 0}
    return [trace | {"error_y": bars | {"color": "var(--ll-ink)" if kind == "bar" else style.color}}]


def _marks(kind: str, style: Style, crowded: bool) -> Spec:
    if kind == "bar":
        return {"type": "bar", "marker": {"color": style.color}}
    marker: Spec = {"color": style.color, "symbol": style.symbol, "size": 6 if crowded else 9}
    if kind == "scatter":
        return {"type": "scatter", "mode": "markers", "marker": marker | {"opacity": 0.85}}
    marker |= {"size": 9, "line": {"color": "var(--ll-paper)", "width": 1}}
    return {
        "type": "scatter",
        "mode": "lines+markers",
        "marker": marker | ({"maxdisplayed": 6} if crowded else {}),
        "line": {"color": style.color, "width": 2},
    }


def _band(line: Spec, points: list[Point], style: Style) -> Spec:
    edges = [(x, p.y, p.spread or 0) for x, p in zip(line["x"], points, strict=True) if p.y is not None]
    return {
        "type": "scatter",
        "mode": "none",
        "x": [x for x, _, _ in edges + edges[::-1]],
        "y": [y + spread for _, y, spread in edges] + [y - spread for _, y, spread in reversed(edges)],
        "fill": "toself",
        "fillcolor": style.color,
        "opacity": 0.18,
        "hoverinfo": "skip",
        "showlegend": False,
        "legendgroup": line["legendgroup"],
    }


def _hover(plot: Plot, series: Series, point: Point, words: Wording) -> str:
    spec = words.formats.get(series.metric)
    spread = f" ± {show(float(f'{point.spread:.2g}'), spec)}" if point.spread else ""
    x = show(point.x, words.formats.get(plot.x)) if isinstance(point.x, float) else words.key(plot.x, point.x)
    lines = [
        f"{words.name(series.metric)}: {show(point.y, spec)}{spread}",
        f"{words.name(plot.x)}: {x}",
        *(f"{words.name(key)}: {words.key(key, point.rows[0].get(key))}" for key in plot.deciding),
    ]
    return "<br>".join(map(text, lines))
