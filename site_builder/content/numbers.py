"""Numbers that remember where they came from."""

from __future__ import annotations

import functools
import math
import operator
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from site_builder.content.digits import missing, show
from site_builder.data.results import Results, describe, deviation
from site_builder.errors import LabError

MOST_ORIGINS = 6  # of a calculated number; a tooltip has room for no more


@dataclass(frozen=True)
class Origin:
    label: str  # stays the same when the page or the result changes
    detail: str
    value: float


class Measure:
    """A float or an int with its origins. Calculating with it gives another."""

    origins: tuple[Origin, ...] = ()
    calculated = False
    spec: str | None = None  # a format, if the page has rounded it

    def __str__(self) -> str:
        if missing(self):
            raise LabError(not_a_number(self))
        return show(self, self.spec)


class Real(Measure, float):
    pass


class Whole(Measure, int):
    pass


class Formatted(str):
    """What `fmt` gives: the text, and the number behind it."""

    number: float


def measure(value: Any, *origins: Origin, calculated: bool = False) -> Any:
    """Anything that is not a number stays as it is."""
    if isinstance(value, bool) or not isinstance(value, int | float):
        return value
    number = Whole(value) if isinstance(value, int) else Real(value)
    number.origins, number.calculated = tuple(dict.fromkeys(origins))[:MOST_ORIGINS], calculated
    return number


def rounding(function: Callable[..., Any]) -> Callable[..., Any]:
    """A number that a page has rounded prints with all the digits that are left."""

    @functools.wraps(function)
    def call(value: Any, *args: Any, **kwargs: Any) -> Any:
        number = measure(function(value, *args, **kwargs), *origins_of(value), calculated=True)
        if isinstance(number, Real):
            number.spec = "z,.15g"
        return number

    return call


def bare(value: Any) -> Any:
    return float(value) if isinstance(value, Real) else int(value) if isinstance(value, Whole) else value


def origins_of(value: object) -> tuple[Origin, ...]:
    return value.origins if isinstance(value, Measure) else ()


def provenance(number: object) -> str:
    """The text of a number's tooltip, which is empty if its origin is not known."""
    if isinstance(number, Measure) and number.calculated and number.origins:
        return "\n".join(["Calculated from", *(f"{o.label}: {show(o.value)}" for o in number.origins)])
    return "".join(f"{origin.label}\n{origin.detail}" for origin in origins_of(number))


def not_a_number(number: object, label: str = "A value") -> str:
    causes = [origin.label for origin in origins_of(number) if missing(origin.value)]
    subject = f"The {causes[0]}" if causes else label
    return f"{subject} is NaN or missing. Mend the code that gives it, or select rows that have a value."


def fmt(value: Any, spec: str) -> Any:
    if missing(value):
        return measure(math.nan)
    if not isinstance(value, int | float):
        raise LabError(f"fmt needs a number, and was given {value!r:.60}.")
    text = Formatted(show(value, spec))
    text.number = value
    return text


class MeasuredResults(Results):
    """Results whose statistics are Measures."""

    def mean(self, metric: str, /, **params: Any) -> float:
        return self._measure("mean ", super().mean(metric, **params), metric, params)

    def std(self, metric: str, /, **params: Any) -> float:
        return self._measure("standard deviation of ", super().std(metric, **params), metric, params)

    def min(self, metric: str, /, **params: Any) -> float:
        return self._measure("lowest ", super().min(metric, **params), metric, params)

    def max(self, metric: str, /, **params: Any) -> float:
        return self._measure("highest ", super().max(metric, **params), metric, params)

    def value(self, metric: str, /, **params: Any) -> Any:
        value = super().value(metric, **params)
        if isinstance(value, int | float) or value is None:
            return self._measure("", math.nan if value is None else value, metric, params)
        return value

    def _measure(self, statistic: str, value: float, metric: str, params: dict[str, Any]) -> float:
        selected = self.where(**params)
        numbers = selected.numbers(metric)
        label = f"{statistic}{metric} in {self.experiment}"
        if selected.selection:
            label += f" ({describe(sorted(selected.selection, key=lambda pair: pair[0]))})"
        detail = f"{len(numbers):,} values" if len(numbers) > 1 else "1 value"
        if (low := min(numbers)) != (high := max(numbers)):
            detail += f" from {show(low)} to {show(high)}, standard deviation {show(deviation(numbers))}"
        number: float = measure(value, Origin(label, detail, value))
        return number


def _calculation(function: Callable[..., Any], reflected: bool = False) -> Callable[..., Any]:
    def calculate(*operands: Any) -> Any:
        operands = operands[::-1] if reflected else operands
        origins = (origin for operand in operands for origin in origins_of(operand))
        return measure(function(*map(bare, operands)), *origins, calculated=True)

    return calculate


def _comparison(function: Callable[[Any, Any], Any]) -> Callable[[Any, Any], Any]:
    """A NaN is neither above nor below anything, which would quietly pick a branch or a winner."""

    def compare(left: Any, right: Any) -> Any:
        for side in (left, right):
            if isinstance(side, float) and math.isnan(side):
                raise LabError(not_a_number(side))
        return function(bare(left), bare(right))

    return compare


def _define_operators() -> None:
    for name in ("add", "sub", "mul", "truediv", "floordiv", "mod", "pow"):
        setattr(Measure, f"__{name}__", _calculation(getattr(operator, name)))
        setattr(Measure, f"__r{name}__", _calculation(getattr(operator, name), reflected=True))
    for name, function in (("neg", operator.neg), ("abs", abs), ("round", round)):
        setattr(Measure, f"__{name}__", _calculation(function))
    for name in ("lt", "le", "gt", "ge"):
        setattr(Measure, f"__{name}__", _comparison(getattr(operator, name)))


_define_operators()
