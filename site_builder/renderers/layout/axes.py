"""The labels along a chart's edges, fitted to the room that there is."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from site_builder.content.charts.graph import Axis, Level, Tick
from site_builder.renderers.layout import labels
from site_builder.renderers.layout.labels import SIZE, SMALL

TICK_LENGTH = 4
TICK_GAP = 7  # between a plot and its ticks' labels
TITLE_GAP = 8  # between those labels and the title
SLANT = 45
SLANTED_ROOM = 150
LINE = SMALL * labels.LINE_HEIGHT


@dataclass(frozen=True)
class Edge:
    """What is written along one axis."""

    title: str
    ticks: tuple[Tick, ...]
    tick_depth: float  # how far the ticks' labels reach from the plot
    is_slanted: bool = False

    @property
    def depth(self) -> float:
        return self.tick_depth + TITLE_GAP + labels.height(self.title, SIZE)


def left_edge(axis: Axis, length: float, room: float) -> Edge:
    """`room` is the most that a tick's label may take."""
    ticks = [Tick(tick.place, labels.shortened(tick.text, room, SMALL)) for tick in axis.ticks]
    kept = _thinned(axis, ticks, length, [LINE] * len(ticks))
    depth = TICK_GAP + max((labels.width(tick.text, SMALL) for tick in kept), default=0)
    return Edge(labels.wrapped(axis.title, length, SIZE), kept, depth)


def bottom_edge(axis: Axis, length: float) -> Edge:
    """Names wrap, or else slant. Numbers and dates are thinned until they do not touch."""
    title, ticks = labels.wrapped(axis.title, length, SIZE), list(axis.ticks)
    if axis.scale == "category":
        room = length / len(ticks) - 4
        lines = [labels.broken(tick.text, room, SMALL) for tick in ticks]
        ticks = [Tick(tick.place, "\n".join(own)) for tick, own in zip(ticks, lines, strict=True)]
        widest = max(labels.width(tick.text, SMALL) for tick in ticks)
        if max(map(len, lines)) > 3 or widest > max(room, 2 * SMALL):
            return _slanted_edge(axis, title, length)
    kept = _thinned(axis, ticks, length, [labels.width(tick.text, SMALL) + 4 for tick in ticks])
    depth = TICK_GAP + max((labels.height(tick.text, SMALL) for tick in kept), default=0)
    return Edge(title, kept, depth)


def overhangs(axis: Axis, edge: Edge, length: float) -> tuple[float, float]:
    """How far the labels under a plot stick out to its left and to its right."""
    left = right = 0.0
    for tick in edge.ticks:
        width, x = labels.width(tick.text, SMALL), axis.share(tick.place) * length
        before, after = (width * math.cos(math.radians(SLANT)), 0) if edge.is_slanted else (width / 2,) * 2
        left, right = max(left, before - x), max(right, x + after - length)
    return left, right


def level_shifts(axis: Axis, levels: Sequence[Level], length: float) -> list[float]:
    """How far down each line's name moves to be clear of the others. A crowd is centred on its lines."""
    wanted = [(1 - axis.share(level.y)) * length for level in levels]

    def top(crowd: list[int]) -> float:
        centred = sum(wanted[index] - n * LINE for n, index in enumerate(crowd)) / len(crowd)
        return max(centred, 0)

    crowds: list[list[int]] = []
    for index in sorted(range(len(levels)), key=wanted.__getitem__):
        crowd = [index]
        while crowds and top(crowds[-1]) + len(crowds[-1]) * LINE > top(crowd):
            crowd = crowds.pop() + crowd
        crowds.append(crowd)
    given = {index: top(crowd) + n * LINE for crowd in crowds for n, index in enumerate(crowd)}
    return [given[index] - y for index, y in enumerate(wanted)]


def _slanted_edge(axis: Axis, title: str, length: float) -> Edge:
    room = min(SLANTED_ROOM, length / 2)
    ticks = [Tick(tick.place, labels.shortened(tick.text, room, SMALL)) for tick in axis.ticks]
    kept = _thinned(axis, ticks, length, [LINE * 1.1] * len(ticks))
    longest = max(labels.width(tick.text, SMALL) for tick in kept)
    return Edge(title, kept, TICK_GAP + (longest + LINE) * math.sin(math.radians(SLANT)), is_slanted=True)


def _thinned(axis: Axis, ticks: list[Tick], length: float, sizes: list[float]) -> tuple[Tick, ...]:
    """Every tick, every second, or every third and so on: the first choice whose labels do not touch."""
    spans = [(axis.share(tick.place) * length, size) for tick, size in zip(ticks, sizes, strict=True)]
    for step in range(1, len(ticks)):
        if all(abs(b - a) >= (a_size + b_size) / 2 for (a, a_size), (b, b_size) in pairwise(spans[::step])):
            return tuple(ticks[::step])
    return tuple(ticks[:1])
