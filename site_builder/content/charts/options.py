"""How the author wants a figure drawn, checked."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from site_builder.data.kinds import is_finite
from site_builder.errors import LabError, suggest

KINDS = {"line": "Line chart", "scatter": "Scatter plot", "bar": "Bar chart", "heatmap": "Heat map"}


@dataclass(frozen=True)
class AxisOptions:
    letter: str  # "x" or "y", as in the names of the options
    is_log: bool = False
    limits: Any = None

    @property
    def is_set(self) -> bool:
        return self.is_log or self.limits is not None


@dataclass(frozen=True)
class ChartOptions:
    kind: str
    spread: bool | str
    lines: Mapping[Any, Any]
    x: AxisOptions
    y: AxisOptions
    height: int | None

    def __post_init__(self) -> None:
        if self.kind not in tuple(KINDS):
            raise LabError(f"kind: there is no {self.kind!r} figure.{suggest(str(self.kind), KINDS)}")
        if self.spread not in (True, False, "bars", "band"):
            raise LabError(f'spread takes "bars", "band" or false, not {self.spread!r}.')
        if self.kind == "heatmap" and (self.lines or self.x.is_set or self.y.is_set):
            raise LabError("A heat map has a cell for each value, and takes no lines, log axes or ranges.")


def checked_height(height: Any) -> int | None:
    if height is None:
        return None
    if not is_finite(height) or not 50 <= height <= 5000:
        raise LabError(f"height takes 50 to 5,000 pixels, not {height!r:.60}.")
    return int(height)
