"""What a panel shows of one run. The browser runs this file too, so both kinds of run read alike."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from site_builder.content.digits import show


@dataclass(frozen=True)
class View:
    metric: str
    others: Sequence[str]  # the metrics in the table's further columns
    x: str | None
    formats: Mapping[str, str]

    def reading(self, rows: Sequence[Mapping[str, Any]]) -> dict[str, Any]:
        """The table's cells and the plot's points. A curve is ranked by its last row."""
        last = {name: value for row in rows for name, value in row.items()}
        points = [(_finite(row.get(self.x)), _finite(row.get(self.metric))) for row in rows if self.x]
        return {
            "value": _finite(last.get(self.metric)),
            "cells": [show(last.get(name), self.formats.get(name)) for name in (self.metric, *self.others)],
            "points": [point for point in points if None not in point],
        }


def _finite(value: object) -> float | None:
    """JSON holds neither NaN nor infinity, and a chart has no place for them."""
    return float(value) if isinstance(value, int | float) and abs(value) < 1e308 else None
