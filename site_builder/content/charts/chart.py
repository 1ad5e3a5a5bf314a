"""A plot as a whole Plotly spec, and in words."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from site_builder.content.charts import axes
from site_builder.content.charts.colors import Style
from site_builder.content.charts.series import Plot
from site_builder.content.digits import show
from site_builder.content.rows import is_number
from site_builder.content.wording import Wording
from site_builder.errors import LabError, suggest
from site_builder.renderers.plotly import series_traces

KINDS = {"line": "Line chart", "scatter": "Scatter plot", "bar": "Bar chart"}
SERIES_DESCRIBED = 8


@dataclass(frozen=True)
class Chart:
    plot: Plot
    words: Wording
    kind: str
    spread: bool | str
    lines: Mapping[Any, float]
    log_x: bool
    log_y: bool
    x_range: Any
    y_range: Any

    def __post_init__(self) -> None:
        if self.kind not in tuple(KINDS):
            raise LabError(f"kind: there is no {self.kind!r} figure.{suggest(str(self.kind), KINDS)}")
        if self.spread not in (True, False, "bars", "band"):
            raise LabError(f'spread takes "bars", "band" or false, not {self.spread!r}.')
        for label, level in self.lines.items():
            if not is_number(level) or not math.isfinite(level):
                raise LabError(f"lines: {label!r} must be a number, not {level!r:.60}.")
        if self.plot.is_categorical and (self.log_x or self.x_range):
            raise LabError(f"log_x and x_range need numbers, and {self.plot.x!r} holds other values.")

    def spec(self, styles: list[Style]) -> series_traces.Spec:
        plot = self.plot
        data = [
            trace
            for series, style in zip(plot.series, styles, strict=True)
            for trace in series_traces.traces(plot, series, style, self.words, self.kind, self.spread)
        ]
        layout = {"xaxis": self._x_axis(), "yaxis": self._y_axis(), "showlegend": len(plot.series) > 1}
        if plot.color and not all(isinstance(series.value, str) for series in plot.series):
            layout["legend"] = {"title": {"text": series_traces.text(self.words.name(plot.color))}}
        lines = [{"name": self.words.name(label), "y": level} for label, level in self.lines.items()]
        return {"data": data, "layout": layout, "lines": lines}

    def caption(self) -> str:
        counts = sorted({len(point.rows) for point in self.plot.points})
        if counts == [1]:
            return f"{self._subject()}."
        runs = " to ".join(map(show, sorted({counts[0], counts[-1]})))
        spread = self.spread and any(point.spread for point in self.plot.points)
        return f"{self._subject()}: mean{' ± standard deviation' if spread else ''} of {runs} values each."

    def alt(self) -> str:
        sentences = [f"{KINDS[self.kind]} of {self._subject()}"]
        for series in self.plot.series[:SERIES_DESCRIBED]:
            spec = self.words.formats.get(series.metric)
            if drawn := [point for point in series.points if point.y is not None]:
                ends = (f"{show(point.y, spec)} at {show(point.x)}" for point in (drawn[0], drawn[-1]))
                sentences.append(
                    f"{series_traces.name(self.plot, series, self.words)}: {' to '.join(dict.fromkeys(ends))}"
                )
        sentences += [f"A line marks {self.words.name(name)} at {show(y)}" for name, y in self.lines.items()]
        return ". ".join(sentences) + "."

    def _subject(self) -> str:
        by = f", by {self.words.name(self.plot.color)}" if self.plot.color else ""
        return f"{self._y_title()} against {self.words.name(self.plot.x)}{by}"

    def _y_title(self) -> str:
        return ", ".join(map(self.words.name, self.plot.metrics))

    def _x_axis(self) -> series_traces.Spec:
        name, values = self.plot.x, [point.x for point in self.plot.points]
        title = self.words.name(name)
        if self.plot.is_categorical or self.kind == "bar":
            values = values if self.plot.is_categorical else sorted(values)
            return axes.category_axis(title, (self.words.key(name, value) for value in values))
        return axes.axis("x", title, values, self.log_x, self.x_range, self.words.formats.get(name))

    def _y_axis(self) -> series_traces.Spec:
        values = [*(point.y for point in self.plot.points), *self.lines.values()]
        spec = self.words.formats.get(self.plot.metrics[0])
        return axes.axis("y", self._y_title(), values, self.log_y, self.y_range, spec)
