"""An axis: its bounds, and ticks that a reader can read."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

from site_builder.content.charts import ticks
from site_builder.content.charts.graph import Axis, Scale, Tick
from site_builder.content.charts.options import AxisOptions
from site_builder.content.charts.rulers import Ruler
from site_builder.content.digits import is_date_format, show
from site_builder.content.rows import listed
from site_builder.content.wording import Wording, is_short
from site_builder.data.kinds import Exact
from site_builder.errors import LabError

MOST_TICKS = 8
PADDING = 0.05  # of the data's span, at each end
LOG_REACH = 5  # a log axis follows error bars down to this fraction of the lowest value, and no further
SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


def category_axis(title: str, names: Sequence[str], runs_downwards: bool = False) -> Axis:
    """The names stand at 0, 1, 2 and so on."""
    first, last = -0.5, len(names) - 0.5
    ends = (last, first) if runs_downwards else (first, last)
    return Axis(title, "category", ends, tuple(Tick(place, name) for place, name in enumerate(names)))


@dataclass(frozen=True)
class Measured:
    """A column whose values have places on a ruler, and so can be an axis."""

    name: str
    ruler: Ruler
    options: AxisOptions
    words: Wording

    def axis(
        self,
        title: str,
        values: Sequence[Any],
        levels: Sequence[float] = (),
        reaches: Sequence[float] = (),
        from_zero: bool = False,
    ) -> Axis:
        """It covers the values, the places of reference lines and, where it can, the ends of error bars."""
        by_place = {place: value for value in values if (place := self.ruler.place(value)) is not None}
        limits = self._limits()
        if self.options.is_log:
            self._check_log([*by_place, *levels, *(limits or ())])
            floor = min(by_place) / LOG_REACH
            reaches = [place for place in reaches if place > floor]
        ends = limits or self._padded([*by_place, *levels, *reaches], from_zero)
        if self.options.letter == "x" and not limits and self._serve_as_ticks(sorted(by_place)):
            marks = self._own_ticks(by_place)
        else:
            marks = self.round_ticks(min(ends), max(ends), list(by_place))
        return Axis(title, self._scale, ends, tuple(marks), self._unit)

    def round_ticks(self, low: float, high: float, places: Sequence[float]) -> list[Tick]:
        """Ticks that are no finer than the data's places: whole numbers get no halves, and days no hours."""
        if self.ruler.kind == "date":
            smallest = ticks.DAY if all(place % ticks.DAY == 0 for place in places) else 0
            return self._in_date_format(ticks.calendar_ticks(low, high, MOST_TICKS - 2, smallest))
        if self.ruler.kind == "time":
            chosen = ticks.clock_ticks(low, high, MOST_TICKS)
            return self._in_date_format(list(map(Tick, chosen, ticks.clock_texts(chosen), strict=True)))
        if self.options.is_log:
            chosen = ticks.log_ticks(low, high, MOST_TICKS)
            return [Tick(place, self._number_text([place])(place)) for place in chosen]
        are_whole = high - low > 1 and all(place == int(place) for place in places)
        chosen = ticks.linear_ticks(low, high, MOST_TICKS, smallest_step=are_whole)
        text = self._number_text(chosen)
        return [Tick(place, text(place)) for place in chosen]

    @property
    def _scale(self) -> Scale:
        if self.ruler.kind in ("date", "time"):
            return "date" if self.ruler.kind == "date" else "time"
        return "log" if self.options.is_log else "linear"

    @property
    def _spec(self) -> str:
        return self.words.spec(self.name) or ""

    @property
    def _unit(self) -> str:
        if self.ruler.unit:
            return f" {self.ruler.unit}"
        return "%" if self._spec.endswith("%") else ""

    def _limits(self) -> tuple[float, float] | None:
        if self.options.limits is None:
            return None
        match list(map(self.ruler.place_of_option, listed(self.options.limits))):
            case [float(start), float(end)] if start != end:
                return start, end
        raise LabError(
            f"{self.options.letter}_range takes [low, high], each {self.ruler.example}, "
            f"not {self.options.limits!r:.60}."
        )

    def _check_log(self, places: list[float]) -> None:
        option = f"log_{self.options.letter}"
        if self._scale != "log":
            raise LabError(f"{option}: a logarithmic axis cannot show a {self.ruler.kind}.")
        if min(places) <= 0:
            raise LabError(f"{option}: a logarithmic axis cannot show {show(min(places))}.")

    def _padded(self, places: list[float], from_zero: bool) -> tuple[float, float]:
        low, high = min(places), max(places)
        if self.options.is_log:
            factor = 10 ** ((math.log10(high) - math.log10(low)) * PADDING) if _differ(low, high) else 2
            return low / (max(factor, 2) if from_zero else factor), high * factor
        if from_zero and self._scale == "linear" and (low or high):
            low, high = min(low, 0), max(high, 0)
            padding = (high - low) * PADDING
            return low and low - padding, high and high + padding  # bars stand on zero, with no gap
        alone = {"date": ticks.DAY, "time": ticks.HOUR}.get(self.ruler.kind, abs(high) / 10 or 1)
        padding = (high - low) * PADDING if _differ(low, high) else alone
        return low - padding, high + padding

    def _serve_as_ticks(self, places: list[float]) -> bool:
        """A few short values with room between them, as a grid's are, are the best ticks."""
        if len(places) > MOST_TICKS or not ticks.are_well_spaced(places, self.options.is_log):
            return False
        if self.ruler.kind == "date":
            return all(place % ticks.DAY == 0 for place in places)
        return self.ruler.kind == "number" and all(map(is_short, places))

    def _own_ticks(self, by_place: dict[float, Any]) -> list[Tick]:
        def text(place: float) -> str:
            value = by_place[place]
            is_bare = self.ruler.kind == "number" and not isinstance(value, Exact)
            if is_bare and (not self._spec or self._unit == "%"):
                return self._number_text([place])(place)
            return self.words.key(self.name, value)

        return [Tick(place, text(place)) for place in sorted(by_place)]

    def _in_date_format(self, marks: list[Tick]) -> list[Tick]:
        """In the author's format, unless that would give two ticks one text."""
        if "%" not in self._spec or not is_date_format(self._spec):
            return marks
        texts = [self.words.show(ticks.moment(mark.place), self._spec) for mark in marks]
        if len(set(texts)) < len(texts):
            return marks
        return [Tick(mark.place, text) for mark, text in zip(marks, texts, strict=True)]

    def _number_text(self, places: Sequence[float]) -> Callable[[float], str]:
        """Writes these round numbers with the same count of decimals, which is the least that they need."""
        decimals = max(map(_decimals, places), default=0)
        largest = max(map(abs, places), default=0)
        suffix = self._unit if self.ruler.unit else ""
        if self._unit == "%":
            return lambda place: self.words.show(place, f"z,.{max(decimals - 2, 0)}%")
        is_extreme = largest >= 1e9 or 0 < largest < 1e-4
        if is_extreme and all(map(is_short, places)):
            return lambda place: self._as_power(place) + suffix
        if largest >= 1e6 and all(map(is_short, places)):
            return lambda place: (self.words.show(place / 1e6, "g") + "M" if place else "0") + suffix
        grouping = "," if not self._spec.endswith("g") or "," in self._spec else ""  # years have none
        return lambda place: self.words.show(place, f"z{grouping}.{decimals}f") + suffix

    def _as_power(self, number: float) -> str:
        """Such as 10⁻⁵ or 2.5×10⁹."""
        digits, _, exponent = f"{number:.3e}".partition("e")
        power = "10" + str(int(exponent)).translate(SUPERSCRIPTS)
        factor = self.words.show(float(digits), "zg")
        return {"0": "0", "1": power, "-1": f"-{power}"}.get(factor, f"{factor}×{power}")


def _decimals(number: float) -> int:
    return max(-int(Decimal(repr(number)).normalize().as_tuple().exponent), 0)


def _differ(low: float, high: float) -> bool:
    """Whether by more than the errors of rounding, between which there is no room for ticks."""
    return not math.isclose(low, high, rel_tol=1e-12)
