"""A sheet is a table's content, before any of it is text."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from site_builder.content.digits import missing
from site_builder.content.rows import Rows, grouped, identity, is_number, within
from site_builder.data.results import Row, average, deviation
from site_builder.errors import LabError, suggest

MOST_ROWS = 50_000
MOST_CELLS = 500_000


class Cell(NamedTuple):
    value: Any
    spread: float | None = None
    best: bool = False


@dataclass(frozen=True)
class Column:
    name: str
    is_key: bool = False  # it tells the rows apart
    across: tuple[str, Any] | None = None  # in a pivot, the parameter and the value that it stands for

    def __str__(self) -> str:
        return f"{self.name} [{self.across[0]}={self.across[1]}]" if self.across else self.name


@dataclass(frozen=True)
class Sheet:
    columns: list[Column]
    rows: list[list[Cell]]


def whole(rows: Sequence[Row], names: Sequence[str], keys: Sequence[str] = ()) -> Sheet:
    _check_size(len(rows), len(names))
    columns = [Column(name, name in keys) for name in names]
    return Sheet(columns, [[Cell(row.get(name)) for name in names] for row in rows])


def pivot(records: Rows, keys: list[str], across: str | None, values: list[str]) -> Sheet:
    """A row for each value of `keys`, a column for each of `values` and each value of `across`."""
    spread_by = [across] if across else []
    lines, tops = grouped(records.rows, keys), grouped(records.rows, spread_by)
    _check_size(len(lines), len(keys) + len(tops) * len(values))
    columns = [Column(name, is_key=True) for name in keys] + [
        Column(name, across=(across, top[0].get(across)) if across else None)
        for name in values
        for top in tops.values()
    ]
    rows = []
    for line in lines.values():
        parts = grouped(line, spread_by)
        means = [summary(parts.get(top, []), name) for name in values for top in tops]
        rows.append([Cell(line[0].get(name)) for name in keys] + means)
    return Sheet(columns, rows)


def summary(rows: Sequence[Row], name: str) -> Cell:
    """The mean and spread over the rows that have the metric. As in a sentence, None counts as NaN."""
    values = [row[name] for row in rows if name in row]
    if not values or any(map(missing, values)):
        return Cell(None)
    if len(values) == 1:
        return Cell(values[0])
    if all(isinstance(value, int | float) for value in values):
        mean = average(values)
        return Cell(mean, deviation(values) if math.isfinite(mean) else None)
    if len(set(map(identity, values))) > 1:
        raise LabError(f"{name!r} is not a number, so it has no mean: {values!r:.80}. Select fewer rows.")
    return Cell(values[0])


def without_spread(sheet: Sheet) -> Sheet:
    return replace(sheet, rows=[[Cell(cell.value) for cell in row] for row in sheet.rows])


def with_best(sheet: Sheet, goals: Mapping[str, Any]) -> Sheet:
    """Marks each metric's best: along each row where it spreads over columns, else down its column."""
    rows = [list(row) for row in sheet.rows]
    for name, goal in goals.items():
        if goal not in (True, "high", "low", "max", "min"):
            raise LabError(f'best takes "high" or "low", not {goal!r}.')
        places = [i for i, column in enumerate(sheet.columns) if column.name == name]
        if any(sheet.columns[i].across for i in places):
            contests = [[(row, i) for i in places] for row in rows]
        else:
            contests = [[(row, i) for row in rows] for i in places]
        for contest in contests:
            scores = [row[i].value for row, i in contest if _rank(row[i].value)[0] == 0]
            winner = (min if goal in ("low", "min") else max)(scores, default=math.nan)
            for row, i in contest:
                row[i] = row[i]._replace(best=row[i].value == winner)
    return replace(sheet, rows=rows)


def in_order(sheet: Sheet, orders: Sequence[str]) -> Sheet:
    """Sorts by these columns, downwards for "-name". Missing values go last either way."""
    places = {column.name: i for i, column in enumerate(sheet.columns) if not column.across}
    places |= {str(column.across[1]): i for i, column in enumerate(sheet.columns) if column.across}
    rows = sheet.rows
    for order in reversed(orders):
        name = order if order in places else order.removeprefix("-")
        if name not in places:
            raise LabError(f"sort: the table has no column {name!r}.{suggest(name, places)}")
        rows = _sorted(rows, places[name], downwards=name != order)
    return replace(sheet, rows=rows)


def _sorted(rows: list[list[Cell]], place: int, downwards: bool) -> list[list[Cell]]:
    rows = sorted(rows, key=lambda row: _rank(row[place].value), reverse=downwards)
    return sorted(rows, key=lambda row: missing(row[place].value))


def _rank(value: Any) -> tuple[int, Any]:
    return (0, value) if is_number(value) and not missing(value) else (1, str(value).casefold())


def _check_size(rows: int, columns: int) -> None:
    within(rows, MOST_ROWS, "rows in a table")
    within(rows * columns, MOST_CELLS, "cells in a table")
