"""Reads an experiment's options and signature, and refuses a grid that cannot run."""

import datetime
import inspect
import itertools
import math
from collections.abc import Iterable, Mapping
from typing import Any

from site_builder.errors import LabError, suggest
from site_builder.facade import TaskOptions

MAX_TRIALS = 500_000
TIMES = (datetime.date, datetime.datetime, datetime.time, datetime.timedelta)


def describe(function: Any, signature: inspect.Signature, name: str) -> dict[str, Any]:
    options = options_of(function, name)
    grids = _grids(options.grid, name)
    for grid in grids:
        _check_fit(grid, signature, name)
    named = [p for p in signature.parameters.values() if p.kind not in (p.VAR_POSITIONAL, p.VAR_KEYWORD)]
    return {
        "title": str(options.title or name),
        "parameters": [_parameter(parameter) for parameter in named],
        "grids": grids,
        **scheduling(function, name),
        "tolerate": [dotted_name(each) for each in _tolerated(options.tolerate, name)],
    }


def scheduling(function: Any, name: str) -> dict[str, Any]:
    """The options that say how its tasks are run."""
    options = options_of(function, name)
    return {
        "alone": bool(options.alone),
        "timeout": options.timeout,
        "has_inputs": bool(options.inputs),
        "gpus": options.gpus,
    }


def dotted_name(cls: type) -> str:
    return f"{cls.__module__}.{cls.__qualname__}"


def _tolerated(given: Any, name: str) -> list[type]:
    classes = list(given) if isinstance(given, list | tuple | set) else [given]
    if odd := [each for each in classes if not (isinstance(each, type) and issubclass(each, Exception))]:
        raise LabError(
            f"{name} can tolerate only classes of exceptions, such as MemoryError, not {odd[0]!r}."
        )
    return classes


def options_of(function: Any, name: str) -> TaskOptions:
    options = getattr(function, "live_lab", None)
    if not isinstance(options, TaskOptions):
        raise LabError(f"A decorator hides {name} from Live Lab. Put @experiment or @step above the others.")
    if not (options.timeout is None or (isinstance(options.timeout, int | float) and options.timeout > 0)):
        raise LabError(f"The timeout of {name} must be a number of seconds above 0, not {options.timeout!r}.")
    if type(options.gpus) is not int or options.gpus < 0:
        raise LabError(f"The gpus of {name} must be a whole number of devices, not {options.gpus!r}.")
    return options


def _grids(grid: Any, name: str) -> list[dict[str, list[Any]]]:
    parts = [{}] if grid is None else [grid] if isinstance(grid, Mapping) else _some(grid, name)
    if not parts or not all(isinstance(part, Mapping) for part in parts):
        raise LabError(f"The grid of {name} must be a dict of values by parameter, or a list of them.")
    grids = [{key: _some(given, name) for key, given in part.items()} for part in parts]
    _check_size(sum(math.prod(map(len, grid.values())) for grid in grids), name)
    for key, given in (item for grid in grids for item in grid.items()):
        if not given:
            raise LabError(f"The grid of {name} has no values for {key!r}.")
        if odd := [value for value in given if not _survives_storing(value)]:
            raise LabError(
                f"The grid of {name} gives {key!r} a {type(odd[0]).__name__}. Use numbers, text, dates, "
                "tuples, lists or dicts: give other things a name, and look that up in the trial."
            )
    for key in {key for grid in grids for key in grid}:
        _check_distinct([value for grid in grids for value in grid.get(key, ())], key, name)
    return grids


def _check_distinct(given: list[Any], key: str, name: str) -> None:
    """1, 1.0 and True are different trials, but pages would select and average them as one."""
    first: dict[float, float] = {}
    for value in given:
        if type(value) in (bool, int, float) and type(first.setdefault(value, value)) is not type(value):
            raise LabError(
                f"The grid of {name} gives {key!r} both {first[value]!r} and {value!r}, which are equal. "
                "If they mean different things, give them names, and look those up in the trial."
            )


def _some(given: Any, name: str) -> list[Any]:
    """The values of one parameter, never more of them than the limit. A lone value stands for itself."""
    if isinstance(given, str | Mapping) or not isinstance(given, Iterable):
        return [given]
    some = list(itertools.islice(given, MAX_TRIALS + 1))
    if len(some) > MAX_TRIALS:
        raise LabError(f"The grid of {name} has more than {MAX_TRIALS:,} points, which is the limit.")
    return sorted(some, key=lambda value: (str(type(value)), value)) if isinstance(given, set) else some


def _check_size(size: int, name: str) -> None:
    if size > MAX_TRIALS:
        raise LabError(f"The grid of {name} has {size:,} points. The limit is {MAX_TRIALS:,}.")


def _survives_storing(value: Any) -> bool:
    """Whether the trial gets what the author wrote. A numpy scalar arrives as the Python number."""
    if type(value) is dict:
        return all(map(_survives_storing, value.items()))
    if type(value) in (list, tuple):
        return all(map(_survives_storing, value))
    is_scalar = type(value).__module__ == "numpy" and value.shape == () and value.dtype.kind in "biufU"
    return value is None or type(value) in (bool, int, float, str, *TIMES) or is_scalar


def _check_fit(grid: dict[str, Any], signature: inspect.Signature, name: str) -> None:
    try:
        signature.bind_partial(**grid)
    except TypeError as error:
        odd = next((key for key in grid if key not in signature.parameters), None)
        cause = (
            f"it has no parameter {odd!r}.{suggest(str(odd), signature.parameters)}" if odd else f"{error}."
        )
        raise LabError(f"The grid does not fit {name}: {cause}") from None
    try:
        signature.bind(**grid)
    except TypeError as error:
        raise LabError(
            f"The grid does not fit {name}: {error}. Add it to the grid, or give it a default."
        ) from None


def _parameter(parameter: inspect.Parameter) -> dict[str, Any]:
    has_default = parameter.default is not parameter.empty and _survives_storing(parameter.default)
    annotation = "" if parameter.annotation is parameter.empty else parameter.annotation
    return {
        "name": parameter.name,
        "has_default": has_default,
        "default": parameter.default if has_default else None,
        "annotation": annotation if isinstance(annotation, str) else inspect.formatannotation(annotation),
    }
