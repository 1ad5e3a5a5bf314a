"""Round places at which an axis is marked."""

import math
from collections.abc import Iterator, Sequence
from datetime import date, datetime, timedelta
from itertools import pairwise

from site_builder.content.charts.graph import Tick

EPOCH = datetime(1970, 1, 1)
MINUTE, HOUR, DAY = 60, 3600, 86_400
MONTH = 30.44 * DAY
CLOCK_STEPS = (
    *(1, 2, 5, 10, 15, 30),
    *(minutes * MINUTE for minutes in (1, 2, 5, 10, 15, 30)),
    *(hours * HOUR for hours in (1, 2, 3, 6, 12)),
    *(days * DAY for days in (1, 2, 7, 14)),
)
MONTH_STEPS = (1, 2, 3, 6, *(12 * digit * 10**power for power in range(4) for digit in (1, 2, 5)))
FIRST_MONDAY = 4 * DAY


def linear_ticks(low: float, high: float, most: int, smallest_step: float = 0) -> list[float]:
    """At most `most` multiples of a step of 1, 2 or 5 times a power of ten. `low` is below `high`."""
    rough = max((high - low) / most, smallest_step)
    power = math.floor(math.log10(rough))
    for digit in (1, 2, 5, 10, 20):
        step = float(f"{digit}e{power}")
        multiples = range(math.ceil(low / step - 1e-9), math.floor(high / step + 1e-9) + 1)
        if step >= smallest_step and len(multiples) <= most:
            break
    return [float(f"{multiple * digit}e{power}") for multiple in multiples]


def log_ticks(low: float, high: float, most: int) -> list[float]:
    """1, 2, 5, 10 and so on, thinned as the range widens. A narrow range has even steps."""
    powers = range(math.floor(math.log10(low)), math.ceil(math.log10(high)) + 1)
    for digits in ((1, 2, 5), (1, 3), (1,)):
        candidates = (float(f"{digit}e{power}") for power in powers for digit in digits)
        ticks = [tick for tick in candidates if low <= tick <= high]
        if len(ticks) <= most:
            break
    if len(ticks) < 3:
        return linear_ticks(low, high, min(most, 5))
    return ticks[:: math.ceil(len(ticks) / most)]


def are_well_spaced(places: Sequence[float], is_log: bool) -> bool:
    """Whether sorted places leave room for a label at each."""
    flat = [math.log(place) for place in places] if is_log else places
    return all(after - before >= (flat[-1] - flat[0]) / 12 for before, after in pairwise(flat))


def calendar_ticks(low: float, high: float, most: int, smallest_step: float = 0) -> list[Tick]:
    """Round dates and times between two counts of seconds, written as in ISO 8601."""
    rough = max((high - low) / most, smallest_step)
    if rough > CLOCK_STEPS[-1]:
        return list(_month_ticks(low, high, next(step for step in MONTH_STEPS if step * MONTH >= rough)))
    places = clock_ticks(low, high, most, smallest_step)
    shows_days = all(place % DAY == 0 for place in places)
    ticks, last_day = [], None
    for place, clock in zip(places, clock_texts(places), strict=True):
        day = moment(place).date().isoformat()
        ticks.append(Tick(place, day if shows_days else clock if day == last_day else f"{clock}\n{day}"))
        last_day = day
    return ticks


def clock_ticks(low: float, high: float, most: int, smallest_step: float = 0) -> list[float]:
    """Round counts of seconds, minutes, hours, days or weeks."""
    rough = max((high - low) / most, smallest_step)
    if rough < 0.5:
        return linear_ticks(low, high, most, smallest_step=0.001)
    step = next(step for step in CLOCK_STEPS if step >= rough)
    origin = FIRST_MONDAY if step >= 7 * DAY else 0
    multiples = range(math.ceil((low - origin) / step), math.floor((high - origin) / step) + 1)
    return [origin + multiple * step for multiple in multiples]


def clock_texts(places: Sequence[float]) -> list[str]:
    """Times of day, as exact as it takes to tell them apart."""
    exactness = "minutes"
    if any(place % MINUTE for place in places):
        exactness = "milliseconds" if any(place % 1 for place in places) else "seconds"
    return [moment(round(place, 3)).time().isoformat(exactness) for place in places]


def moment(seconds: float) -> datetime:
    """The date and time at a place, kept within the years that Python knows."""
    earliest, latest = ((end - EPOCH).total_seconds() for end in (datetime.min, datetime(9999, 12, 31)))
    return EPOCH + timedelta(seconds=min(max(seconds, earliest), latest))


def _month_ticks(low: float, high: float, step: int) -> Iterator[Tick]:
    first, last = (12 * end.year + end.month - 1 for end in (moment(low), moment(high)))
    for months in range(step * math.ceil(first / step), last + 1, step):
        year, month = divmod(months, 12)
        place = (date(year, month + 1, 1) - EPOCH.date()).total_seconds()
        if place >= low:
            yield Tick(place, f"{year}" if step >= 12 else f"{year}-{month + 1:02}")
