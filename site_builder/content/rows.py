"""What authors hand to `table` and `figure`, checked and in one shape."""

import datetime
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from site_builder.content.digits import show
from site_builder.data.kinds import is_number
from site_builder.data.results import Results
from site_builder.data.rows import FAILED, Row, grouped, rows_of_columns
from site_builder.errors import LabError, suggest

Names = str | Sequence[str] | None


@dataclass(frozen=True)
class Rows:
    rows: Sequence[Row]  # with those of failed trials, which have no metrics
    names: tuple[str, ...]
    results: Results | None = None

    @property
    def parameters(self) -> tuple[str, ...]:
        declared = () if self.results is None else self.results.parameters
        return tuple(name for name in declared if name in self.names)

    def count_trials(self, rows: Sequence[Row]) -> int:
        """How many trials these rows came from. A row that is no experiment's counts as one."""
        return len(rows) if self.results is None or len(rows) < 2 else len(grouped(rows, self.parameters))

    def pick(self, names: Names, option: str) -> list[str]:
        """The columns that an option names."""
        picked = list(map(str, listed(names)))
        for name in picked:
            if name not in self.names:
                owner = "the rows" if self.results is None else self.results
                raise LabError(f"{option}: {name!r} is not in {owner}.{suggest(name, self.names)}")
        return picked

    def one(self, name: Names, option: str) -> str:
        if len(picked := self.pick(name, option)) != 1:
            raise LabError(f"{option} takes one name out of: {', '.join(self.names)}.")
        return picked[0]

    def has_mean(self, name: str) -> bool:
        """Whether a column holds numbers, or durations."""
        values = [value for row in self.rows if (value := row.get(name)) is not None]
        return all(map(is_number, values)) or all(isinstance(value, datetime.timedelta) for value in values)


def read(data: Any, function: str) -> Rows:
    """Takes results, a list of rows, a dict of columns, or a dict that is one row."""
    results = data if isinstance(data, Results) else None
    if isinstance(data, Mapping):
        columns = rows_of_columns(data)
        data = [data] if columns is None else columns
    if isinstance(data, str | bytes) or not isinstance(data, Iterable):
        raise LabError(f"{function}() takes results(...), a list of rows or a data frame, not {data!r:.60}.")
    rows = list(data if results is None else results.outcomes)
    for row in rows:
        if not isinstance(row, Mapping):
            raise LabError(f"Each row given to {function}() must be a dict, not {row!r:.60}.")
    names = dict.fromkeys(name for row in rows for name in row if name != FAILED)
    if not names:
        raise LabError(f"{function}() was given no rows.")
    if not all(isinstance(name, str) for name in names):
        rows = [{_as_name(name): value for name, value in row.items()} for row in rows]
    if results is not None:
        rows = [_with_none_named(row, results.parameters) for row in rows]
    return Rows(rows, tuple(dict.fromkeys(map(_as_name, names))), results)


def _as_name(key: Any) -> str:
    """A dict's keys may be of any kind, as a series' labels are."""
    return show(key) if isinstance(key, datetime.date | datetime.timedelta) else str(key)


def _with_none_named(row: Row, parameters: tuple[str, ...]) -> Row:
    """As a parameter, None is a choice like any other, and not a value that is missing."""
    nones = {name: "None" for name in parameters if row.get(name, "") is None}
    return row | nones if nones else row


def listed(value: Any) -> list[Any]:
    return [] if value is None else list(value) if isinstance(value, list | tuple) else [value]


def as_dict(value: Any, option: str, example: str) -> Mapping[Any, Any]:
    if value is not None and not isinstance(value, Mapping):
        raise LabError(f"{option} takes a dict, such as {example}, not {value!r:.60}.")
    return value or {}


def within(count: int, limit: int, what: str) -> None:
    if count > limit:
        raise LabError(f"{count:,} {what} are over the limit of {limit:,}. Select or average them first.")
