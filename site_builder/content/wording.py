"""How names and values read: the author's labels and formats, and shared decimals where there are none."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from site_builder.content.digits import show
from site_builder.content.rows import as_dict, is_number

MOST_DECIMALS = 6


@dataclass(frozen=True)
class Wording:
    labels: Mapping[Any, Any]
    formats: Mapping[str, str]

    def name(self, name: str) -> str:
        return str(self.labels.get(name, name))

    def key(self, name: str, value: Any) -> str:
        """A value that names a row, a column or a series. Its digits are kept, to tell it from others."""
        if isinstance(value, str | int | float | None) and value in self.labels:
            return str(self.labels[value])
        if value == "None" and None in self.labels:
            return str(self.labels[None])
        if isinstance(value, float) and math.isfinite(value) and name not in self.formats:
            return f"{value:,.10g}"
        return show(value, self.formats.get(name))


def wording(labels: Any, formats: Any, metrics: Iterable[str]) -> Wording:
    """One format in place of a dict is for all `metrics`. Both dicts may hold more than this table needs."""
    if isinstance(formats, str):
        formats = dict.fromkeys(metrics, formats)
    return Wording(
        as_dict(labels, "labels", '{"ap": "Average precision"}'),
        as_dict(formats, "formats", '{"ap": ".1%"}'),
    )


def is_short(number: float) -> bool:
    """Whether it looks chosen, as a grid's values are, and not measured."""
    return float(f"{number:.4g}") == number


def shared_format(values: Iterable[Any], spreads: Sequence[float]) -> str | None:
    """One format with four digits of the largest value (three beside a ±) and one of the smallest.

    None where the values are whole, or too far apart to share one.
    """
    sizes = {abs(value) for value in values if is_number(value) and 0 < abs(value) < math.inf}
    if not spreads and all(isinstance(size, int) for size in sizes):
        return None
    if spreads:
        sizes.add(max(spreads))
    largest, smallest = (math.floor(math.log10(size)) for size in (max(sizes), min(sizes)))
    usual = max((2 if spreads else 3) - largest, 0)
    decimals = max(usual, -smallest)
    if largest >= 15 or decimals > min(usual + 3, MOST_DECIMALS):
        return None
    sizes.update(spreads)
    while decimals and all(math.isclose(round(size, decimals - 1), size, rel_tol=1e-12) for size in sizes):
        decimals -= 1
    return f"z,.{decimals}f"
