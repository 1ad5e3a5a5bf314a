"""A Plotly axis whose ticks a reader can read."""

import math
from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import Any

from site_builder.content.digits import show
from site_builder.content.rows import is_number, listed
from site_builder.content.wording import is_short
from site_builder.errors import LabError
from site_builder.renderers.plotly.series_traces import Spec, text

MOST_TICKS = 8


def axis(letter: str, title: str, values: Iterable[Any], log: bool, limits: Any, spec: str | None) -> Spec:
    numbers = sorted({value for value in values if is_number(value) and math.isfinite(value)})
    ends = _ends(letter, limits)
    percent = spec is not None and spec.endswith("%")
    found: Spec = {"title": {"text": text(title)}, "type": "log" if log else "linear"}
    if log and (lowest := min(numbers[:1] + ends, default=1)) <= 0:
        raise LabError(f"log_{letter}: a logarithmic axis cannot show {show(lowest)}.")
    if ends:
        found["range"] = [math.log10(end) for end in ends] if log else ends
    if letter == "x" and not ends and _make_good_ticks(numbers, log):
        ticks = numbers
    else:
        ticks = _round_numbers(sorted(ends) or numbers) if log else []
    if ticks:
        return found | {"tickvals": ticks, "ticktext": [_tick(tick, spec) for tick in ticks]}
    return found | ({"tickformat": "~%"} if percent else {})


def category_axis(title: str, categories: Iterable[str]) -> Spec:
    order = list(dict.fromkeys(map(text, categories)))
    return {"title": {"text": text(title)}, "type": "category", "categoryarray": order, "showgrid": False}


def _ends(letter: str, limits: Any) -> list[float]:
    ends = listed(limits)
    if ends and (len(ends) != 2 or not all(is_number(end) and math.isfinite(end) for end in ends)):
        raise LabError(f"{letter}_range takes [low, high], not {limits!r:.60}.")
    return ends


def _make_good_ticks(numbers: Sequence[float], log: bool) -> bool:
    """A few short values with room between them, as a grid's are, serve best as the ticks themselves."""
    if not 1 < len(numbers) <= MOST_TICKS or not all(map(is_short, numbers)):
        return False
    places = [math.log(number) for number in numbers] if log else numbers
    return min(b - a for a, b in pairwise(places)) >= (places[-1] - places[0]) / 12


def _round_numbers(numbers: Sequence[float]) -> list[float]:
    """Ticks for a log axis: 1, 2, 5, 10 …, thinned as the range widens. None if it is too narrow."""
    if not numbers:
        return []
    low, high = numbers[0] / 1.2, numbers[-1] * 1.2
    powers = range(math.floor(math.log10(low)), math.ceil(math.log10(high)) + 1)
    for digits in ((1, 2, 5), (1, 3), (1,)):
        ticks = [tick for power in powers for d in digits if low <= (tick := float(f"{d}e{power}")) <= high]
        if len(ticks) <= MOST_TICKS:
            break
    return ticks[:: math.ceil(len(ticks) / MOST_TICKS)] if len(ticks) >= 3 else []


def _tick(value: float, spec: str | None) -> str:
    if spec is not None and spec.endswith("%"):
        return f"{100 * value:g}%"
    if spec is None and abs(value) >= 1e6:
        return f"{value / 1e6:g}M" if abs(value) < 1e9 else f"{value:g}"
    return show(value, spec)
