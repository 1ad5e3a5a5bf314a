"""What authors hand to `table` and `figure`, checked and in one shape."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from site_builder.content.digits import missing
from site_builder.data.results import Results, Row
from site_builder.errors import LabError, suggest

Names = str | Sequence[str] | None


@dataclass(frozen=True)
class Rows:
    rows: Sequence[Row]
    names: tuple[str, ...]
    results: Results | None = None

    @property
    def parameters(self) -> tuple[str, ...]:
        return tuple(name for name in self.results.parameters if name in self.names) if self.results else ()

    def pick(self, names: Names, option: str) -> list[str]:
        """The columns that an option names."""
        picked = list(map(str, listed(names)))
        for name in picked:
            if name not in self.names:
                owner = self.results or "the rows"
                raise LabError(f"{option}: {name!r} is not in {owner}.{suggest(name, self.names)}")
        return picked

    def one(self, name: Names, option: str) -> str:
        if len(picked := self.pick(name, option)) != 1:
            raise LabError(f"{option} takes one name out of: {', '.join(self.names)}.")
        return picked[0]

    def is_numeric(self, name: str) -> bool:
        return all(is_number(value) or value is None for value in (row.get(name) for row in self.rows))


def read(data: Any, function: str) -> Rows:
    """Takes results, a list of rows, a dict of columns, or a dict that is one row."""
    results = data if isinstance(data, Results) else None
    if isinstance(data, Mapping):
        data = _rows_of(data)
    if isinstance(data, str | bytes) or not isinstance(data, Iterable):
        raise LabError(f"{function}() takes results(...), a list of rows or a data frame, not {data!r:.60}.")
    rows = list(data)
    for row in rows:
        if not isinstance(row, Mapping):
            raise LabError(f"Each row given to {function}() must be a dict, not {row!r:.60}.")
    names = dict.fromkeys(name for row in rows for name in row)
    if not names:
        raise LabError(f"{function}() was given no rows.")
    if not all(isinstance(name, str) for name in names):
        rows = [{str(name): value for name, value in row.items()} for row in rows]
    if results:
        rows = [_with_none_named(row, results.parameters) for row in rows]
    return Rows(rows, tuple(dict.fromkeys(map(str, names))), results)


def _with_none_named(row: Row, parameters: tuple[str, ...]) -> Row:
    """As a parameter, None is a choice like any other, and not a value that is missing."""
    nones = {name: "None" for name in parameters if row.get(name, "") is None}
    return row | nones if nones else row


def _rows_of(columns: Mapping[str, Any]) -> list[Mapping[str, Any]]:
    lengths = {len(value) if isinstance(value, list | tuple) else None for value in columns.values()}
    if len(lengths) != 1 or None in lengths:
        return [columns]
    return [dict(zip(columns, values, strict=True)) for values in zip(*columns.values(), strict=True)]


def grouped(rows: Iterable[Row], names: Sequence[str]) -> dict[Hashable, list[Row]]:
    """The rows that agree on these columns, in order of first appearance."""
    groups: dict[Hashable, list[Row]] = {}
    for row in rows:
        groups.setdefault(tuple(identity(row.get(name)) for name in names), []).append(row)
    return groups


def identity(value: Any) -> Hashable:
    """A key for any value. True is not 1, and all missing values are one."""
    if missing(value):
        return None
    return value if isinstance(value, str) or is_number(value) else (repr(value),)


def is_number(value: Any) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool)


def listed(value: Any) -> list[Any]:
    return [] if value is None else list(value) if isinstance(value, list | tuple) else [value]


def as_dict(value: Any, option: str, example: str) -> Mapping[Any, Any]:
    if value is not None and not isinstance(value, Mapping):
        raise LabError(f"{option} takes a dict, such as {example}, not {value!r:.60}.")
    return value or {}


def within(count: int, limit: int, what: str) -> None:
    if count > limit:
        raise LabError(f"{count:,} {what} are over the limit of {limit:,}. Select or average them first.")
