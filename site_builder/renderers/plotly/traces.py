"""A graph's marks as Plotly's traces, in plain dicts."""

from collections.abc import Iterator

from site_builder.content.charts.colors import HEAT
from site_builder.content.charts.graph import Axis, Facet, Graph, Series
from site_builder.content.charts.ticks import moment
from site_builder.renderers.layout import legend, strokes
from site_builder.renderers.layout.labels import SMALL
from site_builder.renderers.palette import css_color
from site_builder.renderers.plotly.text import text
from site_builder.renderers.plotly.theme import Spec

MOST_IN_SVG = 10_000  # more points are drawn with WebGL


def traces(graph: Graph) -> Iterator[Spec]:
    """A series that is in several facets has one entry in the legend, which shows and hides it in all."""
    unlisted = {entry: rank for rank, entry in enumerate(graph.legend)}
    groups = dict(unlisted)
    for index, facet in enumerate(graph.facets):
        if facet.tiles:
            yield _heatmap(graph, facet) | on_axes(index)
        for series in facet.series:
            entry = (series.name, series.style)
            *others, listed = _series(graph, series)
            shared = on_axes(index) | {"legendgroup": str(groups.get(entry)), "showlegend": False}
            yield from (trace | shared for trace in others)
            in_legend = legend_entry(series.name, unlisted.pop(entry)) if entry in unlisted else {}
            yield listed | shared | in_legend


def tile_texts(graph: Graph) -> Iterator[Spec]:
    for index, facet in enumerate(graph.facets):
        yield on_axes(index) | {
            "mode": "text",
            "x": [tile.x for tile in facet.tiles],
            "y": [tile.y for tile in facet.tiles],
            "text": [text(tile.text) for tile in facet.tiles],
            "textfont": {"size": SMALL, "color": [tile.text_color for tile in facet.tiles]},
            "hoverinfo": "skip",
            "showlegend": False,
        }


def legend_entry(name: str, rank: int) -> Spec:
    size = {"legendwidth": legend.name_width(name), "legendrank": rank}
    return {"name": text(legend.entry_name(name)), "showlegend": True, **size}


def on_axes(index: int) -> Spec:
    return {"xaxis": f"x{suffix(index)}", "yaxis": f"y{suffix(index)}"}


def suffix(index: int) -> str:
    """Plotly's axes are x, x2, x3 and so on."""
    return str(index + 1) if index else ""


def coordinate(axis: Axis, place: float | None) -> float | str | None:
    """Plotly would read a date that is given as a number in the reader's time zone."""
    if place is None or axis.scale not in ("date", "time"):
        return place
    return moment(place).isoformat(" ")


def _series(graph: Graph, series: Series) -> list[Spec]:
    """The last of the traces is the one that a legend shows."""
    points, color = series.points, css_color(series.style.color)
    trace = {
        "x": [coordinate(graph.x, point.x) for point in points],
        "y": [coordinate(graph.y, point.y) for point in points],
        "hovertext": [text("\n".join(point.hover)) for point in points],
        "hoverinfo": "text",
    } | _error_bars(graph, series)
    if graph.kind == "bar":
        middle, width = series.bar
        bars = {"type": "bar", "marker": {"color": color, "line": {"width": 0}}}
        return [trace | bars | {"offset": middle - width / 2, "width": width}]
    marker = {"color": color, "symbol": series.style.symbol, "size": series.marker_size}
    if graph.kind == "scatter":
        dots = {"type": "scattergl" if graph.mark_count > MOST_IN_SVG else "scatter", "mode": "markers"}
        return [trace | dots | {"marker": marker | {"opacity": strokes.SCATTER_OPACITY}}]

    look = {
        "mode": "lines+markers",
        "marker": marker | {"line": {"color": css_color("paper"), "width": strokes.HALO}},
        "line": {"color": color, "width": strokes.LINE},
    }
    bands = [_band(graph, series)] if series.has_band else []
    if series.marker_step == 1:
        return [*bands, trace | look]
    marked = [point for each in series.marked for point in (each, each._replace(y=None))]  # gaps part them
    markers = {
        "x": [coordinate(graph.x, point.x) for point in marked],
        "y": [coordinate(graph.y, point.y) for point in marked],
        "hoverinfo": "skip",
    }
    return [*bands, trace | look | {"mode": "lines"}, markers | look]


def _error_bars(graph: Graph, series: Series) -> Spec:
    if series.has_band or not any(point.reach for point in series.points):
        return {}
    lengths = [
        (point.y - point.reach[0], point.reach[1] - point.y)
        if point.reach and point.y is not None
        else (0, 0)
        for point in series.points
    ]
    is_bar = graph.kind == "bar"
    bars = {
        "arrayminus": [below for below, _ in lengths],
        "array": [above for _, above in lengths],
        "thickness": strokes.ERROR_BAR,
        "width": strokes.ERROR_CAP if is_bar else 0,
        "color": css_color("ink" if is_bar else series.style.color),
    }
    return {"error_y": bars}


def _band(graph: Graph, series: Series) -> Spec:
    return {
        "mode": "none",
        "x": [coordinate(graph.x, x) for x, _ in series.band],
        "y": [y for _, y in series.band],
        "fill": "toself",
        "fillcolor": css_color(series.style.color),
        "opacity": strokes.BAND_OPACITY,
        "hoverinfo": "skip",
    }


def _heatmap(graph: Graph, facet: Facet) -> Spec:
    tiles = {(tile.x, tile.y): tile for tile in facet.tiles}
    grid = [[tiles.get((x, y)) for x in range(len(graph.x.ticks))] for y in range(len(graph.y.ticks))]
    gap = strokes.tile_gap(graph)
    return {
        "type": "heatmap",
        "z": [[tile and round(tile.share, 4) for tile in row] for row in grid],
        "hovertext": [[tile and text("\n".join(tile.hover)) for tile in row] for row in grid],
        "hoverinfo": "text",
        "hoverongaps": False,
        "colorscale": [[index / (len(HEAT) - 1), color] for index, color in enumerate(HEAT)],
        "zmin": 0,
        "zmax": 1,
        "showscale": False,
        "xgap": gap,
        "ygap": gap,
    }
