"""Samples as the cells of a heat map."""

import math

from site_builder.content.charts.axes import Measured, category_axis
from site_builder.content.charts.colors import text_color_on_heat
from site_builder.content.charts.graph import Axis, Facet, Graph, Tile
from site_builder.content.charts.grouping import MOST_POINTS, Grouping, Sample, combinations, positions
from site_builder.content.charts.options import AxisOptions
from site_builder.content.charts.rulers import Ruler, ruler
from site_builder.content.rows import within
from site_builder.data.kinds import identity
from site_builder.errors import LabError


def heatmap(grouping: Grouping, height: int | None) -> Graph:
    """Its rows run downwards, as a table's do. A cell without a value is left empty."""
    roles, words = grouping.roles, grouping.words
    (metric,) = roles.metrics
    across = grouping.x_names
    down = combinations(family.color for family in grouping.families)
    facets = grouping.facets()
    within(len(across) * len(down) * len(facets), MOST_POINTS, "cells in a heat map")
    columns, rows = {key: place for place, key in enumerate(across)}, positions(down)
    color_ruler, color_axis = _color_scale(grouping, metric)

    def tile(sample: Sample, row: int) -> Tile | None:
        value = sample.cells[metric].value
        place = color_ruler.place(value)
        if place is None:
            return None
        share, text = color_axis.share(place), grouping.metric_text(sample, metric).shown
        hover = grouping.hover(sample, metric)
        return Tile(columns[identity(sample.x)], row, share, text, text_color_on_heat(share), hover)

    drawn = []
    for title, families in facets:
        tiles = (tile(sample, rows[identity(each.color)]) for each in families for sample in each.samples)
        drawn.append(Facet(title, tiles=tuple(filter(None, tiles))))
    row_names = [grouping.key_text(roles.color, values) for values in down]
    x_axis = category_axis(words.name(roles.x), list(across.values()))
    y_axis = category_axis(", ".join(map(words.name, roles.color)), row_names, runs_downwards=True)
    return Graph("heatmap", x_axis, y_axis, tuple(drawn), height, color_axis=color_axis)


def _color_scale(grouping: Grouping, metric: str) -> tuple[Ruler, Axis]:
    """The scale runs from the lowest cell of any facet to the highest."""
    values = [sample.cells[metric].value for sample in grouping.samples]
    found = ruler(values)
    if found is None:
        raise LabError(f"A heat map colours its cells by a number, and {metric!r} is not one in every row.")
    places = [place for value in values if (place := found.place(value)) is not None]
    if not places:
        raise LabError(f"figure() has nothing to draw: no row has both {grouping.roles.x!r} and {metric!r}.")
    measured = Measured(metric, found, AxisOptions("color"), grouping.words)
    axis = measured.axis(grouping.words.name(metric), values)
    low, high = min(places), max(places)
    if math.isclose(low, high):
        return found, axis
    return found, Axis(axis.title, axis.scale, (low, high), tuple(measured.round_ticks(low, high, places)))
