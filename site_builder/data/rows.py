"""Rows of results: how they are grouped, and the rows of a curve that a trial returned."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from typing import Any

from site_builder.data.kinds import Failure, identity, is_number
from site_builder.errors import LabError

Row = dict[str, Any]

FAILED = "(failed)"  # a trial whose exception is tolerated has one row, with a Failure under this name
STEP = "step"  # counts the items of a curve that is not a list of rows


def failure_of(row: Row) -> Failure | None:
    return row.get(FAILED)


def grouped(rows: Iterable[Row], names: Sequence[str]) -> dict[Hashable, list[Row]]:
    """The rows that agree on these columns, in order of first appearance."""
    groups: dict[Hashable, list[Row]] = {}
    for row in rows:
        groups.setdefault(tuple(identity(row.get(name)) for name in names), []).append(row)
    return groups


def distinct(values: Iterable[Any]) -> list[Any]:
    """Each value once, in order of first appearance."""
    return list({identity(value): value for value in values}.values())


def rows_of_columns(columns: Mapping[Any, Any]) -> list[Row] | None:
    """The rows of a dict of equally long lists. None for any other dict."""
    lengths = {len(value) if isinstance(value, list | tuple) else None for value in columns.values()}
    if len(lengths) != 1 or None in lengths:
        return None
    return [dict(zip(columns, values, strict=True)) for values in zip(*columns.values(), strict=True)]


def curve_rows(curve: Any, name: str, point: Row) -> list[Row]:
    """The rows of a list of rows, a dict of lists or a list of numbers, each with `point`."""
    if isinstance(curve, Mapping) and (columns := rows_of_columns(curve)) is not None:
        rows = [{STEP: step} | row for step, row in enumerate(columns)]
    elif isinstance(curve, list | tuple) and all(isinstance(item, Mapping) for item in curve):
        rows = list(curve)
    elif isinstance(curve, list | tuple) and all(is_number(item) or item is None for item in curve):
        rows = [{STEP: step, name: item} for step, item in enumerate(curve)]
    else:
        raise LabError(
            f"{name!r} is not a curve: {curve!r:.60}. "
            "Return a list of dicts, a dict of equally long lists, a data frame or a list of numbers."
        )
    for row in rows:
        for parameter, value in point.items():
            if identity(row.get(parameter, value)) != identity(value):
                raise LabError(
                    f"The column {parameter!r} of {name!r} has the name of a parameter. Rename it."
                )
    return [point | row for row in rows]
