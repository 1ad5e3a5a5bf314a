"""What each kind of task does."""

import inspect
import os
import sys
from collections.abc import Callable, Mapping
from typing import Any

from site_builder.engine import values
from site_builder.engine.tasks import Kind, Task
from site_builder.engine.worker.grids import describe, options_of
from site_builder.engine.worker.steps import Steps
from site_builder.errors import LabError, suggest
from site_builder.sources.digests import digest


def perform(task: Task, steps: Steps, begin: Callable[[], None]) -> str:
    """Gives the value as JSON. `begin` is called once the imports are done."""
    if task.kind == Kind.LOAD:
        for module in task.arguments:
            _import(module, steps)
        return "null"
    if task.kind == Kind.NOTEBOOK:
        return values.dumps(_notebook(task, steps, begin), "Its output")
    target, name = _find(task.address, steps), task.address.partition(":")[2]
    begin()
    match task.kind:
        case Kind.TRIAL:
            return values.dumps(_rows(target(**task.arguments), task.arguments), "The result")
        case Kind.STEP:
            args, kwargs = steps.arguments(task)
            options_of(target, name)
            return values.dumps(steps.save(target.live_lab_body(*args, **kwargs)), name)
        case Kind.CALL:
            args, kwargs = values.loads(task.arguments)
            return values.dumps(target(*args, **kwargs), "The result")
        case Kind.DESCRIBE:
            return values.dumps(describe(target, name), "The grid")
        case Kind.INPUTS:
            return values.dumps(_inputs(options_of(target, name).inputs), "An input")
    return values.dumps(target, name)


def _import(module: str, steps: Steps) -> Any:
    with steps.tracker.paused():
        __import__(module)
    return sys.modules[module]


def _find(address: str, steps: Steps) -> Any:
    module, _, name = address.partition(":")
    found, place = _import(module, steps), module
    steps.tracker.report.fetched.add(f"{module}.{name}")
    for part in name.split("."):
        try:
            found, place = getattr(found, part), f"{place}.{part}"
        except AttributeError:
            known = (each for each in dir(found) if not each.startswith("__"))
            raise LabError(f"{place} has no {part!r}.{suggest(part, known)}") from None
    return found


def _rows(result: Any, point: dict[str, Any]) -> list[dict[str, Any]]:
    if inspect.isgenerator(result):
        result = list(result)
    result = values.loads(values.dumps(result, "The result"))
    rows = [result] if isinstance(result, Mapping) else result
    if not isinstance(rows, list | tuple) or not all(isinstance(row, Mapping) for row in rows):
        raise LabError(f"A trial returns a dict of metrics, or a list of them, not {result!r:.60}.")
    for name, value in (item for row in rows for item in row.items()):
        if not isinstance(name, str):
            raise LabError(f"The name of a metric must be text, not {name!r}.")
        if name in point and value != point[name]:
            raise LabError(f"The metric {name!r} has the name of a parameter. Rename one of them.")
    return list(rows)


def _inputs(inputs: Any) -> dict[str, list[str]]:
    given = [inputs] if isinstance(inputs, str | os.PathLike) or callable(inputs) else inputs
    tokens = [each() for each in given if callable(each)]
    return {
        "paths": [os.fspath(each) for each in given if not callable(each)],
        "tokens": [
            digest(t if isinstance(t, bytes) else values.dumps(t, "An input's value")) for t in tokens
        ],
    }


def _notebook(task: Task, steps: Steps, begin: Callable[[], None]) -> Any:
    from site_builder.engine.notebook import execute

    report = steps.tracker.report
    report.spoiled = True  # a shell changes much of the process
    folder, cells = task.arguments
    os.chdir(folder)
    sys.path.append(os.getcwd())
    begin()
    return execute(cells, report.scripts.append, steps.tracker.paused)
