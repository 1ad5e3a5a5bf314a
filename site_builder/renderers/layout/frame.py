"""A chart's whole layout at one width. Distances are in pixels from its top left corner."""

import math
from dataclasses import dataclass
from typing import NamedTuple

from site_builder.content.charts.colors import Style, heat_color
from site_builder.content.charts.graph import Axis, Facet, Graph, Level
from site_builder.renderers.layout import axes, labels, legend
from site_builder.renderers.layout.axes import Edge
from site_builder.renderers.layout.labels import SIZE, SMALL, Note
from site_builder.renderers.layout.legend import Legend

# A page scales the layout that is nearer to its own width. figures.css says where the choice changes.
WIDTHS = {"wide": 688, "narrow": 344}
HEIGHT = 380
FACET_HEIGHT = 250
MARGIN = 10
FACET_GAP = 20
LEVEL_GAP = 5
SMALLEST_PLOT = 20
KEY_STEPS = 40


class Box(NamedTuple):
    left: float
    top: float
    width: float
    height: float

    @property
    def right(self) -> float:
        return self.left + self.width

    @property
    def bottom(self) -> float:
        return self.top + self.height


class Area(NamedTuple):
    """Where a facet is drawn, and which labels it carries for its row and its column."""

    facet: Facet
    box: Box
    is_leftmost: bool
    is_rightmost: bool
    is_lowest: bool


class ColorKey(NamedTuple):
    swatches: tuple[tuple[Box, str], ...] = ()
    notes: tuple[Note, ...] = ()
    bottom: float = 0


@dataclass(frozen=True)
class Frame:
    width: int
    height: int
    areas: tuple[Area, ...]
    bottom_edge: Edge
    left_edge: Edge
    legend: Legend
    notes: tuple[Note, ...]  # the titles of the legend and the facets, and the text of a colour key
    swatches: tuple[tuple[Box, str], ...]  # of a colour key
    level_names: tuple[tuple[Level, float], ...]  # those named in the margin, each with its shift down
    shows_tile_text: bool


def frame(graph: Graph, width: int) -> Frame:
    """A long legend, or long labels under the plot, make it taller and leave the plot as it is."""
    is_narrow = width < 400
    columns = _column_count(len(graph.facets), is_narrow)
    rows = math.ceil(len(graph.facets) / columns)
    has_header = bool(graph.legend or graph.color_axis or graph.facets[0].title)
    plot_height = max(row_height(graph) - 60 - 30 * has_header, SMALLEST_PLOT)

    levels = [level for level in graph.levels if graph.y.shows(level.y)]
    longest = max((labels.width(level.name, SMALL) for level in levels), default=0)
    in_margin = levels if not is_narrow and longest <= width / 4 else []
    left_edge = axes.left_edge(graph.y, plot_height, room=width / 4)
    left, right = left_edge.depth + 2, MARGIN + (longest if in_margin else 0)
    rough_width = _plot_width(width - left - right, columns)
    before, after = axes.overhangs(graph.x, axes.bottom_edge(graph.x, rough_width), rough_width)
    left, right = math.ceil(max(left, before + 4)), math.ceil(max(right, after + 4))
    plot_width = _plot_width(width - left - right, columns)
    bottom_edge = axes.bottom_edge(graph.x, plot_width)

    marks: list[tuple[str, Style | Level]] = [*graph.legend]
    marks += [] if in_margin else [(level.name, level) for level in levels]
    arranged = legend.arrange(marks, graph.legend_title, width - right, width - left - right)
    key = _color_key(graph.color_axis, left, width - left - right) if graph.color_axis else ColorKey()
    titles = [labels.wrapped(facet.title, plot_width, SIZE) for facet in graph.facets]
    title_height = max(labels.height(title, SIZE) + 4 if title else 0 for title in titles)
    top = math.ceil(max(arranged.bottom, key.bottom) + MARGIN + title_height)
    row_step = math.ceil(plot_height + bottom_edge.tick_depth + MARGIN + title_height)

    areas, notes = [], [*key.notes, *filter(None, [arranged.title])]
    for index, (facet, title) in enumerate(zip(graph.facets, titles, strict=True)):
        row, column = divmod(index, columns)
        box = Box(left + column * (plot_width + FACET_GAP), top + row * row_step, plot_width, plot_height)
        is_rightmost = column == columns - 1 or index == len(titles) - 1
        areas.append(Area(facet, box, column == 0, is_rightmost, index + columns >= len(titles)))
        if title:
            notes.append(Note(title, box.left + box.width / 2, box.top - title_height / 2 - 2, "middle"))
    return Frame(
        width=width,
        height=math.ceil(top + (rows - 1) * row_step + plot_height + bottom_edge.depth + 4),
        areas=tuple(areas),
        bottom_edge=bottom_edge,
        left_edge=left_edge,
        legend=arranged,
        notes=tuple(notes),
        swatches=key.swatches,
        level_names=tuple(zip(in_margin, axes.level_shifts(graph.y, in_margin, plot_height), strict=True)),
        shows_tile_text=_fits_tile_text(graph, plot_width, plot_height),
    )


def row_height(graph: Graph) -> int:
    """The height of a figure with one row of facets and one row of legend."""
    return graph.height or (FACET_HEIGHT if len(graph.facets) > 1 else HEIGHT)


def _column_count(facets: int, is_narrow: bool) -> int:
    if is_narrow:
        return 1 if facets <= 3 else 2
    return 2 if facets == 4 else min(facets, 3)


def _plot_width(room: float, columns: int) -> int:
    return max(math.floor((room - FACET_GAP * (columns - 1)) / columns), SMALLEST_PLOT)


def _color_key(axis: Axis, left: float, room: float) -> ColorKey:
    """A strip of the heat map's colours, with its title above and its ticks below."""
    step = math.floor(min(room - MARGIN, 280) / KEY_STEPS)
    strip = Box(left, 22, step * KEY_STEPS, 10)
    swatches = tuple(
        (
            strip._replace(left=left + n * step, width=strip.width - n * step),
            heat_color((n + 0.5) / KEY_STEPS),
        )
        for n in range(KEY_STEPS)  # each covers the rest of the strip, so that no seam shows between two
    )
    notes = [Note(labels.shortened(axis.title, room, SIZE), left, 10)]
    for tick in axes.bottom_edge(axis, strip.width).ticks:
        x = left + axis.share(tick.place) * strip.width
        notes.append(Note(tick.text, x, strip.bottom + 10, "middle", SMALL, "muted"))
    return ColorKey(swatches, tuple(notes), strip.bottom + 16)


def _fits_tile_text(graph: Graph, plot_width: float, plot_height: float) -> bool:
    if graph.kind != "heatmap" or plot_height / len(graph.y.ticks) < SMALL + 2:
        return False
    room = plot_width / len(graph.x.ticks) - 4
    return all(labels.width(tile.text, SMALL) <= room for facet in graph.facets for tile in facet.tiles)
