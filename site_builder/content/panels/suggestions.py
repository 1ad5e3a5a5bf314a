"""The settings that a page asks for: where the controls start, and the runs behind each button."""

import itertools
import math
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from site_builder.content.panels.controls import Control
from site_builder.content.panels.stored import Run
from site_builder.errors import LabError, suggest

MAX_RUNS = 50  # in a panel's table, and so in one suggestion


@dataclass(frozen=True)
class Offer:
    """The runs that a panel can show."""

    controls: Sequence[Control]
    stored: Collection[Run]
    live: bool

    def start(self, defaults: Mapping[str, Any], given: Mapping[str, Any]) -> Run:
        """The stored run nearest to the defaults and to `given`. A live panel may then leave the grid."""
        wanted = self._texts(given)
        usual = [each.find(defaults[each.name]) if each.name in defaults else None for each in self.controls]
        asked = [wanted.get(control.name) for control in self.controls]
        nearest = max(self.stored, key=lambda run: (_agreement(run, asked), _agreement(run, usual)))
        return self._run(nearest, wanted)

    def runs(self, text: str, asked: Any, start: Run) -> list[Run]:
        """One suggestion: a dict of settings, in which a list stands for each of its values, or several."""
        grids = [asked] if isinstance(asked, Mapping) else asked
        try:
            if not (isinstance(grids, list | tuple) and grids and all(isinstance(g, Mapping) for g in grids)):
                raise LabError(f"Give a dict of settings or a list of such dicts, not {asked!r}.")
            axes = [{name: self._values(name, value) for name, value in grid.items()} for grid in grids]
            count = sum(math.prod(map(len, each.values())) for each in axes)
            if not 0 < count <= MAX_RUNS:
                raise LabError(f"It has {count:,} runs, and may have from 1 to {MAX_RUNS}.")
            return [
                self._run(start, self._texts(dict(zip(each, values, strict=True))))
                for each in axes
                for values in itertools.product(*each.values())
            ]
        except LabError as error:
            raise LabError(f"In the suggestion {text!r}: {error}") from None

    def nearest(self, run: Run) -> Run:
        """The stored run that shares the most settings with this one."""
        return max(self.stored, key=lambda stored: _agreement(stored, run))

    def stored_controls(self) -> list[Control]:
        """The controls with only the values that stored runs have."""
        controls = []
        for control, texts in zip(self.controls, map(set, zip(*self.stored, strict=True)), strict=True):
            choices = {text: value for text, value in control.choices.items() if text in texts}
            controls.append(replace(control, choices=choices, bounds=None))
        return controls

    def _values(self, name: str, value: Any) -> Sequence[Any]:
        several = isinstance(value, list | tuple | range) and self._control(name).find(value) is None
        return value if several else [value]

    def _texts(self, settings: Mapping[str, Any]) -> dict[str, str]:
        return {name: self._control(name).text(value) for name, value in settings.items()}

    def _control(self, name: str) -> Control:
        controls = {control.name: control for control in self.controls}
        if name not in controls:
            raise LabError(f"The panel has no control {name!r}.{suggest(str(name), controls)}")
        return controls[name]

    def _run(self, base: Run, changes: Mapping[str, str]) -> Run:
        settings = {each.name: text for each, text in zip(self.controls, base, strict=True)} | dict(changes)
        run = tuple(settings.values())
        if run not in self.stored and not self.live:
            point = ", ".join(f"{name}={text}" for name, text in settings.items())
            raise LabError(f"{point} is not on the grid. Add it there, or set live=true.")
        return run


def _agreement(run: Run, texts: Sequence[str | None]) -> int:
    return sum(ours == theirs for ours, theirs in zip(run, texts, strict=True))
