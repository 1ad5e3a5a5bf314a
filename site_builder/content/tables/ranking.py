"""Marks a sheet's best values, and sorts its rows."""

import datetime
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from site_builder.content.tables.sheets import Cell, Sheet
from site_builder.data.kinds import Failure, is_number, missing, order
from site_builder.errors import LabError, suggest


def goal(best: object) -> Callable[..., Any]:
    """The function, max or min, that picks the best for a value of the option `best`."""
    if best is True or best in ("high", "max"):
        return max
    if best in ("low", "min"):
        return min
    raise LabError(f'best takes "high" or "low", not {best!r:.60}.')


def with_best(sheet: Sheet, goals: Mapping[str, Any]) -> Sheet:
    """Marks each metric's best: along each row where it spreads over columns, else down its column."""
    rows = [list(row) for row in sheet.rows]
    for name, best in goals.items():
        choose = goal(best)
        places = [place for place, column in enumerate(sheet.columns) if column.name == name]
        if any(sheet.columns[place].across for place in places):
            contests = [[(row, place) for place in places] for row in rows]
        else:
            contests = [[(row, place) for row in rows] for place in places]
        for contest in contests:
            entries = [(row, place) for row, place in contest if _competes(row[place])]
            winner = choose((row[place].value for row, place in entries), key=order, default=None)
            for row, place in entries:
                row[place] = row[place]._replace(best=row[place].value == winner)
    return replace(sheet, rows=rows)


def in_order(sheet: Sheet, orders: Sequence[str]) -> Sheet:
    """Sorts by these columns, downwards for "-name". Missing values go last either way."""
    numbered = list(enumerate(sheet.columns))
    places = {column.name: place for place, column in numbered if not column.across}
    places |= {str(column.across[1]): place for place, column in numbered if column.across}
    rows = sheet.rows
    for given in reversed(orders):
        name = given if given in places else given.removeprefix("-")
        if name not in places:
            raise LabError(f"sort: the table has no column {name!r}.{suggest(name, places)}")
        rows = _sorted(rows, places[name], downwards=name != given)
    return replace(sheet, rows=rows)


def ranks(cells: Sequence[Cell]) -> list[int | None]:
    """Each cell's place in ascending order. Equal values share one, and an empty cell has none."""
    keys = [None if is_empty(cell) else order(cell.value) for cell in cells]
    places = {key: place for place, key in enumerate(sorted(set(filter(None, keys))))}
    return [places[key] if key else None for key in keys]


def is_empty(cell: Cell) -> bool:
    return missing(cell.value) or isinstance(cell.value, Failure)


def _competes(cell: Cell) -> bool:
    """A mean that lacks trials does not: it may hold only the lucky ones."""
    is_amount = is_number(cell.value) or isinstance(cell.value, datetime.timedelta)
    return is_amount and not is_empty(cell) and not cell.lacking


def _sorted(rows: list[list[Cell]], place: int, downwards: bool) -> list[list[Cell]]:
    rows = sorted(rows, key=lambda row: order(row[place].value), reverse=downwards)
    return sorted(rows, key=lambda row: is_empty(row[place]))
