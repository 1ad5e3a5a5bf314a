"""A control per parameter: the values that it lists, and the numbers that a reader may type."""

import ast
import contextlib
import datetime
import math
import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from site_builder.content.digits import natural_format, show
from site_builder.content.panels.readings import YEARS
from site_builder.data.experiments import Experiment, Parameter
from site_builder.data.kinds import is_finite
from site_builder.errors import LabError, suggest

REACH = 4  # default bounds reach this many times beyond the known values
SEEDS = (0, 9_999)  # a seed costs no time, so any will do
TIMES = datetime.date | datetime.time | datetime.timedelta


@dataclass(frozen=True)
class Control:
    """In the page and its address every setting is text. `choices` gives the value behind each text."""

    name: str
    choices: dict[str, Any]
    whole: bool
    bounds: tuple[float, float] | None = None

    @property
    def is_worded(self) -> bool:
        return all(isinstance(value, str) for value in self.choices.values())

    @property
    def holds_years(self) -> bool:
        return natural_format(self.name, list(self.choices.values())) == YEARS

    @property
    def kind(self) -> str:
        return "whole number" if self.whole else "number"

    def find(self, value: Any) -> str | None:
        """The text of a listed value. As in a grid, 2.0 finds 2 and a list finds a tuple."""
        text = self._texts.get(repr(value))
        if text is None:
            wanted = (value, tuple(value)) if isinstance(value, list) else (value,)
            return next((text for text, choice in self.choices.items() if choice in wanted), None)
        return text

    def text(self, value: Any) -> str:
        """The text of a value that a page asks for."""
        if (listed := self.find(value)) is not None:
            return listed
        if not self.bounds:
            raise LabError(f"The panel offers no {self.name}={value!r}.{suggest(str(value), self.choices)}")
        low, high = self.bounds
        if not is_finite(value) or not low <= value <= high or (self.whole and value != int(value)):
            raise LabError(f"{self.name}={value!r} is not a {self.kind} from {low} to {high}. See `bounds`.")
        return str(int(value) if self.whole else value)

    @cached_property
    def _texts(self) -> dict[str, str]:
        """By the `repr` of what finds them. A page names a date by writing it as it prints."""
        times = {repr(show(value)): text for text, value in self.choices.items() if isinstance(value, TIMES)}
        return times | {repr(value): text for text, value in self.choices.items()}


def controls_of(experiment: Experiment, live: bool, bounds: Mapping[str, Any]) -> list[Control]:
    """A parameter that is off the grid gets a control only if a reader can change it."""
    if bounds and not live:
        raise LabError("`bounds` limit the runs in a reader's browser, so they need live=true.")
    parameters = {parameter.name: parameter for parameter in experiment.parameters}
    for name in experiment.columns:  # those that the function takes as **kwargs
        parameters.setdefault(name, Parameter(name, (), False, None, ""))
    if unknown := [name for name in bounds if name not in parameters]:
        hint = suggest(str(unknown[0]), parameters)
        raise LabError(f"{experiment.name} has no parameter {unknown[0]!r} to bound.{hint}")
    controls = []
    for name, parameter in parameters.items():
        values = [point[name] for point in experiment.points if name in point]
        control = _control(parameter, values + (_further_values(parameter) if live else []), live, bounds)
        if values or control.bounds or len(control.choices) > 1:
            controls.append(control)
    return controls


def _further_values(parameter: Parameter) -> list[Any]:
    """What the signature offers beside the grid."""
    values = [parameter.default] if parameter.has_default else []
    if parameter.annotation == "bool" or isinstance(parameter.default, bool):
        return [*values, False, True]
    if literal := re.fullmatch(r"(?:\w+\.)?Literal(\[.*\])", parameter.annotation):
        with contextlib.suppress(ValueError, SyntaxError):  # members of an enum are not plain data
            values += ast.literal_eval(literal[1])
    return values


def _control(parameter: Parameter, known: list[Any], live: bool, bounds: Mapping[str, Any]) -> Control:
    values = list({repr(value): value for value in known}.values())
    numbers = [value for value in values if is_finite(value)]
    whole = "float" not in parameter.annotation and all(isinstance(number, int) for number in numbers)
    numeric = bool(values) and len(numbers) == len(values)
    if numeric:
        values = sorted(set(numbers))
    limits = None
    if parameter.name in bounds:
        limits = _given_bounds(parameter.name, bounds[parameter.name], values)
    elif live and numeric and "Literal" not in parameter.annotation:
        limits = _default_bounds(parameter.name, numbers, whole)
    return Control(parameter.name, _by_text(values), whole, limits)


def _by_text(values: list[Any]) -> dict[str, Any]:
    choices = {str(value): value for value in values}
    return choices if len(choices) == len(values) else {repr(value): value for value in values}  # 1 and "1"


def _given_bounds(name: str, given: Any, values: list[Any]) -> tuple[float, float] | None:
    if given is None:
        return None
    if not any(value is None or is_finite(value) for value in values):
        raise LabError(f"{name!r} is not a number, so it cannot have bounds.")
    match given:
        case [low, high] if is_finite(low) and is_finite(high) and low <= high:
            return low, high
    raise LabError(f"The bounds of {name!r} must be [lowest, highest] or none, not {given!r}.")


def _default_bounds(name: str, numbers: list[float], whole: bool) -> tuple[float, float]:
    low, high = min(numbers), max(numbers)
    if whole and ("seed" in name.split("_") or name == "random_state"):
        return min(low, SEEDS[0]), max(high, SEEDS[1])
    if low == high == 0:
        return 0, 10 if whole else 1
    low, high = min(low / REACH, low * REACH), max(high / REACH, high * REACH)
    return (math.ceil(low), math.floor(high)) if whole else (low, high)
