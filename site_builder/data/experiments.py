"""An experiment as the build knows it: its parameters, its grid, and the rows that its trials give."""

import itertools
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from site_builder.data import values
from site_builder.data.kinds import Failure
from site_builder.data.rows import FAILED
from site_builder.sources.digests import digest

Point = dict[str, Any]


@dataclass(frozen=True)
class Parameter:
    name: str
    values: tuple[Any, ...]  # in the grid
    has_default: bool
    default: Any
    annotation: str


@dataclass(frozen=True)
class Experiment:
    name: str
    address: str  # "module:function"
    title: str
    parameters: tuple[Parameter, ...]
    grids: list[dict[str, list[Any]]]
    alone: bool
    timeout: float | None
    has_inputs: bool
    gpus: int = 0
    tolerate: Sequence[str] = ()  # dotted names of exception classes

    @classmethod
    def described(cls, address: str, description: dict[str, Any]) -> Experiment:
        """From what a worker's `describe` gave."""
        parameters = tuple(
            Parameter(values=_grid_values(description["grids"], each["name"]), **each)
            for each in description["parameters"]
        )
        fields: dict[str, Any] = {**description, "parameters": parameters}
        return cls(address.partition(":")[2], address, **fields)

    @property
    def function(self) -> str:
        return self.address.replace(":", ".")

    @cached_property
    def columns(self) -> tuple[str, ...]:
        """The parameters that the grid names."""
        return tuple(dict.fromkeys(name for grid in self.grids for name in grid))

    @cached_property
    def trials(self) -> dict[str, Point]:
        """The grid's points by key. A default is the same point whether or not the grid spells it out."""
        defaults = {each.name: repr(each.default) for each in self.parameters if each.has_default}
        trials = {}
        for grid in self.grids:
            names = sorted(grid)
            texts = [[_text(name, value, defaults) for value in grid[name]] for name in grid]
            order = [list(grid).index(name) for name in names]
            for point, parts in zip(
                itertools.product(*grid.values()), itertools.product(*texts), strict=True
            ):
                key = digest("".join([parts[index] for index in order]).encode())
                trials[key] = dict(zip(grid, point, strict=True))
        return trials

    @cached_property
    def points(self) -> list[Point]:
        """Each with all the columns, from the defaults where its own grid lacks one."""
        defaults = {each.name: each.default for each in self.parameters}
        blank = {name: defaults.get(name) for name in self.columns}
        return [blank | point for point in self.trials.values()]

    def rows(self, outcomes: Mapping[str, str | Failure]) -> Iterator[Point]:
        """From the trials' stored values, by key. A trial that is not among them gives no row."""
        for key, point in zip(self.trials, self.points, strict=True):
            outcome = outcomes.get(key, "[]")
            for metrics in values.loads(outcome) if isinstance(outcome, str) else [{FAILED: outcome}]:
                yield point | metrics


def call_text(name: str, point: Mapping[str, Any]) -> str:
    return f"{name}({', '.join(f'{key}={value!r}' for key, value in point.items())})"


def _text(name: str, value: Any, defaults: dict[str, str]) -> str:
    return "" if repr(value) == defaults.get(name) else f"{name}={value!a},"


def _grid_values(grids: list[dict[str, list[Any]]], name: str) -> tuple[Any, ...]:
    return tuple({repr(value): value for grid in grids for value in grid.get(name, ())}.values())
