"""Draws a graph with matplotlib, each part where its frame says."""

import math

from matplotlib.figure import Figure

from site_builder.content.charts.graph import Graph, Level
from site_builder.renderers.layout import labels, strokes
from site_builder.renderers.layout.axes import LINE, SLANT, TICK_GAP, TICK_LENGTH
from site_builder.renderers.layout.frame import LEVEL_GAP, Area, Box, Frame
from site_builder.renderers.layout.labels import SIZE, SMALL, Note
from site_builder.renderers.layout.legend import SYMBOL_WIDTH, LegendEntry
from site_builder.renderers.picture import data_marks
from site_builder.renderers.picture.canvas import Canvas, Medium


def draw(graph: Graph, frame: Frame, medium: Medium) -> Figure:
    canvas = Canvas(frame.width, frame.height, medium)
    for area in frame.areas:
        _marks(canvas, graph, area)
        _bottom_edge(canvas, graph, frame, area)
        _left_edge(canvas, graph, frame, area)
        _levels(canvas, graph, frame, area)
        for tile in area.facet.tiles if frame.shows_tile_text else ():
            x, y = _across(graph, area, tile.x), _down(graph, area, tile.y)
            canvas.write(Note(tile.text, x, y, "middle", SMALL, tile.text_color))
    for entry in frame.legend.entries:
        _legend_entry(canvas, graph, entry)
    for box, color in frame.swatches:
        canvas.fill(box, color)
    for note in frame.notes:
        canvas.write(note)
    return canvas.figure


def _across(graph: Graph, area: Area, place: float) -> float:
    return area.box.left + graph.x.share(place) * area.box.width


def _down(graph: Graph, area: Area, place: float) -> float:
    return area.box.bottom - graph.y.share(place) * area.box.height


def _marks(canvas: Canvas, graph: Graph, area: Area) -> None:
    axes = canvas.plot_area(area.box)
    scales = ["log" if axis.scale == "log" else "linear" for axis in (graph.x, graph.y)]
    axes.set(xscale=scales[0], yscale=scales[1])
    axes.set(xlim=graph.x.ends, ylim=graph.y.ends)
    for series in area.facet.series:
        data_marks.draw_series(canvas, axes, graph, series)
    if area.facet.tiles:
        data_marks.draw_tiles(axes, graph, area)
    if canvas.medium.rasterizes:
        axes.set_rasterization_zorder(math.inf)


def _bottom_edge(canvas: Canvas, graph: Graph, frame: Frame, area: Area) -> None:
    edge, box, rule = frame.bottom_edge, area.box, canvas.stroke("rule", 1)
    canvas.line([box.left, box.right], [box.bottom + 0.5] * 2, **rule)
    for tick in edge.ticks:
        x = _across(graph, area, tick.place)
        canvas.line([x, x], [box.bottom + 1, box.bottom + 1 + TICK_LENGTH], **rule)
        label = Note(tick.text, x, box.bottom + TICK_GAP + labels.height(tick.text, SMALL) / 2, "middle")
        if edge.is_slanted:
            label = Note(tick.text, x, box.bottom + TICK_GAP + LINE / 3, "end", angle=SLANT)
        canvas.write(label._replace(size=SMALL, color="muted"))
    if area.is_lowest:
        y = box.bottom + edge.depth - labels.height(edge.title, SIZE) / 2
        canvas.write(Note(edge.title, box.left + box.width / 2, y, "middle"))


def _left_edge(canvas: Canvas, graph: Graph, frame: Frame, area: Area) -> None:
    edge, box = frame.left_edge, area.box
    for tick in edge.ticks:
        y = _down(graph, area, tick.place)
        if graph.kind != "heatmap":
            canvas.line([box.left, box.right], [y, y], zorder=0, **canvas.stroke("grid", 1))
        if area.is_leftmost:
            canvas.write(Note(tick.text, box.left - TICK_GAP, y, "end", SMALL, "muted"))
    if area.is_leftmost:
        x = box.left - edge.depth + labels.height(edge.title, SIZE) / 2
        canvas.write(Note(edge.title, x, box.top + box.height / 2, "middle", angle=90))


def _levels(canvas: Canvas, graph: Graph, frame: Frame, area: Area) -> None:
    """A reference line passes behind the marks, but in front of bars, which would hide it."""
    for level in graph.levels:
        if graph.y.shows(level.y):
            stroke, y = canvas.stroke("muted", strokes.LEVEL, level.dashes), _down(graph, area, level.y)
            canvas.line([area.box.left, area.box.right], [y, y], zorder=2 * (graph.kind == "bar"), **stroke)
    for level, shift in frame.level_names if area.is_rightmost else ():
        y = _down(graph, area, level.y) + shift
        canvas.write(Note(level.name, area.box.right + LEVEL_GAP, y, size=SMALL, color="muted"))


def _legend_entry(canvas: Canvas, graph: Graph, entry: LegendEntry) -> None:
    mark, x, y = entry.mark, entry.name.x - SYMBOL_WIDTH / 2, entry.name.y
    canvas.write(entry.name)
    if isinstance(mark, Level):
        canvas.line([x - 15, x + 15], [y, y], **canvas.stroke("muted", strokes.LEVEL, mark.dashes))
    elif graph.kind == "bar":
        canvas.fill(Box(x - 6, y - 6, 12, 12), mark.color)
    else:
        if graph.kind == "line":
            canvas.line([x - 15, x + 15], [y, y], **canvas.stroke(mark.color, strokes.LINE))
        series = next(each for facet in graph.facets for each in facet.series if each.style == mark)
        canvas.line([x], [y], **data_marks.marker(canvas, graph.kind, mark, series.marker_size))
