"""The ends and ticks of a panel's axes. The browser runs this file too, for a run beyond the stored ones."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any

from site_builder.content.charts.ticks import linear_ticks, log_ticks
from site_builder.content.panels.readings import View

MARGIN = 0.06  # of the values' range, left free at each end
MOST_TICKS = 7


@dataclass(frozen=True)
class Extent:
    """The least and the greatest place that an axis must show."""

    name: str  # of the parameter or metric
    log: bool
    least: float
    greatest: float

    def including(self, places: Iterable[float]) -> Extent:
        places = [self.least, self.greatest, *places]
        return replace(self, least=min(places), greatest=max(places))

    def scale(self, view: View) -> dict[str, Any]:
        """The axis's `low` and `high` ends, and its `ticks`, each with a `value` and a `text`."""
        low, high = self._ends()
        places = (log_ticks if self.log else linear_ticks)(low, high, MOST_TICKS)
        ticks = [{"value": place, "text": view.tick(self.name, place)} for place in places]
        return {"low": low, "high": high, "ticks": ticks}

    def _ends(self) -> tuple[float, float]:
        if self.log:
            factor = (self.greatest / self.least) ** MARGIN if self.greatest > self.least else 2
            return self.least / factor, self.greatest * factor
        if math.isclose(self.least, self.greatest):
            margin = abs(self.greatest) / 10 or 1
        else:
            margin = MARGIN * (self.greatest - self.least)
        return self.least - margin, self.greatest + margin
