"""What a panel shows of one run. The browser runs this file too, so both kinds of run read alike."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from site_builder.content.digits import show


@dataclass(frozen=True)
class Reading:
    value: float | None  # what the run is ranked by
    cells: list[str]  # its row of the table
    points: list[tuple[float, float]]  # its places in the plot


@dataclass(frozen=True)
class View:
    """Which of a run's results a panel shows, and how it writes them."""

    metric: str
    others: Sequence[str]  # the metrics in the table's further columns
    x: str | None
    log_x: bool
    formats: Mapping[str, str]

    def reading(self, rows: Sequence[Mapping[str, Any]]) -> Reading:
        """A curve has several rows, and is ranked by its last."""
        last = {name: value for row in rows for name, value in row.items()}
        cells = [self.text(name, last.get(name)) for name in (self.metric, *self.others)]
        return Reading(_place(last.get(self.metric)), cells, self._points(rows))

    def text(self, name: str, value: object) -> str:
        return show(value, self.formats.get(name))

    def setting(self, value: object) -> str:
        """A setting keeps all its digits, which tell it from its neighbours."""
        return show(value, ",.15g") if isinstance(value, float) else show(value)

    def tick(self, name: str, place: float) -> str:
        """A tick is a round number, so it has all its digits and no more."""
        if self.formats.get(name, "").endswith("%"):
            return show(100 * place, "z,.10g") + "%"
        return show(place, "z,.10g")

    def _points(self, rows: Sequence[Mapping[str, Any]]) -> list[tuple[float, float]]:
        if self.x is None:
            return []
        places = [(_place(row.get(self.x)), _place(row.get(self.metric))) for row in rows]
        points = [(x, y) for x, y in places if x is not None and y is not None]
        return [(x, y) for x, y in points if x > 0 or not self.log_x]


def _place(value: object) -> float | None:
    """JSON holds neither NaN nor infinity, and a plot has no place for them."""
    return float(value) if isinstance(value, int | float) and abs(value) < 1e308 else None
