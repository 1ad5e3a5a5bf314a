"""What lab code imports. It needs only the standard library, so it also runs in a reader's browser."""

import functools
import inspect
import os
from collections.abc import Callable, Coroutine, Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, Protocol, overload

if TYPE_CHECKING:
    from site_builder.data.results import Results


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
    gpus: int = 0
    tolerate: Sequence[type[Exception]] = ()


class Runtime(Protocol):
    """Whoever supplies steps and results: a worker of a build, or a reader's browser."""

    def step(self, function: Callable[..., Any], args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any: ...

    def results(self, name: str) -> Results: ...

    def workdir(self) -> Path: ...


# Set once, by a process that exists to run trials. Elsewhere a step is a plain call.
runtime: Runtime | None = None


@overload
def experiment[**P, R](function: Callable[P, R], /) -> Callable[P, R]: ...
@overload
def experiment[**P, R](
    *,
    title: str | None = None,
    grid: Grid | None = None,
    inputs: Sequence[Input] = (),
    alone: bool = False,
    timeout: float | None = None,
    gpus: int = 0,
    tolerate: Sequence[type[Exception]] = (),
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
    gpus: Any = 0,
    tolerate: Any = (),
) -> Any:
    """Marks a function that returns a dict of metrics, or a list of them, for each point of `grid`.

    Args:
        title: The default title of its figures and panels.
        grid: The values of each parameter, or a list of such dicts for a grid that is not a full product.
        inputs: What no tool can see: paths, and functions whose value changes when the input does.
        alone: Run each trial with nothing beside it, on all cores.
        timeout: Seconds allowed per trial, in place of the site's limit.
        gpus: How many devices each trial gets to itself.
        tolerate: Exceptions that are a trial's outcome, and no error of the build.
    """

    def mark(function: Any) -> Any:
        function.live_lab = TaskOptions(title, grid, inputs, alone, timeout, gpus, tolerate)
        return function

    return mark if function is None else mark(function)


@overload
def step[**P, R](function: Callable[P, R], /) -> Callable[P, R]: ...
@overload
def step[**P, R](
    *, inputs: Sequence[Input] = (), alone: bool = False, timeout: float | None = None, gpus: int = 0
) -> Callable[[Callable[P, R]], Callable[P, R]]: ...
def step(
    function: Any = None, /, *, inputs: Any = (), alone: Any = False, timeout: Any = None, gpus: Any = 0
) -> Any:
    """Marks a function that a build computes once per set of arguments, stores, and shares among trials."""

    def mark(function: Any) -> Any:
        def shared(*args: Any, **kwargs: Any) -> Any:
            return runtime.step(function, args, kwargs) if runtime else function(*args, **kwargs)

        async def shared_async(*args: Any, **kwargs: Any) -> Any:
            value = shared(*args, **kwargs)
            return await value if isinstance(value, Coroutine) else value

        wrapper = shared_async if inspect.iscoroutinefunction(function) else shared
        experiment(inputs=inputs, alone=alone, timeout=timeout, gpus=gpus)(function)
        vars(wrapper)["live_lab_body"] = function
        return functools.wraps(function)(wrapper)

    return mark if function is None else mark(function)


def results(name: str) -> Results:
    """The results of an experiment, as pages get them. Missing trials are run first."""
    if runtime:
        return runtime.results(name)
    from site_builder.hosts.project import results_of_nearest_site

    return results_of_nearest_site(name)


def workdir() -> Path:
    """A folder of this trial's or step's own, for checkpoints.

    It survives an interruption, and is empty again once anything that the task had used changes.
    Outside a build, each call gives a new temporary folder.
    """
    if runtime:
        return runtime.workdir()
    import tempfile

    return Path(tempfile.mkdtemp(prefix="live-lab-"))


def awaited(value: Any) -> Any:
    """What a call gave, once it has been run to its end if it was that of an `async def`."""
    if not isinstance(value, Coroutine):
        return value
    import asyncio

    return asyncio.run(value)
