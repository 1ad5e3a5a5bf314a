"""Where a value lies on an axis: numbers, dates, times of day and durations all become plain numbers."""

import contextlib
import re
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta, tzinfo
from typing import Any

from site_builder.content.charts.ticks import DAY, EPOCH, HOUR, MINUTE
from site_builder.data.kinds import Period, is_number, missing

UNITS = {"µs": 1e-6, "ms": 1e-3, "s": 1, "min": MINUTE, "h": HOUR, "d": DAY}
LARGEST = 1e300  # beyond this, the span of an axis would overflow
ISO_DATE = re.compile(r"\d{4}-\d\d-\d\d(?:[T ]|$)")
EXAMPLES = {
    "number": "a number",
    "date": 'a date such as "2024-03-01"',
    "time": 'a time such as "14:30"',
    "duration": "a number of seconds",
}


@dataclass(frozen=True)
class Ruler:
    kind: str  # "number", "date", "time" or "duration"
    unit: str = ""  # in which durations are counted
    zone: tzinfo | None = None  # in which dates that have a time zone are shown

    @property
    def example(self) -> str:
        """How an author writes a value for this ruler in an option."""
        return EXAMPLES[self.kind]

    def place_of_option(self, value: Any) -> float | None:
        """As `place`. A page can write only numbers and text, so those also stand for durations and times."""
        if self.kind == "duration" and is_number(value):
            return float(value) / UNITS[self.unit] if abs(value) < LARGEST else None
        if self.kind == "time" and isinstance(value, str):
            with contextlib.suppress(ValueError):
                value = time.fromisoformat(value)
        return self.place(value)

    def place(self, value: Any) -> float | None:
        """None for a value that is missing, infinite or of another kind."""
        value = _as_date(value)
        if _kind(value) != self.kind:
            return None
        if isinstance(value, timedelta):
            return value.total_seconds() / UNITS[self.unit]
        if isinstance(value, time):
            return (datetime.combine(EPOCH, value, tzinfo=None) - EPOCH).total_seconds()
        if isinstance(value, datetime):
            local = value.astimezone(self.zone) if value.tzinfo and self.zone else value
            return (local.replace(tzinfo=None) - EPOCH).total_seconds()
        if isinstance(value, date):
            return (value - EPOCH.date()).total_seconds()
        return float(value) if abs(value) < LARGEST else None

    def known_place(self, value: Any) -> float:
        """For a value that has been seen to have one."""
        place = self.place(value)
        assert place is not None
        return place

    def length(self, difference: Any) -> float | None:
        """How far apart two values lie that differ by this much, such as a spread."""
        if isinstance(difference, timedelta):
            return difference.total_seconds() / UNITS.get(self.unit, 1)
        return self.place(difference)


def ruler(values: Iterable[Any]) -> Ruler | None:
    """The ruler that measures all the values that are not missing. None if they are names, or are mixed."""
    present = [_as_date(value) for value in values if not missing(value)]
    kind, *others = set(map(_kind, present)) or {"number"}
    if others or kind is None:
        return None
    if kind == "duration":
        longest = max(abs(value.total_seconds()) for value in present)
        fitting = [unit for unit, seconds in UNITS.items() if longest >= 3 * seconds]
        return Ruler(kind, unit=fitting[-1] if fitting else "µs")
    zones = (value.tzinfo for value in present if isinstance(value, datetime) and value.tzinfo)
    return Ruler(kind, zone=next(zones, None))


def _kind(value: Any) -> str | None:
    if is_number(value):
        return "number"
    kinds = {date: "date", time: "time", timedelta: "duration"}
    return next((kind for type_, kind in kinds.items() if isinstance(value, type_)), None)


def _as_date(value: Any) -> Any:
    """A period counts as its start, and text in ISO 8601, as a CSV file gives it, as that date."""
    if isinstance(value, Period):
        return value.start
    if isinstance(value, str) and ISO_DATE.match(value):
        with contextlib.suppress(ValueError):
            return datetime.fromisoformat(value)
    return value
