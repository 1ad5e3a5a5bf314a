"""How names and values read: the author's labels and formats, and shared decimals where there are none."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from site_builder.content.digits import in_full, natural_format, show
from site_builder.content.rows import Rows, as_dict
from site_builder.data.kinds import is_number
from site_builder.errors import LabError

MOST_DECIMALS = 6


class Label(str):
    """The author's words, which may hold formulas between dollar signs. Text from results never does."""


@dataclass(frozen=True)
class Wording:
    labels: Mapping[Any, Any]
    formats: Mapping[str, str]  # the author's
    language: str = "en"
    natural: Mapping[str, str | None] = field(default_factory=dict)  # formats for years and moments

    def name(self, name: str) -> str:
        return Label(self.labels[name]) if name in self.labels else str(name)

    def spec(self, name: str) -> str | None:
        """A column's format: the author's, or else the one that its kind of value asks for."""
        return self.formats.get(name) or self.natural.get(name)

    def show(self, value: Any, spec: str | None = None) -> str:
        return show(value, spec, self.language)

    def key(self, name: str, value: Any) -> str:
        """A value that names a row, a column or a series. Its digits are kept, to tell it from others."""
        is_writable = isinstance(value, str | int | float | None)  # else the author gives its text
        written = value if is_writable else show(value)
        if written in self.labels:
            return Label(self.labels[written])
        if written == "None" and None in self.labels:
            return Label(self.labels[None])
        return in_full(value, None if isinstance(value, bool) else self.spec(name), self.language)


def wording(records: Rows, labels: Any, formats: Any, metrics: Iterable[str], language: str) -> Wording:
    """Both dicts may hold more than these rows need."""
    natural = {name: natural_format(name, [row.get(name) for row in records.rows]) for name in records.names}
    checked_labels = as_dict(labels, "labels", '{"ap": "Average precision"}')
    return Wording(checked_labels, checked_formats(formats, metrics), language, natural)


def checked_formats(formats: Any, metrics: Iterable[str]) -> Mapping[str, str]:
    """The option `formats` as a dict. One format in place of a dict is for all `metrics`."""
    if isinstance(formats, str):
        return dict.fromkeys(metrics, formats)
    checked = as_dict(formats, "formats", '{"ap": ".1%"}')
    for name in metrics:
        if not isinstance(checked.get(name), str | None):
            raise LabError(
                f'The format of {name!r} must be a text, such as ".2f", not {checked[name]!r:.60}.'
            )
    return checked


def is_short(number: float) -> bool:
    """Whether it looks chosen, as a grid's values are, and not measured."""
    return float(f"{number:.4g}") == number


def shared_format(values: Iterable[Any], spreads: Sequence[float], least_decimals: int = 0) -> str | None:
    """One format with four digits of the largest value (three beside a ±) and one of the smallest.

    None where the values are whole, or too far apart to share one.
    """
    sizes = {abs(value) for value in values if is_number(value) and 0 < abs(value) < math.inf}
    if not spreads and all(isinstance(size, int) for size in sizes):
        return f"z,.{least_decimals}f" if least_decimals else None
    if spreads:
        sizes.add(max(spreads))
    largest, smallest = (math.floor(math.log10(size)) for size in (max(sizes), min(sizes)))
    usual = max((2 if spreads else 3) - largest, 0)
    decimals = max(usual, -smallest)
    if not least_decimals and (largest >= 15 or decimals > min(usual + 3, MOST_DECIMALS)):
        return None
    sizes.update(spreads)
    while decimals and _fit(sizes, decimals - 1):
        decimals -= 1
    return f"z,.{max(decimals, least_decimals)}f"


def _fit(sizes: Iterable[float], decimals: int) -> bool:
    """Whether these decimals show all the digits that the numbers have."""
    return all(math.isclose(round(size, decimals), size, rel_tol=1e-12) for size in sizes)
