"""The results of an experiment: its rows, and statistics over a selection of them."""

import datetime
import math
from collections.abc import Callable, Hashable, Mapping
from dataclasses import replace
from typing import Any

from site_builder.data import statistics
from site_builder.data.kinds import Period, extreme, missing, order
from site_builder.data.rows import distinct, grouped
from site_builder.data.selection import EXPERIMENT, Selection, some
from site_builder.data.statistics import Comparison, Estimate, Student
from site_builder.errors import LabError


class Results(Selection):
    """Each statistic takes a metric, and any arguments of `where`. Those of durations are durations."""

    student = Student()

    def mean(self, metric: str, /, **params: Any) -> Any:
        return self.where(**params)._statistic(statistics.average, metric)

    def median(self, metric: str, /, **params: Any) -> Any:
        return self.where(**params)._statistic(statistics.median, metric)

    def std(self, metric: str, /, **params: Any) -> Any:
        """The population's standard deviation."""
        return self.where(**params)._statistic(statistics.deviation, metric)

    def sem(self, metric: str, /, **params: Any) -> Any:
        """The standard error of the mean."""
        selected = self.where(**params)
        selected._check_sample(metric, "A standard error")
        return selected._statistic(statistics.standard_error, metric)

    def min(self, metric: str, /, **params: Any) -> Any:
        return self.where(**params)._extreme(min, metric)

    def max(self, metric: str, /, **params: Any) -> Any:
        return self.where(**params)._extreme(max, metric)

    def count(self, metric: str | None = None, /, **params: Any) -> int:
        """How many rows have a value for the metric, other than None and NaN. Without one, how many rows."""
        selected = self.where(**params)
        if metric is None:
            return len(selected)
        self.whole._check_has(metric)
        return sum(not missing(row.get(metric)) for row in selected.rows)

    def ci(self, metric: str, /, **params: Any) -> Estimate:
        """The mean, with Student's 95% confidence interval."""
        selected = self.where(**params)
        selected._check_sample(metric, "A confidence interval")
        return selected._in_units(statistics.estimate(selected.numbers(metric), self.student), metric)

    def compare(self, metric: str, first: Mapping[str, Any], second: Mapping[str, Any]) -> Comparison:
        """The mean of the first selection minus that of the second, with a t-test.

        Trials are paired if each has a partner with the same other parameters. Otherwise the test is Welch's.
        """
        if not isinstance(first, Mapping) or not isinstance(second, Mapping):
            raise LabError(
                'compare takes a metric and two dicts: compare("ap", {"head": "a"}, {"head": "b"}).'
            )
        left, right = self.where(**first), self.where(**second)
        for side in (left, right):
            side._check_sample(metric, "A comparison")
            side._check_one_per_trial(metric)
        if {id(row) for row in left.rows} & {id(row) for row in right.rows}:
            raise LabError(f"{left} and {right} share trials, so they cannot be compared. Select two groups.")
        varying = {*left._varying(), *right._varying()} - {*first, *second}
        for names in (sorted(varying - {EXPERIMENT}), sorted(varying)):
            mine, theirs = (side._by_key(metric, names) for side in (left, right))
            if mine and mine.keys() == theirs.keys():
                pairs = list(mine.values()), [theirs[key] for key in mine]
                return left._in_units(statistics.paired_test(*pairs, self.student), metric)
        groups = left.numbers(metric), right.numbers(metric)
        return left._in_units(statistics.welch_test(*groups, self.student), metric)

    def value(self, metric: str, /, **params: Any) -> Any:
        """The one value on which the selected rows agree. It need not be a number."""
        selected = self.where(**params)
        values = distinct(selected._values(metric))
        if len(values) > 1:
            raise LabError(
                f"The rows of {selected} do not agree on {metric!r}: {some(values)}. "
                "Select fewer rows, or take their mean."
            )
        return values[0]

    def numbers(self, name: str) -> list[float]:
        """A column of numbers, in which None is NaN and a duration is its seconds."""
        values = self._values(name)
        numbers = statistics.as_numbers(values)
        if numbers is None:
            odd = next((value for value in values if statistics.as_numbers([value]) is None), values[0])
            raise LabError(f"{name!r} of {self} is not a number: {some([odd])}. Use .value().")
        return numbers

    def _values(self, name: str) -> list[Any]:
        return Selection.column(self, name)  # a subclass may dress up those of `column`

    def _statistic(self, function: Callable[[list[float]], float], metric: str) -> Any:
        return statistics.like(self._values(metric), function(self.numbers(metric)))

    def _in_units[E: Estimate](self, estimate: E, metric: str) -> E:
        values = self._values(metric)
        ends = {name: statistics.like(values, getattr(estimate, name)) for name in ("mean", "low", "high")}
        return replace(estimate, **ends)

    def _extreme(self, choose: Callable[..., Any], metric: str) -> Any:
        values = self._values(metric)
        if not all(isinstance(value, datetime.date | datetime.time | Period | None) for value in values):
            return self._statistic(lambda numbers: extreme(choose, numbers), metric)
        return math.nan if None in values else choose(values, key=order)

    def _check_sample(self, metric: str, what: str) -> None:
        if len(self._values(metric)) < 2:
            raise LabError(
                f"{what} needs at least 2 values of {metric!r}, and {self} has 1. "
                "Add seeds to the grid, or select more rows."
            )

    def _check_one_per_trial(self, metric: str) -> None:
        trials = grouped((row for row in self.rows if metric in row), self.parameters)
        if any(len(rows) > 1 for rows in trials.values()):
            raise LabError(
                f"A trial of {self} has several values of {metric!r}, which are not independent. "
                'Take one row of each trial first, with .last("epoch") or .where(epoch=10).'
            )

    def _varying(self) -> list[str]:
        return [name for name in self.parameters if len(grouped(self.rows, [name])) > 1]

    def _by_key(self, metric: str, names: list[str]) -> dict[Hashable, float]:
        """The metric by these parameters. Empty if they do not tell the rows apart."""
        groups = grouped((row for row in self.rows if metric in row), names)
        numbers = self.numbers(metric)
        return dict(zip(groups, numbers, strict=True)) if len(groups) == len(numbers) else {}
