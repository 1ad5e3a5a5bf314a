"""The legend above a chart, in rows. Its measures are those of Plotly's, which cannot be changed."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from site_builder.content.charts.colors import Style
from site_builder.content.charts.graph import Level
from site_builder.renderers.layout import labels
from site_builder.renderers.layout.labels import SIZE, Note

SYMBOL_WIDTH = 40
GAP = 5
NAME_ROOM = 230  # fits a phone
ROW_HEIGHT = SIZE * labels.LINE_HEIGHT + 3


class LegendEntry(NamedTuple):
    mark: Style | Level
    name: Note  # its symbol is to the left of this


@dataclass(frozen=True)
class Legend:
    entries: tuple[LegendEntry, ...] = ()
    title: Note | None = None
    left: float = 0
    top: float = 0
    bottom: float = 0


def entry_name(name: str) -> str:
    return labels.wrapped(name, NAME_ROOM, SIZE)


def name_width(name: str) -> int:
    return round(labels.width(entry_name(name), SIZE)) + 4


def arrange(
    marks: Sequence[tuple[str, Style | Level]], title: str, room: float, room_beside: float
) -> Legend:
    """One row if that fits, and else columns of one width. `room_beside` is what it has beside its title."""
    if not marks:
        return Legend()
    steps = [SYMBOL_WIDTH + name_width(name) + GAP for name, _ in marks]
    row_width = sum(steps) - GAP
    heading, left, top = None, 0.0, 0.0
    if title:
        heading = Note(labels.shortened(title, room, SIZE), 0, GAP + ROW_HEIGHT / 2)
        title_width = labels.width(heading.label, SIZE) + 2 * GAP
        is_beside = row_width < min(room_beside, room - title_width)
        left, top = (title_width, 0) if is_beside else (0, ROW_HEIGHT)
    if row_width >= room:
        steps = [max(steps)] * len(steps)

    entries, x, y, row_height = [], 0.0, top + GAP, 0.0
    for (name, mark), step in zip(marks, steps, strict=True):
        if x and x + step - GAP >= room:
            x, y, row_height = 0, y + row_height, 0
        label = entry_name(name)
        height = labels.height(label, SIZE) + 3
        entries.append(LegendEntry(mark, Note(label, left + x + SYMBOL_WIDTH, y + height / 2)))
        x, row_height = x + step, max(row_height, height)
    return Legend(tuple(entries), heading, left, top, bottom=y + row_height + GAP)
