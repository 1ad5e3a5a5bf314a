"""Numbers and durations that remember where they came from."""

import datetime
import functools
import math
import operator
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from typing import Any

from site_builder.content.basis import Basis, Source, recording_lines, recordings_of, rows_lines
from site_builder.content.digits import show
from site_builder.data.kinds import Exact, is_number, missing
from site_builder.errors import LabError

MOST_ORIGINS = 6  # of a calculated number; a pop-up has room for no more


@dataclass(frozen=True)
class Origin:
    """A statistic, a constant or the value of a call."""

    label: str  # stays the same when the page or the result changes
    detail: str
    value: float


@dataclass(frozen=True)
class Trail:
    """How a number came about."""

    origins: tuple[Origin, ...] = ()
    basis: Basis = frozenset()
    calculated: bool = True  # if not, it is the value of its one origin
    language: str = "en"


class Measure:
    """A number with a trail. Calculating with it gives another."""

    trail = Trail()
    spec: str | None = None  # a format, if the page has rounded it or it is a year

    def __str__(self) -> str:
        if missing(self):
            raise LabError(not_a_number(self))
        if self.trail.basis and not self.trail.origins and self.spec is None:
            return repr(bare(self))  # taken straight from a row, it may be part of a name
        return show(self, self.spec, self.trail.language)


class Real(Measure, float):
    pass


class Whole(Measure, int):
    pass


class Fixed(Measure, Exact):
    pass


class Duration(Measure, datetime.timedelta):
    def __str__(self) -> str:
        return show(self, self.spec, self.trail.language)


class Formatted(str):
    """What `fmt` gives: the text, and the value and format behind it."""

    value: Any
    spec: str


def is_quantity(value: object) -> bool:
    return is_number(value) or isinstance(value, datetime.timedelta)


def measure(value: Any, trail: Trail, spec: str | None = None) -> Any:
    """Anything that is neither a number nor a duration stays as it is."""
    if not is_quantity(value):
        return value
    number: Measure
    if isinstance(value, datetime.timedelta):
        number = Duration(value.days, value.seconds, value.microseconds)
    elif isinstance(value, Exact):
        number = Fixed(value.decimal)
    else:
        number = Whole(value) if isinstance(value, int) else Real(value)
    number.trail, number.spec = trail, spec
    return number


def derived(value: Any, operands: Iterable[Any], spec: str | None = None) -> Any:
    """A number that was calculated from these operands."""
    trails = [each.trail for each in operands if isinstance(each, Measure)]
    origins = tuple(dict.fromkeys(origin for trail in trails for origin in trail.origins))
    basis = frozenset[Source]().union(*(trail.basis for trail in trails))
    language = trails[0].language if trails else "en"
    return measure(value, Trail(origins[:MOST_ORIGINS], basis, language=language), spec)


def resting_on(value: Any, basis: Basis, language: str) -> Any:
    """The number, known to rest on these sources too."""
    trail = trail_of(value)
    if not trail.calculated or basis <= trail.basis or missing(value):
        return value
    wider = replace(trail, basis=trail.basis | basis, language=language)
    return measure(value, wider, getattr(value, "spec", None))


def rounding(function: Callable[..., Any]) -> Callable[..., Any]:
    """A number that a page has rounded prints with all the digits that are left."""

    @functools.wraps(function)
    def call(value: Any, *args: Any, **kwargs: Any) -> Any:
        number = function(value, *args, **kwargs)
        return derived(number, [value], "z,.15g" if isinstance(number, float) else None)

    return call


def counting(function: Callable[[Any], int]) -> Callable[[Any], int]:
    """The length of a list of numbers rests on what those numbers rest on."""

    @functools.wraps(function)
    def call(items: Any) -> int:
        count = function(items)
        numbers = items if isinstance(items, list | tuple) else ()
        trail = trail_of(derived(count, numbers))
        return measure(count, replace(trail, origins=())) if trail.basis else count

    return call


def bare(value: Any) -> Any:
    if isinstance(value, Duration):
        return datetime.timedelta(value.days, value.seconds, value.microseconds)
    if isinstance(value, Fixed):
        return Exact(value.decimal)
    return float(value) if isinstance(value, Real) else int(value) if isinstance(value, Whole) else value


def trail_of(value: object) -> Trail:
    return value.trail if isinstance(value, Measure) else Trail()


def provenance(number: object) -> str:
    """The text of a number's pop-up, which is empty if nothing is known of where it came from."""
    trail = trail_of(number)
    if not trail.calculated:
        lines = [trail.origins[0].label, trail.origins[0].detail]
    else:
        parts = [f"{each.label}: {show(each.value, None, trail.language)}" for each in trail.origins]
        lines = [*(["Calculated from", *parts] if parts else []), *rows_lines(trail.basis)]
    return "\n".join(lines + recording_lines(recordings_of(trail.basis)))


def not_a_number(number: object, label: str = "A value") -> str:
    causes = [origin.label for origin in trail_of(number).origins if missing(origin.value)]
    subject = f"The {causes[0]}" if causes else label
    return f"{subject} is NaN or missing. Mend the code that gives it, or select rows that have a value."


def _calculation(function: Callable[..., Any], reflected: bool = False) -> Callable[..., Any]:
    def calculate(*operands: Any) -> Any:
        operands = operands[::-1] if reflected else operands
        return derived(function(*map(bare, operands)), operands)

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
