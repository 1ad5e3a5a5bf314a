"""Samples as the series of a line chart, a scatter plot or a bar chart."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import cycle
from typing import Any

from site_builder.content.charts.axes import Measured, category_axis
from site_builder.content.charts.colors import Style, styles
from site_builder.content.charts.graph import Axis, Facet, Graph, Level, Point, Series
from site_builder.content.charts.grouping import (
    MOST_SERIES,
    Family,
    Grouping,
    Sample,
    Values,
    combinations,
    is_word,
)
from site_builder.content.charts.options import ChartOptions
from site_builder.content.charts.rulers import Ruler, ruler
from site_builder.content.rows import within
from site_builder.data.kinds import identity
from site_builder.errors import LabError

CROWD = 25  # on a line of more points, markers and error bars would hide the line
MARKERS_IN_CROWD = 6
BARS_WIDTH = 0.7  # of a category's bars together, where 1 would reach the next category's
BAR_FILL = 0.94  # of its own share of that
DASHES = ((6, 4), (2, 3), (10, 3, 2, 3), (14, 5))


@dataclass(frozen=True)
class SeriesPlot:
    grouping: Grouping
    options: ChartOptions
    pinned: Mapping[Any, str]  # colours, by the value that they belong to
    grid: Sequence[Values]  # the colour columns' values in the whole experiment

    def graph(self) -> Graph:
        roles, words = self.grouping.roles, self.grouping.words
        within(len(self._colors) * len(roles.metrics), MOST_SERIES, "series in a figure")
        facets = [Facet(title, self._all_series(families)) for title, families in self.grouping.facets()]
        y_axis = self._y_axis(facets)
        if y_axis.scale == "log":
            facets = [_with_reaches_above(min(y_axis.ends) / 10, facet) for facet in facets]
        legend = tuple((self._name(*key), style) for key, style in self._styles)
        are_words = all(is_word(value) for values in self._colors for value in values)
        return Graph(
            self.options.kind,
            self._x_axis(),
            y_axis,
            tuple(facets),
            self.options.height,
            legend=legend if len(legend) > 1 else (),
            legend_title="" if are_words else ", ".join(map(words.name, roles.color)),
            levels=self._levels(),
        )

    @cached_property
    def _colors(self) -> list[Values]:
        return combinations(family.color for family in self.grouping.families)

    @cached_property
    def _styles(self) -> list[tuple[tuple[Values, str], Style]]:
        """Each series' colour values and metric, with its style.

        The whole grid takes its colours first, so that a selection of it keeps them.
        """
        metrics = self.grouping.roles.metrics

        def pin(values: Values, metric: str) -> Hashable:
            parts = [*values, metric] if len(metrics) > 1 or not values else values
            is_plain = len(parts) == 1 and isinstance(parts[0], str | int | float)
            return parts[0] if is_plain else ", ".join(map(str, parts))

        shown = [(values, metric) for values in self._colors for metric in metrics]
        in_grid = [(values, metric) for values in self.grid for metric in metrics]
        found = styles((pin(*key) for key in in_grid + shown), self.pinned)
        return [(key, found[pin(*key)]) for key in shown]

    @cached_property
    def _categories(self) -> dict[Hashable, int]:
        """The place of each value along x, where they are names or stand under bars. Otherwise empty."""
        if self.grouping.x_ruler and self.options.kind != "bar":
            return {}
        return {key: place for place, key in enumerate(self.grouping.x_names)}

    @cached_property
    def _y_values(self) -> list[Any]:
        cells = (cell for sample in self.grouping.samples for cell in sample.cells.values())
        return [_as_number(cell.value) for cell in cells]

    @cached_property
    def _y_ruler(self) -> Ruler:
        roles, found = self.grouping.roles, ruler(self._y_values)
        if found is None:
            names = " and ".join(map(repr, roles.metrics))
            raise LabError(f"y: {names} is not a number in every row, nor a date or a duration in every row.")
        if all(found.place(value) is None for value in self._y_values):
            raise LabError(
                f"figure() has nothing to draw: no row has both {roles.x!r} and {roles.metrics[0]!r}."
            )
        return found

    def _name(self, values: Values, metric: str) -> str:
        roles = self.grouping.roles
        parts = [self.grouping.key_text(roles.color, values)] if values else []
        if not values or len(roles.metrics) > 1:
            parts.append(self.grouping.words.name(metric))
        return ", ".join(parts)

    def _all_series(self, families: list[Family]) -> tuple[Series, ...]:
        by_color = {identity(family.color): family for family in families}
        found = []
        for position, ((values, metric), style) in enumerate(self._styles):
            if family := by_color.get(identity(values)):
                points = self._points(family.samples, metric)
                found.append(self._marked(Series(self._name(values, metric), style, points), position))
        return tuple(found)

    def _points(self, samples: list[Sample], metric: str) -> tuple[Point, ...]:
        points = []
        for sample in samples:
            cell = sample.cells[metric]
            y, reach = self._y_ruler.place(_as_number(cell.value)), None
            if y is not None and cell.spread:
                spread = self._y_ruler.length(cell.spread)
                reach = None if spread is None else (y - spread, y + spread)
            points.append(Point(self._x_place(sample.x), y, reach, self.grouping.hover(sample, metric)))
        is_path = len({point.x for point in points}) < len(points)  # it returns to an x, so its order matters
        if self._categories and not is_path:
            points.sort(key=lambda point: point.x)
        return tuple(points)

    def _x_place(self, value: Any) -> float:
        if self._categories or not self.grouping.x_ruler:
            return self._categories[identity(value)]
        return self.grouping.x_ruler.known_place(value)

    def _marked(self, series: Series, position: int) -> Series:
        """The series with the size and the number of its marks."""
        kind, spread = self.options.kind, self.options.spread
        if kind == "bar":
            return replace(series, bar=self._bar(position))
        is_crowded = len(series.points) > CROWD
        is_tight = (kind == "scatter" and is_crowded) or bool(self.grouping.roles.facet)
        size = 6 if is_tight else 9
        if series.style.symbol.startswith(("triangle", "star")):
            size += 3  # at one size, these look smaller
        if kind == "scatter":
            return replace(series, marker_size=size)
        wants_band = spread == "band" or (spread is True and is_crowded)
        return replace(
            series,
            marker_size=size,
            marker_step=len(series.points) // MARKERS_IN_CROWD if is_crowded else 1,
            has_band=wants_band and any(point.reach for point in series.points),
        )

    def _bar(self, position: int) -> tuple[float, float]:
        """A series' bars stand beside the others', unless its colour only repeats x."""
        roles, count = self.grouping.roles, len(self._styles)
        if roles.color == [roles.x]:
            count = len(roles.metrics)
        share = BARS_WIDTH / count
        return (position % count - (count - 1) / 2) * share, share * BAR_FILL

    def _x_axis(self) -> Axis:
        grouping, options = self.grouping, self.options.x
        name, title = grouping.roles.x, grouping.words.name(grouping.roles.x)
        if grouping.x_ruler and not self._categories:
            values = [sample.x for sample in grouping.samples]
            return Measured(name, grouping.x_ruler, options, grouping.words).axis(title, values)
        if options.is_set and not grouping.x_ruler:
            raise LabError(f"log_x and x_range need numbers, and {name!r} holds other values.")
        return category_axis(title, list(grouping.x_names.values()))

    def _y_axis(self, facets: Iterable[Facet]) -> Axis:
        metrics, words = self.grouping.roles.metrics, self.grouping.words
        points = (point for facet in facets for series in facet.series for point in series.points)
        reaches = [end for point in points for end in point.reach or ()]
        title, levels = ", ".join(map(words.name, metrics)), [level.y for level in self._levels()]
        measured = Measured(metrics[0], self._y_ruler, self.options.y, words)
        return measured.axis(title, self._y_values, levels, reaches, from_zero=self.options.kind == "bar")

    def _levels(self) -> tuple[Level, ...]:
        levels = []
        for (label, value), dashes in zip(self.options.lines.items(), cycle(DASHES)):
            place = self._y_ruler.place_of_option(value)
            if place is None:
                raise LabError(f"lines: {label!r} must be {self._y_ruler.example}, not {value!r:.60}.")
            levels.append(Level(self.grouping.words.name(label), place, dashes))
        return tuple(levels)


def _as_number(value: Any) -> Any:
    """True and False are drawn as 1 and 0, as their means are."""
    return int(value) if isinstance(value, bool) else value


def _with_reaches_above(floor: float, facet: Facet) -> Facet:
    """A log axis has no place for zero, so an error bar that goes down that far runs off its bottom."""

    def raised(point: Point) -> Point:
        return point._replace(reach=point.reach and (max(point.reach[0], floor), point.reach[1]))

    series = (replace(each, points=tuple(map(raised, each.points))) for each in facet.series)
    return replace(facet, series=tuple(series))
