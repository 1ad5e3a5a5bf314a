"""What a panel shows of one run. The browser runs this file too, so both kinds of run read alike."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from site_builder.content.digits import Notation, in_full, show
from site_builder.data.rows import Row, failure_of

YEARS = "zg"  # the format that `natural_format` gives a column of years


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
    formats: Mapping[str, str | None]
    notation: Notation

    def reading(self, rows: Sequence[Row]) -> Reading:
        """A curve has several rows, and is ranked by its last."""
        last = {name: value for row in rows for name, value in row.items()}
        cells = [self.text(name, last.get(name)) for name in (self.metric, *self.others)]
        if failure := failure_of(last):
            cells[0] = failure.name
        return Reading(_place(last.get(self.metric)), cells, self._points(rows))

    def text(self, name: str, value: object) -> str:
        return show(value, self.formats.get(name), self.notation)

    def setting(self, value: object, is_year: bool) -> str:
        """A setting keeps the digits that tell it from its neighbours."""
        return in_full(value, YEARS if is_year else None, self.notation)

    def tick(self, name: str, place: float) -> str:
        """A tick is a round number, so it has all its digits and no more."""
        spec = self.formats.get(name) or ""
        if spec.endswith("%"):
            return self.notation.percent.format(show(100 * place, "z,.10g", self.notation))
        return self.setting(place, is_year=spec == YEARS)

    def _points(self, rows: Sequence[Row]) -> list[tuple[float, float]]:
        if self.x is None:
            return []
        places = [(_place(row.get(self.x)), _place(row.get(self.metric))) for row in rows]
        points = [(x, y) for x, y in places if x is not None and y is not None]
        return [(x, y) for x, y in points if x > 0 or not self.log_x]


def _place(value: object) -> float | None:
    """JSON holds neither NaN nor infinity, and a plot has no place for them."""
    return float(value) if isinstance(value, int | float) and abs(value) < 1e308 else None
