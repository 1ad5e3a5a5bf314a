"""The rows of one experiment, and statistics over a selection of them."""

from __future__ import annotations

import math
from collections.abc import Hashable, Iterator, Sequence
from functools import cached_property
from typing import Any, Self

from site_builder.errors import LabError, suggest

Row = dict[str, Any]


class Results:
    """Each row holds a trial's parameters and metrics. A trial that returns a curve gives several rows."""

    def __init__(self, experiment: str, title: str, parameters: tuple[str, ...], rows: list[Row]) -> None:
        self.experiment, self.title, self.parameters, self.rows = experiment, title, parameters, rows
        self.selection: tuple[tuple[str, Any], ...] = ()  # what `where` was given on the way here
        self._whole = self
        self._indexes: dict[str, dict[Hashable, set[int]]] = {}
        self._selections: dict[str, Self] = {}
        self._columns: dict[str, list[float]] = {}

    @cached_property
    def metrics(self) -> tuple[str, ...]:
        names = dict.fromkeys(name for row in self.rows for name in row)
        return tuple(name for name in names if name not in self.parameters)

    def where(self, /, **params: Any) -> Self:
        """The rows with these values, of parameters or of a curve's columns. A list means any of them."""
        if not params:
            return self
        key = repr(params)
        if key not in self._selections:
            self._selections[key] = self._select(params)
        return self._selections[key]

    def mean(self, metric: str, /, **params: Any) -> float:
        return average(self.where(**params).numbers(metric))

    def std(self, metric: str, /, **params: Any) -> float:
        """The population's standard deviation."""
        return deviation(self.where(**params).numbers(metric))

    def min(self, metric: str, /, **params: Any) -> float:
        numbers = self.where(**params).numbers(metric)
        return math.nan if any(map(math.isnan, numbers)) else min(numbers)

    def max(self, metric: str, /, **params: Any) -> float:
        numbers = self.where(**params).numbers(metric)
        return math.nan if any(map(math.isnan, numbers)) else max(numbers)

    def value(self, metric: str, /, **params: Any) -> Any:
        """The one value on which the selected rows agree. It need not be a number."""
        selected = self.where(**params)
        values = list({_frozen(value): value for value in selected.column(metric)}.values())
        if len(values) > 1:
            raise LabError(
                f"The rows of {selected} do not agree on {metric!r}: {_some(values)}. "
                "Select fewer rows, or take their mean."
            )
        return values[0]

    def column(self, name: str) -> list[Any]:
        """The values of a metric or parameter, from the rows that have it."""
        if values := [row[name] for row in self.rows if name in row]:
            return values
        raise LabError(f"{self} has no metric {name!r}.{suggest(str(name), self.metrics or self.parameters)}")

    def numbers(self, name: str) -> list[float]:
        """A column of numbers, in which None is NaN."""
        if name not in self._columns:
            values = [math.nan if value is None else value for value in self.column(name)]
            for value in values:
                if not isinstance(value, int | float):
                    raise LabError(f"{name!r} of {self} is not a number: {_some([value])}. Use .value().")
            self._columns[name] = values
        return self._columns[name]

    def __len__(self) -> int:
        return len(self.rows)

    def __iter__(self) -> Iterator[Row]:
        return iter(self.rows)

    def __str__(self) -> str:
        return f"{self.experiment} ({describe(self.selection)})" if self.selection else self.experiment

    def __repr__(self) -> str:
        return f"<Results of {self}: {len(self):,} rows>"

    def _select(self, params: dict[str, Any]) -> Self:
        first, *others = sorted((self._positions(name, value) for name, value in params.items()), key=len)
        positions = sorted(first.intersection(*others))
        if not positions:
            raise LabError(f"No row of {self} has {describe(tuple(params.items()))}.")
        selected = type(self)(self.experiment, self.title, self.parameters, [self.rows[i] for i in positions])
        selected.selection, selected._whole = (*self.selection, *params.items()), self._whole
        return selected

    def _positions(self, name: str, wanted: Any) -> set[int]:
        index, known = self._index(name), self._whole._index(name)
        if not known:
            names = self.parameters + self._whole.metrics
            raise LabError(f"{self.experiment} has no parameter {name!r}.{suggest(name, names)}")
        several = isinstance(wanted, list | tuple | set | range) and _frozen(wanted) not in known
        values = [_frozen(value) for value in (wanted if several else [wanted])]
        for value in values:
            if value not in known:  # in a list too, where a typo would quietly narrow the selection
                raise LabError(
                    f"No row of {self.experiment} has {name}={value!r}. It has {_some(list(known))}."
                )
        found = [index[value] for value in values if value in index]
        return found[0] if len(found) == 1 else set().union(*found)

    def _index(self, name: str) -> dict[Hashable, set[int]]:
        if name not in self._indexes:
            index: dict[Hashable, set[int]] = {}
            for position, row in enumerate(self.rows):
                if name in row:
                    index.setdefault(_frozen(row[name]), set()).add(position)
            self._indexes[name] = index
        return self._indexes[name]


def average(numbers: Sequence[float]) -> float:
    """The same in any order of the numbers, and exact when they are all equal."""
    try:
        return numbers[0] if numbers.count(numbers[0]) == len(numbers) else math.fsum(numbers) / len(numbers)
    except (ValueError, OverflowError):  # fsum refuses infinities of both signs, and sums that reach one
        return sum(numbers) / len(numbers)


def deviation(numbers: Sequence[float]) -> float:
    return math.dist(numbers, [average(numbers)] * len(numbers)) / math.sqrt(len(numbers))


def describe(selection: Sequence[tuple[str, Any]]) -> str:
    return ", ".join(f"{name}={value!r}" for name, value in selection)


def _frozen(value: Any) -> Hashable:
    if isinstance(value, str | int):
        return value
    if isinstance(value, list | tuple):
        return tuple(map(_frozen, value))
    if isinstance(value, dict):
        return frozenset((key, _frozen(item)) for key, item in value.items())
    if isinstance(value, set):
        return frozenset(value)
    return value if value == value else math.nan  # one NaN, which a dict finds by its identity


def _some(values: list[Any]) -> str:
    return ", ".join(repr(value)[:60] for value in values[:12]) + (", …" if len(values) > 12 else "")
