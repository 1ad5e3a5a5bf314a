"""Rows become series of points, each point the mean of some rows."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from site_builder.content.digits import missing
from site_builder.content.rows import Rows, grouped, identity, within
from site_builder.content.tables.sheets import Cell, Column, Sheet, summary
from site_builder.content.wording import is_short
from site_builder.data.results import Row
from site_builder.data.statistics import Uncertainty
from site_builder.errors import LabError

MOST_POINTS = 100_000
MOST_SERIES = 100


class Point(NamedTuple):
    x: Any
    y: float | None
    spread: float | None
    rows: Sequence[Row]


@dataclass(frozen=True)
class Series:
    value: Any  # of the `color` column
    metric: str
    points: list[Point]


@dataclass(frozen=True)
class Plot:
    x: str
    color: str | None
    deciding: list[str]  # the parameters behind an x that is a metric
    is_categorical: bool
    series: list[Series]

    @property
    def metrics(self) -> list[str]:
        return list(dict.fromkeys(series.metric for series in self.series))

    @property
    def points(self) -> list[Point]:
        return [point for series in self.series for point in series.points]


def plot(records: Rows, x: str, ys: list[str], color: str | None, mean: bool, over: list[str]) -> Plot:
    for y in ys:
        if not all(isinstance(row.get(y), int | float | None) for row in records.rows):
            raise LabError(f"y: {y!r} is not a number in every row.")
    deciding = _deciding(records, x, color, over) if mean else None
    numeric = records.is_numeric(x)
    families = grouped((row for row in records.rows if not missing(row.get(x))), [color] if color else [])
    within(len(families) * len(ys), MOST_SERIES, "series in a figure")
    keys = [x] if deciding is None else deciding
    groups = [
        list(grouped(rows, keys).values()) if mean else [[row] for row in rows] for rows in families.values()
    ]
    within(sum(map(len, groups)) * len(ys), MOST_POINTS, "points in a figure")
    series = [
        Series(
            parts[0][0].get(color) if color else None,
            y,
            _points(records, parts, x, y, in_order=mean and numeric),
        )
        for parts in groups
        for y in ys
    ]
    if all(point.y is None for each in series for point in each.points):
        raise LabError(f"figure() has nothing to draw: no row has both {x!r} and {ys[0]!r}.")
    return Plot(x, color, deciding or [], not numeric, series)


def _points(records: Rows, groups: list[list[Row]], x: str, y: str, in_order: bool) -> list[Point]:
    points = []
    for rows in groups:
        mean, spread, *_ = summary(records, rows, y, Uncertainty())
        finite = mean is not None and math.isfinite(mean)
        place = summary(records, rows, x, Uncertainty()).value if in_order else rows[0][x]
        points.append(Point(place, mean + 0 if finite else None, spread, rows))
    return sorted(points, key=lambda point: point.x) if in_order else points


def _deciding(records: Rows, x: str, color: str | None, over: list[str]) -> list[str] | None:
    """The fewest parameters that fix a metric within a series. None where points group by x itself."""

    def fixed_by(names: list[str]) -> bool:
        groups = grouped(records.rows, [*names, color] if color else names).values()
        return all(len({identity(row.get(x)) for row in rows}) == 1 for rows in groups)

    names = [name for name in records.parameters if name != color]
    if not names or x in records.parameters or not records.is_numeric(x) or not fixed_by(names):
        return None  # the last of these is a curve, whose trials each give several x
    for name in sorted(names, key=lambda name: name not in over):  # a seed is let go first
        if fixed_by(fewer := [other for other in names if other != name]):
            names = fewer
    return [name for name in names if name not in over]


def sheet(plot: Plot) -> Sheet:
    """The figure's data as a table: a row for each point."""
    keys = list(dict.fromkeys([*([plot.color] if plot.color else []), *plot.deciding]))
    floats = (point.x for point in plot.points if isinstance(point.x, float))
    x_is_key = not plot.deciding and all(map(is_short, floats))  # a key is shown unrounded
    columns = [Column(name, is_key=True) for name in keys if name != plot.x]
    rows: dict[int, list[Cell]] = {}
    for series in plot.series:
        for point in series.points:
            start = [*(Cell(point.rows[0].get(column.name)) for column in columns), Cell(point.x)]
            rows.setdefault(id(point.rows), start).append(Cell(point.y, point.spread))
    return Sheet([*columns, Column(plot.x, x_is_key), *map(Column, plot.metrics)], list(rows.values()))
