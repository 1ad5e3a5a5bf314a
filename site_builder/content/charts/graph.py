"""What one of our own charts draws, with every digit, tick, bound, colour and label decided.

A value has a place on its axis, which is a number: a category's position, a date's seconds since 1970,
a duration's count of the axis's unit, or the number itself.
"""

import math
from dataclasses import dataclass
from typing import Literal, NamedTuple

from site_builder.content.charts.colors import Style

Scale = Literal["linear", "log", "date", "time", "category"]


class Tick(NamedTuple):
    place: float
    text: str


@dataclass(frozen=True)
class Axis:
    title: str
    scale: Scale
    ends: tuple[float, float]  # the places at its left and right, or at its bottom and top
    ticks: tuple[Tick, ...]
    unit: str = ""  # what follows each tick's number, such as "%" or " min"

    def share(self, place: float) -> float:
        """How far along the axis a place lies, from 0 to 1."""
        flat = math.log if self.scale == "log" else float
        start, end = map(flat, self.ends)
        return (flat(place) - start) / (end - start)

    def shows(self, place: float) -> bool:
        return min(self.ends) <= place <= max(self.ends)


class Point(NamedTuple):
    x: float
    y: float | None  # None leaves a gap
    reach: tuple[float, float] | None  # where its error bar starts and ends
    hover: tuple[str, ...]  # lines of text


@dataclass(frozen=True)
class Series:
    name: str
    style: Style
    points: tuple[Point, ...]
    marker_size: float = 0
    marker_step: int = 1  # on a crowded line, only every so many points have a marker
    has_band: bool = False  # the spread is a band around the line, in place of error bars
    bar: tuple[float, float] = (0, 0)  # how far a bar's middle is from its category's, and its width

    @property
    def marked(self) -> tuple[Point, ...]:
        """The points that have a marker."""
        return self.points[self.marker_step // 2 :: self.marker_step]

    @property
    def band(self) -> list[tuple[float, float]]:
        """The corners of the band: out along its top, and back along its bottom."""
        spans = [(x, reach or (y, y)) for x, y, reach, _ in self.points if y is not None]
        return [(x, high) for x, (_, high) in spans] + [(x, low) for x, (low, _) in reversed(spans)]


class Tile(NamedTuple):
    """A cell of a heat map."""

    x: int
    y: int
    share: float  # how far along the colour scale it lies
    text: str
    text_color: str
    hover: tuple[str, ...]


@dataclass(frozen=True)
class Facet:
    """One of the small plots that share a figure's axes. Most figures have one, without a title."""

    title: str
    series: tuple[Series, ...] = ()
    tiles: tuple[Tile, ...] = ()


class Level(NamedTuple):
    """A horizontal reference line."""

    name: str
    y: float
    dashes: tuple[int, ...]  # the lengths of its strokes and gaps, in pixels


@dataclass(frozen=True)
class Graph:
    kind: str  # "line", "scatter", "bar" or "heatmap"
    x: Axis
    y: Axis
    facets: tuple[Facet, ...]
    height: int | None = None  # of a row of facets, in pixels, if the author chose one
    legend: tuple[tuple[str, Style], ...] = ()  # empty where one series needs no name
    legend_title: str = ""
    levels: tuple[Level, ...] = ()
    color_axis: Axis | None = None  # the values of a heat map
    separators: str = ".,"  # the language's decimal and thousands marks, for the ticks of a zoomed axis

    @property
    def labels(self) -> list[str]:
        """All the words that it shows."""
        axes = [axis for axis in (self.x, self.y, self.color_axis) if axis]
        names = [name for name, _ in self.legend] + [level.name for level in self.levels]
        titles = [self.legend_title, *(axis.title for axis in axes), *(facet.title for facet in self.facets)]
        return [*names, *titles, *(tick.text for axis in axes for tick in axis.ticks)]

    @property
    def mark_count(self) -> int:
        points = sum(len(series.points) for facet in self.facets for series in facet.series)
        return points + sum(len(facet.tiles) for facet in self.facets)
