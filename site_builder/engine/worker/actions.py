"""What each kind of task does."""

import inspect
import os
import sys
from collections.abc import Mapping
from typing import Any

from site_builder.data import values
from site_builder.engine.dependencies.dependency import Dependency, On
from site_builder.engine.store.keys import signature_of
from site_builder.engine.tasks import Kind, Task
from site_builder.engine.worker.grids import describe, options_of, scheduling
from site_builder.engine.worker.steps import Steps
from site_builder.engine.worker.texts import texts_in
from site_builder.engine.worker.watch.reflection import FROM_SNAPSHOT
from site_builder.engine.worker.watch.tracker import Tracker
from site_builder.errors import LabError, suggest
from site_builder.facade import awaited
from site_builder.sources.digests import digest
from site_builder.sources.syntax import OPTIONS

REHEARSALS = 10


def perform(task: Task, steps: Steps) -> str:
    """Gives the value as JSON."""
    tracker = steps.tracker
    if task.kind == Kind.LOAD:
        for module in task.arguments:
            import_module(module, tracker)
        return "null"
    if task.kind == Kind.NOTEBOOK:
        return values.dumps(_notebook(task, tracker), "Its output")
    target, name = _find(task.address, tracker), task.address.partition(":")[2]

    def call(function: Any, args: Any, kwargs: Any) -> Any:
        tracker.report.given.update(texts_in([args, kwargs]))
        return awaited(function(*args, **kwargs))

    match task.kind:
        case Kind.TRIAL:
            return values.dumps(_rows(call(target, (), task.arguments), task.arguments), "The result")
        case Kind.STEP:
            if getattr(target, "__qualname__", "") != name:  # else it may be the f of `other = step(f)`
                options_of(target, name)
            body = getattr(target, "live_lab_body", target)
            return values.dumps(steps.save(call(body, *steps.arguments(task))), name)
        case Kind.CALL:
            return values.dumps(call(target, *values.loads(task.arguments)), "The result")
        case Kind.DESCRIBE:
            return values.dumps(_describe(task, target, tracker), "The grid")
        case Kind.INPUTS:
            tracker.report.ran.add(task.address + OPTIONS)
            return values.dumps(_inputs(options_of(target, name).inputs), "An input")
    return values.dumps(target, name)


def _describe(task: Task, function: Any, tracker: Tracker) -> dict[str, Any]:
    name = task.address.partition(":")[2]
    tracker.report.ran.add(task.address + OPTIONS)
    if task.key == "step":
        return scheduling(function, name)
    tracker.depend(Dependency(On.ANNOTATIONS, task.module), FROM_SNAPSHOT)
    with tracker.paused():
        signature = signature_of(function)
    return describe(function, signature, name)


def rehearse() -> None:
    """Fills Python's caches with what every trial needs, so that each fork does not fill its own."""
    for _ in range(REHEARSALS):
        values.dumps(_rows(awaited({"a": 1, "b": 0.5, "c": "text"}), {"a": 1}), "")
        list(texts_in([(), {"a": 1, "b": 0.5, "c": "text"}]))


def import_module(module: str, tracker: Tracker) -> Any:
    if module not in sys.modules:
        with tracker.paused():
            __import__(module)
    return sys.modules[module]


def _find(address: str, tracker: Tracker) -> Any:
    module, _, name = address.partition(":")
    found, place = import_module(module, tracker), module
    tracker.report.fetched.add(f"{module}.{name}")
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


def _notebook(task: Task, tracker: Tracker) -> Any:
    with tracker.paused():
        from site_builder.engine.worker.notebook.cells import execute

    folder, cells = task.arguments
    os.chdir(folder)
    sys.path.append(os.getcwd())
    return execute(list(cells), tracker.report.scripts.append, tracker.paused)
