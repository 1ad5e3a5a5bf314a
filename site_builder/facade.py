"""What lab code imports. It needs only the standard library, so it also runs in a reader's browser."""

from __future__ import annotations

import functools
import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, ParamSpec, Protocol, TypeVar, overload

if TYPE_CHECKING:
    from site_builder.data.results import Results

P = ParamSpec("P")
R = TypeVar("R")

Grid = Mapping[str, Iterable[Any]] | Sequence[Mapping[str, Any]]
Input = str | os.PathLike[str] | Callable[[], object]


@dataclass(frozen=True)
class TaskOptions:
    """The arguments of a decorator, which it leaves on the function as `live_lab`."""

    title: str | None = None
    grid: Grid | None = None
    inputs: Sequence[Input] = ()
    alone: bool = False
    timeout: float | None = None


class Runtime(Protocol):
    """Whoever supplies steps and results: a worker of a build, or a reader's browser."""

    def step(self, function: Callable[..., Any], args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any: ...

    def results(self, name: str) -> Results: ...


# Set once, by a process that exists to run trials. Elsewhere a step is a plain call.
runtime: Runtime | None = None


@overload
def experiment(function: Callable[P, R], /) -> Callable[P, R]: ...
@overload
def experiment(
    *,
    title: str | None = None,
    grid: Grid | None = None,
    inputs: Sequence[Input] = (),
    alone: bool = False,
    timeout: float | None = None,
) -> Callable[[Callable[P, R]], Callable[P, R]]: ...
def experiment(
    function: Any = None,
    /,
    *,
    title: Any = None,
    grid: Any = None,
    inputs: Any = (),
    alone: Any = False,
    timeout: Any = None,
) -> Any:
    """Marks a function that returns a dict of metrics, or a list of them, for each point of `grid`.

    Args:
        title: The default title of its figures and panels.
        grid: The values of each parameter, or a list of such dicts for a grid that is not a full product.
        inputs: What no tool can see: paths, and functions whose value changes when the input does.
        alone: Run each trial with nothing beside it, on all cores.
        timeout: Seconds allowed per trial, in place of the site's limit.
    """

    def mark(function: Any) -> Any:
        function.live_lab = TaskOptions(title, grid, inputs, alone, timeout)
        return function

    return mark if function is None else mark(function)


@overload
def step(function: Callable[P, R], /) -> Callable[P, R]: ...
@overload
def step(
    *, inputs: Sequence[Input] = (), alone: bool = False, timeout: float | None = None
) -> Callable[[Callable[P, R]], Callable[P, R]]: ...
def step(function: Any = None, /, *, inputs: Any = (), alone: Any = False, timeout: Any = None) -> Any:
    """Marks a function that a build computes once per set of arguments, stores, and shares among trials."""

    def mark(function: Any) -> Any:
        @functools.wraps(experiment(inputs=inputs, alone=alone, timeout=timeout)(function))
        def shared(*args: Any, **kwargs: Any) -> Any:
            return runtime.step(function, args, kwargs) if runtime else function(*args, **kwargs)

        vars(shared)["live_lab_body"] = function
        return shared

    return mark if function is None else mark(function)


def results(name: str) -> Results:
    """The results of an experiment, as pages get them. Missing trials are run first."""
    if runtime:
        return runtime.results(name)
    from site_builder.hosts.project import results_of_nearest_site

    return results_of_nearest_site(name)
