"""The kinds of value that results hold beside Python's own, and how any value is told apart and ordered.

The browser runs this file too, so it needs only the standard library.
"""

import datetime
import math
import operator
from collections.abc import Callable, Hashable, Iterable, Mapping
from dataclasses import dataclass
from decimal import Decimal
from typing import Any, Self


class Exact(float):
    """A decimal, such as a price. It serves as a float, and keeps the digits that it was written with.

    Sums and products of decimals and integers are exact too.
    """

    decimal: Decimal

    def __new__(cls, digits: Decimal | str) -> Self:
        number = super().__new__(cls, digits)
        number.decimal = Decimal(digits)
        return number

    def __reduce__(self) -> tuple[Any, ...]:
        return Exact, (self.decimal,)

    def __repr__(self) -> str:
        return f"{self.decimal:f}"

    def __add__(self, other: Any) -> Any:
        return self._calculate(operator.add, other)

    def __sub__(self, other: Any) -> Any:
        return self._calculate(operator.sub, other)

    def __rsub__(self, other: Any) -> Any:
        return -self + other

    def __mul__(self, other: Any) -> Any:
        return self._calculate(operator.mul, other)

    def __neg__(self) -> Exact:
        return Exact(-self.decimal)

    def __abs__(self) -> Exact:
        return Exact(abs(self.decimal))

    __radd__ = __add__
    __rmul__ = __mul__

    def _calculate(self, function: Callable[[Any, Any], Any], other: Any) -> Any:
        if isinstance(other, Exact):
            return Exact(function(self.decimal, other.decimal))
        if type(other) is int:
            return Exact(function(self.decimal, other))
        return function(float(self), other)


class Category(str):
    """A text from a fixed list, such as "low", "medium" and "high". It sorts by its place in the list."""

    rank: int

    def __new__(cls, text: str, rank: int) -> Self:
        category = super().__new__(cls, text)
        category.rank = rank
        return category

    def __reduce__(self) -> tuple[Any, ...]:
        return Category, (str(self), self.rank)


@dataclass(frozen=True, order=True)
class Period:
    """A stretch of the calendar with a name, such as the month "2024-03" or the quarter "2024Q1"."""

    start: datetime.datetime
    text: str

    def __str__(self) -> str:
        return self.text


@dataclass(frozen=True, order=True)
class Interval:
    """The numbers or moments between two ends, such as a histogram's bin."""

    left: Any
    right: Any
    closed: str = "right"  # the ends that belong to it: "left", "right", "both" or "neither"

    def written(self, write: Callable[[Any], str], separator: str = ", ") -> str:
        opening = "[" if self.closed in ("left", "both") else "("
        closing = "]" if self.closed in ("right", "both") else ")"
        return f"{opening}{write(self.left)}{separator}{write(self.right)}{closing}"

    def __str__(self) -> str:
        return self.written(str)


@dataclass(frozen=True)
class Failure:
    """The outcome of a trial that raised an exception which its experiment tolerates."""

    name: str  # of the exception's class
    message: str = ""

    def __str__(self) -> str:
        return f"{self.name}: {self.message}" if self.message else self.name


def is_number(value: object) -> bool:
    """Whether it is an int or a float. NaN and the infinities are, and True and False are not."""
    return isinstance(value, int | float) and not isinstance(value, bool)


def is_finite(value: Any) -> bool:
    """Whether it is a number other than NaN and the infinities."""
    return is_number(value) and (isinstance(value, int) or math.isfinite(value))


def missing(value: object) -> bool:
    return value is None or (isinstance(value, float) and math.isnan(value))


def identity(value: Any) -> Hashable:
    """A key that equal values share. True is not 1, a list is its tuple, and all missing values are one."""
    if isinstance(value, str) or type(value) is int:
        return value
    if missing(value):
        return None
    if isinstance(value, bool):
        return (bool, value)
    if isinstance(value, Exact) and Decimal(repr(float(value))) != value.decimal:
        return value.decimal  # it has more digits than a float tells apart
    if isinstance(value, list | tuple):
        return tuple(map(identity, value))
    if isinstance(value, Mapping):
        return frozenset((identity(key), identity(item)) for key, item in value.items())
    if isinstance(value, set):
        return frozenset(map(identity, value))
    try:
        hash(value)
    except TypeError:
        return (type(value).__name__, repr(value))
    return value  # type: ignore[no-any-return]


def order(value: Any) -> tuple[Any, ...]:
    """A key that sorts any values: each kind in its natural order, and missing values last."""
    if missing(value):
        return (8,)
    if isinstance(value, int | float):
        return (0, value, value.decimal if isinstance(value, Exact) else value)
    if isinstance(value, datetime.date | Period):
        return (1, moment(value))
    if isinstance(value, datetime.time):
        return (2, moment(datetime.datetime.combine(datetime.date(2000, 1, 1), value)))
    if isinstance(value, datetime.timedelta):
        return (3, value)
    if isinstance(value, Interval):
        return (4, order(value.left), order(value.right))
    if isinstance(value, Category):
        return (5, value.rank, value)
    if isinstance(value, list | tuple):
        return (6, *map(order, value))
    return (7, str(value).casefold())


def moment(value: datetime.date | Period) -> datetime.datetime:
    """When it begins, without a time zone: in UTC if it has one."""
    if isinstance(value, Period):
        return value.start
    if not isinstance(value, datetime.datetime):
        return datetime.datetime(value.year, value.month, value.day)
    return value.replace(tzinfo=None) - (value.utcoffset() or datetime.timedelta())


def extreme[T](
    choose: Callable[[list[T]], T], items: Iterable[T], key: Callable[[T], Any] | None = None
) -> T:
    """What `choose`, which is min or max, picks. An item whose `key` is missing wins instead.

    Left to Python, a NaN would count only if it came first.
    """
    candidates = list(items)
    for item in candidates:
        if missing(key(item) if key else item):
            return item
    return choose(candidates)
