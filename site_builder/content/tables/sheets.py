"""A sheet is a table's values, before any of them is text."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from site_builder.content.rows import Rows, within
from site_builder.data.kinds import Exact, Failure, missing
from site_builder.data.rows import Row, distinct, failure_of, grouped
from site_builder.data.selection import describe, some
from site_builder.data.statistics import Uncertainty, as_numbers, average, like
from site_builder.errors import LabError

MOST_ROWS = 50_000
MOST_CELLS = 500_000


class Cell(NamedTuple):
    value: Any
    spread: Any = None  # a number, or a duration beside a duration
    best: bool = False
    trials: int = 1  # how many gave a value
    lacking: int = 0  # how many gave none, or failed
    failure: Failure | None = None  # of the first that failed
    decimals: int = 0  # of the decimal numbers behind a mean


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
    uncertainty: Uncertainty = field(default_factory=Uncertainty)  # what the spreads are

    def cells(self, place: int) -> list[Cell]:
        """Those of one column."""
        return [row[place] for row in self.rows]

    @property
    def has_spread(self) -> bool:
        return any(cell.spread for row in self.rows for cell in row)


def whole(rows: Sequence[Row], names: Sequence[str], keys: Sequence[str] = ()) -> Sheet:
    """Every row as it is. A trial that failed has its failure in place of each metric."""
    _check_size(len(rows), len(names))
    columns = [Column(name, name in keys) for name in names]
    return Sheet(columns, [[Cell(row.get(name, failure_of(row))) for name in names] for row in rows])


def pivot(
    records: Rows, keys: list[str], across: str | None, values: list[str], uncertainty: Uncertainty
) -> Sheet:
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
        means = [summary(records, parts.get(top, []), name, uncertainty) for name in values for top in tops]
        rows.append([Cell(line[0].get(name)) for name in keys] + means)
    return Sheet(columns, rows, uncertainty)


def summary(records: Rows, rows: Sequence[Row], name: str, uncertainty: Uncertainty) -> Cell:
    """The mean and spread over the rows that have the metric. As in a sentence, None counts as NaN."""
    having = [row for row in rows if name in row]
    failure = next(filter(None, map(failure_of, rows)), None)
    count = records.count_trials(having)
    lacking = records.count_trials(rows) - count if len(having) < len(rows) else 0
    cell = Cell(None, trials=count, lacking=lacking, failure=failure)
    values = [row[name] for row in having]
    if not values or any(map(missing, values)):
        return cell
    numbers = as_numbers(values)
    if numbers is None:
        return cell._replace(value=_agreed(values, name))
    if len(values) == 1:
        if uncertainty.kind != "sd" and not lacking:
            raise _too_few(records, having[0], name, uncertainty)
        return cell._replace(value=values[0])
    mean = average(numbers)
    spread = like(values, uncertainty.of(numbers)) if math.isfinite(mean) else None
    return cell._replace(value=like(values, mean), spread=spread, decimals=decimals_of(values))


def decimals_of(values: Sequence[Any]) -> int:
    """The most decimals that any of the decimal numbers among them was written with."""
    exponents = [int(value.decimal.as_tuple().exponent) for value in values if isinstance(value, Exact)]
    return -min([0, *exponents])


def without_spread(sheet: Sheet) -> Sheet:
    return replace(sheet, rows=[[cell._replace(spread=None) for cell in row] for row in sheet.rows])


def _agreed(values: list[Any], name: str) -> Any:
    different = distinct(values)
    if len(different) > 1:
        raise LabError(
            f"{name!r} is not a number, so it has no mean: {some(different, 3)}. Select fewer rows."
        )
    return values[0]


def _too_few(records: Rows, row: Row, name: str, uncertainty: Uncertainty) -> LabError:
    point = describe([(each, row[each]) for each in records.parameters if each in row])
    return LabError(
        f"A {uncertainty} needs at least 2 values of {name!r}, and {point or 'a row'} has 1. "
        'Add seeds to the grid, or leave out error="…".'
    )


def _check_size(rows: int, columns: int) -> None:
    within(rows, MOST_ROWS, "rows in a table")
    within(rows * columns, MOST_CELLS, "cells in a table")
