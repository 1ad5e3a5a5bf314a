"""Statistics of lists of numbers. A NaN among the numbers makes the statistic NaN."""

import datetime
import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

lazy from scipy import stats

from site_builder.errors import LabError

CONFIDENCE = 0.95
SPREADS = {"sd": "standard deviation", "sem": "standard error", "ci": "95% confidence interval"}


class Student:
    """Student's t distribution. SciPy is slow to import, so that waits until it is needed."""

    def critical_value(self, freedom: float) -> float:
        """How many standard errors a confidence interval reaches to each side."""
        return float(stats.t.ppf((1 + CONFIDENCE) / 2, freedom))

    def p_value(self, t: float, freedom: float) -> float:
        """Of a two-sided test."""
        return float(2 * stats.t.sf(abs(t), freedom))


@dataclass(frozen=True)
class Uncertainty:
    """What ± stands for: one of `SPREADS`."""

    kind: str = "sd"
    student: Student = field(default_factory=Student, compare=False)

    def __post_init__(self) -> None:
        if not isinstance(self.kind, str) or self.kind not in SPREADS:
            raise LabError(f'error takes "sd", "sem" or "ci", not {self.kind!r:.60}.')

    def __str__(self) -> str:
        return SPREADS[self.kind]

    def of(self, numbers: Sequence[float]) -> float:
        if self.kind == "sd":
            return deviation(numbers)
        factor = self.student.critical_value(len(numbers) - 1) if self.kind == "ci" else 1
        return factor * standard_error(numbers)


@dataclass(frozen=True)
class Estimate:
    """A mean, with the ends of its confidence interval."""

    mean: Any
    low: Any
    high: Any
    n: int


@dataclass(frozen=True)
class Comparison(Estimate):
    """The difference of two means. `n` counts the pairs, or else the values of both groups."""

    p: float
    paired: bool


def as_numbers(values: Sequence[Any]) -> list[float] | None:
    """Numbers as they are, or durations as seconds, with NaN for None. None if the values are neither."""
    if all(isinstance(value, int | float | None) for value in values):
        return [math.nan if value is None else value for value in values]
    if all(isinstance(value, datetime.timedelta | None) for value in values):
        return [math.nan if value is None else value.total_seconds() for value in values]
    return None


def like(values: Sequence[Any], number: float) -> Any:
    """A statistic of `as_numbers(values)`, as a duration if the values are durations."""
    is_duration = isinstance(values[0], datetime.timedelta) and math.isfinite(number)
    return datetime.timedelta(seconds=number) if is_duration else number


def average(numbers: Sequence[float]) -> float:
    """The mean. It is the same in any order of the numbers, and exact when they are all equal."""
    if numbers.count(numbers[0]) == len(numbers):
        return numbers[0] + 0  # the mean of several True is 1
    try:
        return math.fsum(numbers) / len(numbers)
    except ValueError, OverflowError:  # fsum refuses infinities of both signs, and sums that reach one
        return sum(numbers) / len(numbers)


def median(numbers: Sequence[float]) -> float:
    if any(map(math.isnan, numbers)):
        return math.nan
    ordered = sorted(numbers)
    return average([ordered[(len(ordered) - 1) // 2], ordered[len(ordered) // 2]])


def deviation(numbers: Sequence[float]) -> float:
    """The standard deviation of a population, which divides by n."""
    return math.dist(numbers, [average(numbers)] * len(numbers)) / math.sqrt(len(numbers))


def standard_error(numbers: Sequence[float]) -> float:
    """Of the mean of a sample of two or more."""
    return deviation(numbers) / math.sqrt(len(numbers) - 1)


def estimate(numbers: Sequence[float], student: Student) -> Estimate:
    mean, reach = average(numbers), Uncertainty("ci", student).of(numbers)
    return Estimate(mean, mean - reach, mean + reach, len(numbers))


def paired_test(first: Sequence[float], second: Sequence[float], student: Student) -> Comparison:
    differences = [a - b for a, b in zip(first, second, strict=True)]
    n = len(differences)
    return _test(average(differences), standard_error(differences), n - 1, student, n=n, paired=True)


def welch_test(first: Sequence[float], second: Sequence[float], student: Student) -> Comparison:
    """For two independent groups, whose sizes and variances may differ."""
    groups = [(standard_error(numbers), len(numbers)) for numbers in (first, second)]
    error = math.hypot(*(own for own, _ in groups))
    freedom = 1 / sum((own / error) ** 4 / (size - 1) for own, size in groups) if error > 0 else 1
    difference = average(first) - average(second)
    return _test(difference, error, freedom, student, n=len(first) + len(second), paired=False)


def _test(mean: float, error: float, freedom: float, student: Student, n: int, paired: bool) -> Comparison:
    reach = student.critical_value(freedom) * error
    t = mean / error if error else mean * math.inf  # 0 / 0 is NaN, as in SciPy
    return Comparison(mean, mean - reach, mean + reach, n, student.p_value(t, freedom), paired)
