"""A facet's lines, markers, bars and tiles, on matplotlib's axes."""

import math
from collections.abc import Iterable
from typing import Any

from matplotlib.collections import LineCollection, PolyCollection

from site_builder.content.charts.colors import Style, heat_color
from site_builder.content.charts.graph import Graph, Point, Series
from site_builder.renderers.layout import strokes
from site_builder.renderers.layout.frame import Area
from site_builder.renderers.picture.canvas import Canvas

# Each symbol as matplotlib's marker, with the factor that gives it the size that it has in Plotly.
MARKERS = {
    "circle": ("o", 1),
    "square": ("s", 1),
    "diamond": ("D", 0.92),
    "triangle-up": ([(-1.155, -0.5), (1.155, -0.5), (0, 1), (-1.155, -0.5)], 1.155),
    "triangle-down": ([(-1.155, 0.5), (1.155, 0.5), (0, -1), (-1.155, 0.5)], 1.155),
    "x": ("X", 1.13),
    "star": ("*", 1.4),
    "cross": ("P", 1.2),
}


def marker(canvas: Canvas, kind: str, style: Style, size: float) -> dict[str, Any]:
    """The options of a matplotlib line that has only markers."""
    shape, factor = MARKERS[style.symbol]
    is_scatter = kind == "scatter"
    return {
        "linestyle": "none",
        "marker": shape,
        "markersize": canvas.points(size * factor),
        "markerfacecolor": canvas.medium.color(style.color),
        "markeredgecolor": canvas.medium.color("paper"),
        "markeredgewidth": 0 if is_scatter else canvas.points(strokes.HALO),
        "alpha": strokes.SCATTER_OPACITY if is_scatter else None,
    }


def draw_series(canvas: Canvas, axes: Any, graph: Graph, series: Series) -> None:
    color = series.style.color
    if graph.kind == "bar":
        _bars(canvas, axes, graph, series)
    if series.has_band:
        _fill(axes, [series.band], [canvas.medium.color(color)], alpha=strokes.BAND_OPACITY)
    else:
        _error_bars(canvas, axes, series, is_capped=graph.kind == "bar")
    if graph.kind == "line":
        axes.plot(*_places(series.points), **canvas.stroke(color, strokes.LINE), solid_capstyle="butt")
    if graph.kind != "bar":
        axes.plot(*_places(series.marked), **marker(canvas, graph.kind, series.style, series.marker_size))


def draw_tiles(axes: Any, graph: Graph, area: Area) -> None:
    gap, tiles = strokes.tile_gap(graph), area.facet.tiles
    across = (1 - gap * len(graph.x.ticks) / area.box.width) / 2
    up = (1 - gap * len(graph.y.ticks) / area.box.height) / 2
    corners = [_corners(tile.x - across, tile.x + across, tile.y - up, tile.y + up) for tile in tiles]
    _fill(axes, corners, [heat_color(tile.share) for tile in tiles], antialiased=bool(gap))


def _places(points: Iterable[Point]) -> tuple[list[float], list[float]]:
    return [point.x for point in points], [math.nan if point.y is None else point.y for point in points]


def _bars(canvas: Canvas, axes: Any, graph: Graph, series: Series) -> None:
    middle, width = series.bar
    base = min(graph.y.ends) if graph.y.scale == "log" else 0
    corners = [
        _corners(point.x + middle - width / 2, point.x + middle + width / 2, base, point.y)
        for point in series.points
        if point.y is not None
    ]
    _fill(axes, corners, [canvas.medium.color(series.style.color)])


def _error_bars(canvas: Canvas, axes: Any, series: Series, is_capped: bool) -> None:
    ends = [[(x + series.bar[0], y) for y in reach] for x, _, reach, _ in series.points if reach]
    if not ends:
        return
    stroke = canvas.stroke("ink" if is_capped else series.style.color, strokes.ERROR_BAR)
    axes.add_collection(LineCollection(ends, zorder=2, **stroke), autolim=False)
    if is_capped:
        caps = {"markersize": canvas.points(2 * strokes.ERROR_CAP), "markeredgewidth": stroke["linewidth"]}
        xs, ys = zip(*(end for pair in ends for end in pair), strict=True)
        axes.plot(xs, ys, "_", color=stroke["color"], **caps)


def _corners(left: float, right: float, bottom: float, top: float) -> list[tuple[float, float]]:
    return [(left, bottom), (right, bottom), (right, top), (left, top)]


def _fill(axes: Any, shapes: list[list[tuple[float, float]]], colors: list[str], **options: Any) -> None:
    axes.add_collection(PolyCollection(shapes, facecolors=colors, linewidths=0, **options), autolim=False)
