"""The one way that a value prints. The browser runs this file too, so it needs Babel only for `notation`."""

import datetime
import functools
import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from site_builder.data.kinds import Exact, Failure, Interval, Period, is_finite, is_number, missing
from site_builder.errors import LabError

DASH = "—"
TIME_PRECISIONS = ("minutes", "seconds", "milliseconds", "microseconds")  # formats for a time of day
LIKELY_YEARS = range(1900, 2101)
_TIMES = (datetime.date, datetime.time, datetime.timedelta, Period)  # whose `repr` is no text for a reader
_YEAR_IN_NAME = re.compile(r"(?<![a-z])year(?![a-z])", re.IGNORECASE)
_YEAR_AT_END = re.compile(r"""(?<![a-z])year(['"]\]|\(\))?$""", re.IGNORECASE)
_DATE_DIRECTIVE = re.compile(r"%[a-zA-Z]")


@dataclass(frozen=True)
class Notation:
    """How a language writes numbers and dates, as data that JSON can carry. The default is English."""

    decimal: str = "."
    group: str = ","
    percent: str = "{}%"
    months: Sequence[str] = ()  # empty where Python's own names serve
    short_months: Sequence[str] = ()
    days: Sequence[str] = ()
    short_days: Sequence[str] = ()


Language = str | Notation  # a locale, such as "de" or "pt_BR", or its notation


@functools.cache
def notation(language: str) -> Notation:
    """A locale's notation, with Latin digits. A locale that Babel does not know is written as English."""
    if language == "en":
        return Notation()
    from babel import Locale, UnknownLocaleError

    try:
        locale = Locale.parse(language.replace("-", "_"))
    except UnknownLocaleError, ValueError:
        return notation(language[: cut.start()]) if (cut := re.search("[-_]", language)) else Notation()
    signs, percent = locale.number_symbols["latn"], locale.percent_formats[None]
    months, days = locale.months["format"], locale.days["format"]
    return Notation(
        decimal=signs["decimal"],
        group=signs["group"],
        percent=f"{percent.prefix[0]}{{}}{percent.suffix[0]}",
        months=[months["wide"][month] for month in range(1, 13)],
        short_months=[months["abbreviated"][month] for month in range(1, 13)],
        days=[days["wide"][day] for day in range(7)],
        short_days=[days["abbreviated"][day] for day in range(7)],
    )


def show(value: Any, spec: str | None = None, language: Language = "en") -> str:
    """A value as plain text. A number takes a Python format, or else four digits (0.9346, 1,538, 2e-09).

    A date takes a format of `strftime`, or else is written as in ISO 8601. A format for another kind of
    value has no effect. A missing value is a dash, and strings stay as they are.
    """
    if missing(value):
        return DASH
    written = notation(language) if isinstance(language, str) else language
    if is_number(value) or (isinstance(value, bool) and spec is not None):
        return _localised(_number(value, spec), written)
    if isinstance(value, datetime.date | datetime.time):
        return _moment(value, spec, written)
    if isinstance(value, datetime.timedelta):
        return _duration(value, spec, written)
    if isinstance(value, Interval):
        return _interval(value, spec, written)
    if isinstance(value, list) and any(isinstance(item, _TIMES) for item in value):
        return f"[{', '.join(show(item, None, written) for item in value)}]"
    return value.name if isinstance(value, Failure) else str(value)


def in_full(value: Any, spec: str | None = None, language: Language = "en") -> str:
    """As `show`, for a value that names something. It keeps the digits that tell it from its neighbours."""
    if spec is None and isinstance(value, float) and not isinstance(value, Exact):
        spec = "z,.10g" if float(f"{value:.10g}") == value or abs(value) < 1e4 else "z,.15g"
    return show(value, spec, language)


def is_date_format(spec: str) -> bool:
    return spec in TIME_PRECISIONS or bool(_DATE_DIRECTIVE.search(spec))


def natural_format(name: str, values: Sequence[Any]) -> str | None:
    """The format that a column asks for by what it holds: years, or moments that share a precision."""
    first = next((value for value in values if not missing(value)), None)
    if isinstance(first, datetime.datetime | datetime.time):
        precisions = [precision for value in values if (precision := _precision(value))]
        return max(precisions, key=TIME_PRECISIONS.index, default=None)
    return "zg" if first is not None and _are_years(name, values) else None


def year_format(name: str, value: Any) -> str | None:
    """The format of a single number whose name ends in "year", as `row.year` and `FIRST_YEAR` do."""
    return "zg" if _YEAR_AT_END.search(name) and _are_years("year", [value]) else None


def _are_years(name: str, values: Sequence[Any]) -> bool:
    """A wrong yes costs only a thousands separator."""
    possible = range(1, 10_000) if _YEAR_IN_NAME.search(name) else LIKELY_YEARS
    if not all(missing(value) or _is_whole_in(value, possible) for value in values):
        return False
    return possible != LIKELY_YEARS or any(value % 100 for value in values if not missing(value))


def _is_whole_in(value: Any, numbers: range) -> bool:
    return is_finite(value) and value == int(value) and int(value) in numbers


def _number(value: float, spec: str | None) -> str:
    if isinstance(value, float) and math.isinf(value):
        return "∞" if value > 0 else "-∞"
    if spec is not None:
        return _formatted(value, spec)
    if isinstance(value, Exact):
        return f"{value.decimal:z,f}"
    if isinstance(value, int):
        return f"{value:,}"
    return f"{value:,.0f}" if 999.95 <= abs(value) < 1e15 else f"{value:z.4g}"


def _formatted(value: float, spec: str) -> str:
    try:
        if spec.endswith("d") and value == int(value):  # a mean of counts is a float
            return format(int(value), spec)
        if isinstance(value, Exact) and spec.endswith(("f", "%")):
            return format(value.decimal, spec if "." in spec else f"{spec[:-1]}.6{spec[-1]}")
        if isinstance(value, int) and abs(value) > 2**53 and spec.endswith("f"):
            return _formatted(Exact(str(value)), spec)  # a float would change its last digits
        return format(value, spec)
    except ValueError, AttributeError, OverflowError:
        raise LabError(
            f"{spec!r} is not a Python format for {show(value)}. Try '.2f', '.1%', ',.0f' or '.1e'."
        ) from None


def _localised(text: str, written: Notation) -> str:
    if written.decimal != "." or written.group != ",":
        text = text.translate({ord("."): written.decimal, ord(","): written.group})
    if not text.endswith("%"):
        return text
    digits = text.removesuffix("%").lstrip("+-")
    sign = text[: text.index(digits)]
    return sign + written.percent.format(digits)


def _moment(value: datetime.date | datetime.time, spec: str | None, written: Notation) -> str:
    if spec and _DATE_DIRECTIVE.search(spec):
        return value.strftime(_with_names(spec, value, written))
    precision = spec if spec in TIME_PRECISIONS else _precision(value)
    if isinstance(value, datetime.time):
        return value.isoformat(precision or "minutes")
    if isinstance(value, datetime.datetime):
        return value.isoformat(" ", precision) if precision else value.date().isoformat()
    return value.isoformat()


def _precision(value: object) -> str | None:
    """The coarsest that loses nothing. None for a day, which a frame holds as its midnight."""
    if not isinstance(value, datetime.datetime | datetime.time):
        return None
    if value.microsecond:
        return "microseconds" if value.microsecond % 1000 else "milliseconds"
    if value.second:
        return "seconds"
    return "minutes" if value.hour or value.minute or value.tzinfo else None


def _with_names(spec: str, value: datetime.date | datetime.time, written: Notation) -> str:
    """Puts in the names of the month and the weekday, which `strftime` would give in English."""
    if not written.months or not isinstance(value, datetime.date):
        return spec
    names = {
        "%B": written.months[value.month - 1],
        "%b": written.short_months[value.month - 1],
        "%A": written.days[value.weekday()],
        "%a": written.short_days[value.weekday()],
    }
    return re.sub("%.", lambda directive: names.get(directive[0], directive[0]), spec)


def _duration(value: datetime.timedelta, spec: str | None, written: Notation) -> str:
    """Such as "250 ms", "1.5 s" or "2 h 5 min". With a number's format, always in seconds."""
    if spec and not is_date_format(spec) and not spec.endswith("%"):
        return f"{show(value.total_seconds(), spec, written)} s"
    sign, seconds = "-" if value.days < 0 else "", abs(value.total_seconds())
    if 0 < seconds < 1:
        scale, unit = (1e3, "ms") if seconds >= 1e-3 else (1e6, "µs")
        return f"{sign}{show(seconds * scale, None, written)} {unit}"
    if seconds < 60:
        return f"{sign}{show(seconds, None, written)} s"
    minutes, rest = divmod(round(seconds, 1 if seconds < 3600 else 0), 60)
    hours, minutes = divmod(minutes, 60)
    days, hours = divmod(hours, 24)
    parts = {"d": days, "h": hours, "min": minutes, "s": rest}
    return sign + " ".join(f"{show(count, None, written)} {unit}" for unit, count in parts.items() if count)


def _interval(value: Interval, spec: str | None, written: Notation) -> str:
    def end(number: Any) -> str:
        ungrouped = "z.15g" if spec is None and is_number(number) else spec  # commas part the two ends
        return show(number, ungrouped, written)

    return value.written(end, "; " if written.decimal == "," else ", ")
