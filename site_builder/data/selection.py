"""The rows of an experiment, and the ways to take some of them, or others from them."""

import copy
import datetime
from collections.abc import Hashable, Iterator, Sequence
from typing import Any, Self, cast

from site_builder.data.kinds import Interval, Period, identity, missing, order
from site_builder.data.rows import FAILED, Row, curve_rows, distinct, failure_of, grouped
from site_builder.errors import LabError, suggest

EXPERIMENT = "experiment"  # in a sum of results, the parameter that says where each row came from


class Selection:
    """Each row holds a trial's parameters and metrics. A trial that returns a curve gives several rows."""

    def __init__(self, experiment: str, title: str, parameters: tuple[str, ...], rows: list[Row]) -> None:
        self.experiment, self.title, self.parameters = experiment, title, parameters
        self.experiments: tuple[str, ...] = (experiment,)  # several, in a sum of results
        self._start(experiment, rows)

    def _start(self, name: str, outcomes: list[Row]) -> None:
        self.name = name
        self.outcomes = outcomes  # the rows, and among them one for each trial that failed
        self.failed = [row for row in outcomes if FAILED in row]  # with an exception that is tolerated
        self.selection: tuple[tuple[str, Any], ...] = ()  # what `where` was given on the way here
        self._whole: Any = self
        self._finished = [row for row in outcomes if FAILED not in row]
        self._metrics: tuple[str, ...] | None = None
        self._indexes: dict[str, dict[Hashable, set[int]]] = {}
        self._levels: dict[str, list[Any]] = {}
        self._derived: dict[str, Self] = {}

    @property
    def rows(self) -> list[Row]:
        """Those of the trials that finished."""
        return self._finished

    @property
    def whole(self) -> Self:
        """The results that `where` was first called on."""
        return cast(Self, self._whole)

    @property
    def metrics(self) -> tuple[str, ...]:
        if self._metrics is None:
            names = dict.fromkeys(name for row in self._finished for name in row)
            self._metrics = tuple(name for name in names if name not in self.parameters)
        return self._metrics

    def where(self, /, **params: Any) -> Self:
        """The rows with these values, of parameters or of a curve's columns. A list means any of them."""
        if not params:
            return self
        key = repr(params)
        if key not in self._derived:
            self._derived[key] = self._select(params)
        return self._derived[key]

    def curve(self, metric: str) -> Self:
        """The rows that each trial returned under this name, each with the trial's parameters."""
        name = f"{self}.curve({metric!r})"
        if name not in self._derived:
            self._check_has(metric)
            rows = []
            for row in self.outcomes:
                if failure_of(row):
                    rows.append(row)
                elif row.get(metric) is not None:
                    point = {each: row[each] for each in self.parameters if each in row}
                    rows += curve_rows(row[metric], metric, point)
            self._derived[name] = self._with(name, rows)
        return self._derived[name]

    def last(self, column: str) -> Self:
        """Of each trial, the row in which this column is highest."""
        name = f"{self}.last({column!r})"
        if name not in self._derived:
            self._check_has(column)
            others = [each for each in self.parameters if each != column]
            trials = grouped(self.outcomes, others).values()
            self._derived[name] = self._with(name, [_last_row(rows, column) for rows in trials])
        return self._derived[name]

    def column(self, name: str) -> list[Any]:
        """The values of a metric or parameter, from the rows that have it."""
        self._check_has(name)
        return [row[name] for row in self.rows if name in row]

    def levels(self, name: str) -> list[Any]:
        """Each value of a column once."""
        if name not in self._levels:
            self._levels[name] = distinct(row[name] for row in self.outcomes if name in row)
        return self._levels[name]

    def __add__(self, other: object) -> Self:
        if not isinstance(other, Selection):
            raise LabError(f"Only results can be added to results, not {other!r:.60}.")
        parts: list[Selection] = [self, other]
        has_own = any(EXPERIMENT in part.metrics for part in parts)
        rows = [
            row if has_own else {EXPERIMENT: part.experiment} | row for part in parts for row in part.outcomes
        ]
        total = self._with(f"{self} + {other}", rows)
        total.experiments = tuple(dict.fromkeys(self.experiments + other.experiments))
        total.experiment = " + ".join(total.experiments)
        total.title = self.title if self.title == other.title else ""
        source = () if has_own else (EXPERIMENT,)
        total.parameters = tuple(dict.fromkeys(source + self.parameters + other.parameters))
        return total

    def __len__(self) -> int:
        return len(self.rows)

    def __iter__(self) -> Iterator[Row]:
        return iter(self.rows)

    def __str__(self) -> str:
        return f"{self.name} ({describe(self.selection)})" if self.selection else self.name

    def __repr__(self) -> str:
        return f"<Results of {self}: {len(self._finished):,} rows>"

    def _with(self, name: str, outcomes: list[Row]) -> Self:
        derived = copy.copy(self)
        derived._start(name, outcomes)
        return derived

    def _check_has(self, name: str) -> None:
        if any(name in row for row in self._finished):
            return
        if self.failed and not self._finished:
            cause = failure_of(self.failed[0])
            raise LabError(f"Every trial of {self} failed ({cause}), so it has no {name!r}. Select others.")
        raise LabError(f"{self} has no metric {name!r}.{suggest(str(name), self.metrics or self.parameters)}")

    def _select(self, params: dict[str, Any]) -> Self:
        first, *others = sorted((self._positions(name, value) for name, value in params.items()), key=len)
        positions = sorted(first.intersection(*others))
        if not positions:
            raise LabError(f"No row of {self} has {describe(tuple(params.items()))}.")
        selected = self._with(self.name, [self.outcomes[position] for position in positions])
        selected.selection, selected._whole = (*self.selection, *params.items()), self._whole
        return selected

    def _positions(self, name: str, wanted: Any) -> set[int]:
        index, known = self._index(name), self.whole._index(name)
        if not known:
            names = self.parameters + self.whole.metrics
            raise LabError(f"{self.name} has no parameter {name!r}.{suggest(name, names)}")
        is_several = isinstance(wanted, list | tuple | set | range) and identity(wanted) not in known
        found = []
        for value in wanted if is_several else [wanted]:
            key = _key_in(known, value)
            if key not in known:  # in a list too, where a typo would quietly narrow the selection
                values = self.whole.levels(name)
                raise LabError(f"No row of {self.name} has {name}={value!r}. It has {some(values)}.")
            found.append(index.get(key, set()))
        if name not in self.parameters and self.failed:
            found += self._index(FAILED).values()  # a failed trial might have had such a row
        return found[0] if len(found) == 1 else set().union(*found)

    def _index(self, name: str) -> dict[Hashable, set[int]]:
        """The positions of the rows by their value in one column. A date can be found by its text too."""
        if name not in self._indexes:
            index: dict[Hashable, set[int]] = {}
            for position, row in enumerate(self.outcomes):
                if name in row:
                    for key in (identity(row[name]), *_spellings(row[name])):
                        index.setdefault(key, set()).add(position)
            self._indexes[name] = index
        return self._indexes[name]


def describe(selection: Sequence[tuple[str, Any]]) -> str:
    return ", ".join(f"{name}={_written(value)}" for name, value in selection)


def some(values: Sequence[Any], most: int = 12) -> str:
    """The first few values, as a page would write them."""
    return ", ".join(_written(value)[:60] for value in values[:most]) + (", …" if len(values) > most else "")


def _written(value: Any) -> str:
    return repr(next(iter(_spellings(value)), value))


def _spellings(value: Any) -> tuple[str, ...]:
    """The texts that stand for a value which a page has no other way to write."""
    if isinstance(value, datetime.datetime) and value.timetz() == datetime.time():
        return (value.date().isoformat(), value.isoformat(), str(value))
    if isinstance(value, datetime.date | datetime.time):
        return (str(value), value.isoformat())
    return (str(value),) if isinstance(value, Period | Interval | datetime.timedelta) else ()


def _key_in(index: dict[Hashable, set[int]], value: Any) -> Hashable:
    """1 finds True, and True finds 1, where the column has only the other."""
    key = identity(value)
    if key not in index and isinstance(value, int) and value in (0, 1):
        return identity(int(value) if isinstance(value, bool) else bool(value))
    return key


def _last_row(rows: list[Row], column: str) -> Row:
    """A trial that lacks the column keeps its last row. Of equal rows, the later one counts."""
    having = [row for row in rows if not missing(row.get(column))]
    return max(reversed(having), key=lambda row: order(row[column]), default=rows[-1])
