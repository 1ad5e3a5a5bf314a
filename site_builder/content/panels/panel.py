"""A panel as a page shows it, with every label, digit, tick and colour decided."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from site_builder.content.panels.controls import Control
from site_builder.content.panels.readings import Reading, View
from site_builder.content.panels.scales import Extent
from site_builder.content.panels.stored import Run
from site_builder.data.provider import Bundle


@dataclass(frozen=True)
class ReferenceLine:
    name: str
    value: float
    text: str


@dataclass(frozen=True)
class Coloring:
    """The control whose choices have a colour each, as they have in the site's figures."""

    control: int  # its index
    colors: Sequence[str]


@dataclass(frozen=True)
class Live:
    """What a reader's browser needs in order to run the experiment."""

    bundle: Bundle
    root: Path  # of the project


@dataclass(frozen=True)
class Panel:
    name: str  # of the experiment
    title: str
    controls: Sequence[Control]
    labels: Mapping[str, str]  # of the controls, the metrics, and the choices that are no numbers
    view: View
    highest_first: bool
    stored: Mapping[Run, Reading]
    start: Run
    suggestions: Mapping[str, Sequence[Run]]  # by the text of their button
    lines: Sequence[ReferenceLine]
    extents: Mapping[str, Extent]  # of "x" and "y", or empty without a plot
    coloring: Coloring | None
    live: Live | None
    is_cut_down: bool  # it was to be live, but this build lacks what a run would need

    @property
    def columns(self) -> list[str]:
        """The headings over a reading's cells."""
        return [self.labels[name] for name in (self.view.metric, *self.view.others)]

    def ranking(self) -> list[Run]:
        """The stored runs, best first. Those without a value come last."""

        def rank(run: Run) -> float:
            value = self.stored[run].value
            if value is None:
                return math.inf
            return -value if self.highest_first else value

        return sorted(self.stored, key=rank)

    def choice_label(self, control: Control, text: str) -> str:
        """How one of a control's listed values reads."""
        value = control.choices[text]
        if isinstance(value, int | float):
            return self.view.setting(value, control.holds_years)
        return self.labels[text]

    def span(self, control: Control) -> str:
        """The numbers that a reader may type, such as "1 to 64"."""
        return " to ".join(self.view.setting(bound, control.holds_years) for bound in control.bounds or ())
