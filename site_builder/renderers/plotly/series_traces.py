"""A series as Plotly traces, in plain dicts."""

import html
from typing import Any

from site_builder.content.charts.colors import Style
from site_builder.content.charts.series import Plot, Point, Series
from site_builder.content.digits import show
from site_builder.content.wording import Wording

Spec = dict[str, Any]

CROWD = 25  # on a line of more points, markers and error bars would hide the line
MOST_IN_SVG = 10_000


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
    categories = plot.is_categorical or kind == "bar"
    trace: Spec = {
        "name": text(label),
        "legendgroup": label,
        "x": [text(words.key(plot.x, point.x)) if categories else point.x for point in points],
        "y": [point.y for point in points],
        "hovertext": [_hover(plot, series, point, words) for point in points],
        "hoverinfo": "text+name" if len(plot.series) > 1 else "text",
    } | _marks(kind, style, len(points))
    if not spread or not any(point.spread for point in points):
        return [trace]
    if kind == "line" and (spread == "band" or (spread is True and len(points) > CROWD)):
        return [_band(trace, points, style), trace]
    bars = {"array": [point.spread for point in points], "thickness": 1.2, "width": 3 if kind == "bar" else 0}
    return [trace | {"error_y": bars | {"color": "var(--ll-ink)" if kind == "bar" else style.color}}]


def _marks(kind: str, style: Style, points: int) -> Spec:
    if kind == "bar":
        return {"type": "bar", "marker": {"color": style.color}}
    size = 6 if kind == "scatter" and points > CROWD else 9
    size += 3 * style.symbol.startswith(("triangle", "star"))  # at one size, these look smaller
    marker = {"color": style.color, "symbol": style.symbol, "size": size}
    if kind == "scatter":
        renderer = "scattergl" if points > MOST_IN_SVG else "scatter"
        return {"type": renderer, "mode": "markers", "marker": marker | {"opacity": 0.85}}
    halo = {"color": "var(--ll-paper)", "width": 1}
    return {
        "type": "scatter",
        "mode": "lines+markers",
        "marker": marker | {"line": halo, "maxdisplayed": 6 if points > CROWD else 0},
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
