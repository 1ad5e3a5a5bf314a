"""Results as a page sees them: every number taken from them remembers where it came from."""

import math
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import replace
from typing import Any, Self

from site_builder.content import averaging
from site_builder.content.basis import Basis, ReadLog, Source
from site_builder.content.digits import natural_format
from site_builder.content.numbers import Origin, Trail, is_quantity, measure, resting_on
from site_builder.content.wording import Wording
from site_builder.data.recording import Recording
from site_builder.data.results import Results
from site_builder.data.rows import Row, grouped
from site_builder.data.selection import describe
from site_builder.data.statistics import Comparison, Estimate, Student, deviation, like

_ENDS = {
    "mean": "",
    "low": "lower end of the 95% interval of the ",
    "high": "upper end of the 95% interval of the ",
}


class MeasuredResults(Results):
    def __init__(self, results: Results, recording: Recording | None, log: ReadLog, student: Student) -> None:
        super().__init__(results.experiment, results.title, results.parameters, results.outcomes)
        self._recordings: tuple[Recording, ...] = (recording,) if recording else ()
        self._log, self.student = log, student

    @property
    def rows(self) -> list[Row]:
        self.note_read()
        return super().rows

    def note_read(self) -> None:
        self._log.note(self._basis)

    def mean(self, metric: str, /, **params: Any) -> Any:
        return self.where(**params)._measure("mean ", Results.mean, metric)

    def median(self, metric: str, /, **params: Any) -> Any:
        return self.where(**params)._measure("median ", Results.median, metric)

    def std(self, metric: str, /, **params: Any) -> Any:
        return self.where(**params)._measure("standard deviation of ", Results.std, metric)

    def sem(self, metric: str, /, **params: Any) -> Any:
        return self.where(**params)._measure("standard error of ", Results.sem, metric)

    def min(self, metric: str, /, **params: Any) -> Any:
        return self.where(**params)._measure("lowest ", Results.min, metric)

    def max(self, metric: str, /, **params: Any) -> Any:
        return self.where(**params)._measure("highest ", Results.max, metric)

    def value(self, metric: str, /, **params: Any) -> Any:
        return self.where(**params)._measure("", Results.value, metric)

    def ci(self, metric: str, /, **params: Any) -> Estimate:
        selected = self.where(**params)
        subject = f"mean {metric} in {selected._label}"
        return self._measured(
            Results.ci(selected, metric), subject, selected._detail(metric), selected._basis
        )

    def compare(self, metric: str, first: Mapping[str, Any], second: Mapping[str, Any]) -> Comparison:
        found = super().compare(metric, first, second)
        left, right = self.where(**first), self.where(**second)
        subject = f"difference in mean {metric}: {left._label} minus {right._label}"
        sizes = " and ".join(f"{len(side.numbers(metric)):,}" for side in (left, right))
        test = f"Paired t-test of {found.n:,} pairs" if found.paired else f"Welch's t-test of {sizes} values"
        detail = "\n".join([test, *left._lacking(metric), *right._lacking(metric)])
        basis = left._basis | right._basis
        p = self._number(found.p, f"p-value of the {subject}", detail, basis)
        return replace(self._measured(found, subject, detail, basis), p=p)

    def __add__(self, other: object) -> Self:
        total = super().__add__(other)
        total._recordings = self._recordings + getattr(other, "_recordings", ())
        return total

    @property
    def _basis(self) -> Basis:
        return frozenset([Source(self, self._recordings)])

    @property
    def _label(self) -> str:
        """The same in whatever order the page selected."""
        selection = sorted(self.selection, key=lambda pair: pair[0])
        return f"{self.name} ({describe(selection)})" if selection else self.name

    def _measure(self, statistic: str, function: Callable[[Results, str], Any], metric: str) -> Any:
        value = function(self, metric)
        value = math.nan if value is None else value
        if not is_quantity(value):
            return value
        label = f"{statistic}{metric} in {self._label}"
        spec = natural_format(metric, self.whole.levels(metric))
        return self._number(value, label, self._detail(metric), self._basis, spec)

    def _measured[E: Estimate](self, estimate: E, subject: str, detail: str, basis: Basis) -> E:
        fields = {
            name: self._number(getattr(estimate, name), f"{words}{subject}", detail, basis)
            for name, words in _ENDS.items()
        }
        count = self._number(estimate.n, f"number of values behind the {subject}", detail, basis)
        return replace(estimate, n=count, **fields)

    def _number(self, value: Any, label: str, detail: str, basis: Basis, spec: str | None = None) -> Any:
        trail = Trail((Origin(label, detail, value),), basis, calculated=False, language=self._log.language)
        return measure(value, trail, spec)

    def _detail(self, metric: str) -> str:
        """Such as "3 values from 0.8 to 0.9, standard deviation 0.04, over 3 seeds"."""
        words, numbers = Wording({}, {}, self._log.language), self.numbers(metric)
        detail = f"{words.show(len(numbers))} values" if len(numbers) > 1 else "1 value"
        if (low := min(numbers)) != (high := max(numbers)):
            values = self._values(metric)
            first, last, spread = (words.show(like(values, each)) for each in (low, high, deviation(numbers)))
            detail += f" from {first} to {last}, standard deviation {spread}"
        rows = [row for row in self.rows if metric in row]
        if pooled := averaging.pooled_text([rows], self.parameters, [metric], words):
            detail += f", over {pooled}"
        return "\n".join([detail, *self._lacking(metric)])

    def _lacking(self, metric: str) -> list[str]:
        """Lines about the trials that gave no value."""
        lines = [averaging.failures_text(self.failed)] if self.failed else []
        if not all(metric in row for row in self.rows):
            trials = grouped(self.rows, self.parameters).values()
            if silent := sum(not any(metric in row for row in rows) for rows in trials):
                lines.append(f"{silent:,} of {len(trials):,} trials returned no {metric}")
        return lines


class TracedList(list[Any]):
    """A list that a page made from results. Whatever reads it later rests on those results too."""

    def __init__(self, items: Iterable[Any], basis: Basis, log: ReadLog) -> None:
        super().__init__(items)
        self._basis, self._log = basis, log

    def __iter__(self) -> Iterator[Any]:
        self._log.note(self._basis)
        return super().__iter__()

    def __len__(self) -> int:
        self._log.note(self._basis)
        return super().__len__()

    def __add__(self, other: Any) -> Any:
        return [*self, *other] if isinstance(other, list) else NotImplemented

    def __getitem__(self, index: Any) -> Any:
        self._log.note(self._basis)
        return super().__getitem__(index)


def traced(compute: Callable[[], Any], log: ReadLog) -> Any:
    """The value of an expression. If it is a number or a list, it remembers the sources that were read."""
    with log.watching() as read:
        value = compute()
    return _with_basis(value, frozenset(read), log) if read else value


def _with_basis(value: Any, basis: Basis, log: ReadLog) -> Any:
    if type(value) is list:
        return TracedList(value, basis, log)
    if type(value) is tuple:
        return tuple(resting_on(item, basis, log.language) for item in value)
    return resting_on(value, basis, log.language)
