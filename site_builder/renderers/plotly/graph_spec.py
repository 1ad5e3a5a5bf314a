"""A graph as the JSON that the page hands to Plotly, which is left nothing to decide until a reader zooms."""

import math
from collections.abc import Iterator, Mapping

from site_builder.content.charts.graph import Axis, Graph
from site_builder.renderers.layout import strokes
from site_builder.renderers.layout.axes import SLANT, TITLE_GAP, Edge
from site_builder.renderers.layout.frame import LEVEL_GAP, Box, Frame
from site_builder.renderers.layout.labels import SMALL, Note
from site_builder.renderers.palette import css_color
from site_builder.renderers.plotly import traces
from site_builder.renderers.plotly.text import text
from site_builder.renderers.plotly.theme import Spec, template

TYPES = {"linear": "linear", "log": "log", "date": "date", "time": "date", "category": "linear"}
ANCHORS = {"start": "left", "middle": "center", "end": "right"}
BELOW_TICKS = 5  # Plotly measures from the letters of the ticks, and a frame from the end of their line
# For the ticks of a zoomed axis, by the most milliseconds between two. They suit any language.
DATE_FORMATS = {999: "%H:%M:%S.%L", 59_999: "%H:%M:%S", 86_399_999: "%H:%M\n%Y-%m-%d", None: "%Y-%m-%d"}


def graph_spec(graph: Graph, frames: Mapping[str, Frame]) -> Spec:
    """The traces and layout that all sizes share, and under "sizes" those that each adds."""
    shared = {"template": template(), "separators": graph.separators, "barmode": "overlay"}
    sizes = {
        name: {
            "layout": _layout(graph, frame),
            "data": list(traces.tile_texts(graph)) if frame.shows_tile_text else [],
        }
        for name, frame in frames.items()
    }
    return {"data": list(traces.traces(graph)), "layout": shared, "sizes": sizes}


def _layout(graph: Graph, frame: Frame) -> Spec:
    paper = _paper(frame)
    margin = {
        "l": paper.left,
        "t": paper.top,
        "r": frame.width - paper.right,
        "b": frame.height - paper.bottom,
    }
    legend = _place(paper, frame.legend.left, frame.legend.top) | {"yanchor": "top", "xanchor": "left"}
    layout = {
        "width": frame.width,
        "height": frame.height,
        "margin": margin | {"autoexpand": False},
        "showlegend": bool(frame.legend.entries),
        "legend": legend | {"maxheight": frame.height},
        "shapes": [*_levels(graph, frame), *(_swatch(paper, box, color) for box, color in frame.swatches)],
        "annotations": [*_level_names(graph, frame), *(_note(paper, note) for note in frame.notes)],
    }
    for index, area in enumerate(frame.areas):
        suffix = traces.suffix(index)
        start, end = (
            _place(paper, area.box.left, area.box.bottom),
            _place(paper, area.box.right, area.box.top),
        )
        x = _axis(graph.x, frame.bottom_edge, has_title=area.is_lowest)
        x["title"]["standoff"] += BELOW_TICKS
        x |= {"domain": [start["x"], end["x"]], "anchor": f"y{suffix}"}
        y = _axis(graph.y, frame.left_edge, has_title=area.is_leftmost)
        y |= {"domain": [start["y"], end["y"]], "anchor": f"x{suffix}"}
        y |= {"showticklabels": area.is_leftmost, "ticks": "", "showgrid": graph.kind != "heatmap"}
        if index:
            x["matches"], y["matches"] = "x", "y"
        layout |= {f"xaxis{suffix}": x, f"yaxis{suffix}": y}
    return layout


def _paper(frame: Frame) -> Box:
    """The box around all the plots, of which Plotly's positions are fractions."""
    first = frame.areas[0].box
    right = max(area.box.right for area in frame.areas)
    return Box(first.left, first.top, right - first.left, frame.areas[-1].box.bottom - first.top)


def _place(paper: Box, x: float, y: float) -> Spec:
    return {"x": round((x - paper.left) / paper.width, 5), "y": round((paper.bottom - y) / paper.height, 5)}


def _axis(axis: Axis, edge: Edge, has_title: bool) -> Spec:
    spec = {
        "type": TYPES[axis.scale],
        "range": [_position(axis, end) for end in axis.ends],
        "tickvals": [traces.coordinate(axis, tick.place) for tick in edge.ticks],
        "ticktext": [text(tick.text) for tick in edge.ticks],
        "tickangle": -SLANT if edge.is_slanted else 0,
        "title": {"text": text(edge.title) if has_title else "", "standoff": TITLE_GAP},
        "automargin": False,
    }
    return spec if axis.scale == "category" else spec | {"zoomed": _zoomed(axis)}


def _zoomed(axis: Axis) -> Spec:
    """What plots.js adds to an axis that the reader has moved, so that Plotly finds ticks for it."""
    zoomed: Spec = {"tickmode": "auto"}
    if axis.scale in ("date", "time"):
        stops = [
            {"dtickrange": [None, most], "value": spec if axis.scale == "date" else spec.split("\n")[0]}
            for most, spec in DATE_FORMATS.items()
        ]
        return zoomed | {"tickformatstops": stops}
    if axis.unit.strip() == "%":
        return zoomed | {"tickformat": "~%"}
    return zoomed | {
        "ticksuffix": axis.unit,
        "separatethousands": False,
        "exponentformat": "e",
        "minexponent": 5,
    }


def _position(axis: Axis, place: float) -> float | str | None:
    """On a log axis, Plotly wants the logarithm of a range's ends and of an annotation's place."""
    return math.log10(place) if axis.scale == "log" else traces.coordinate(axis, place)


def _levels(graph: Graph, frame: Frame) -> Iterator[Spec]:
    ranks = {entry.mark: rank for rank, entry in enumerate(frame.legend.entries)}
    for index in range(len(frame.areas)):
        suffix = traces.suffix(index)
        for level in graph.levels:
            dash = ",".join(f"{length}px" for length in level.dashes)
            y = traces.coordinate(graph.y, level.y)
            yield {
                "type": "line",
                "layer": "above" if graph.kind == "bar" else "below",
                "xref": f"x{suffix} domain",
                "yref": f"y{suffix}",
                "x0": 0,
                "x1": 1,
                "y0": y,
                "y1": y,
                "line": {"color": css_color("muted"), "width": strokes.LEVEL, "dash": dash},
                **(traces.legend_entry(level.name, ranks[level]) if level in ranks and not index else {}),
            }


def _level_names(graph: Graph, frame: Frame) -> Iterator[Spec]:
    rightmost = [traces.suffix(index) for index, area in enumerate(frame.areas) if area.is_rightmost]
    for suffix in rightmost:
        for level, shift in frame.level_names:
            across = {"xref": f"x{suffix} domain", "x": 1, "xshift": LEVEL_GAP}
            up = {"yref": f"y{suffix}", "y": _position(graph.y, level.y), "yshift": -shift}
            yield _annotation(Note(level.name, 0, 0, size=SMALL, color="muted")) | across | up


def _note(paper: Box, note: Note) -> Spec:
    return _annotation(note) | _place(paper, note.x, note.y) | {"xref": "paper", "yref": "paper"}


def _annotation(note: Note) -> Spec:
    return {
        "text": text(note.label),
        "font": {"size": note.size, "color": css_color(note.color)},
        "xanchor": ANCHORS[note.anchor],
        "yanchor": "middle",
        "showarrow": False,
        "borderpad": 0,
        "borderwidth": 0,
    }


def _swatch(paper: Box, box: Box, color: str) -> Spec:
    start, end = _place(paper, box.left, box.bottom), _place(paper, box.right, box.top)
    corners = {"x0": start["x"], "y0": start["y"], "x1": end["x"], "y1": end["y"]}
    return corners | {"xref": "paper", "yref": "paper", "fillcolor": color, "line": {"width": 0}}
