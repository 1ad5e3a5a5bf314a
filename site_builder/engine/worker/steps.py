"""Steps and results as lab code meets them in a worker, and steps' values as files."""

import hashlib
import inspect
import io
import os
import pickle
import reprlib
from collections.abc import Callable
from pathlib import Path
from typing import IO, Any

from site_builder.data.results import Results
from site_builder.engine.store.cache import cannot_write
from site_builder.engine.store.pickles import Pickler, Unpickler, pickled, step_key
from site_builder.engine.tasks import UNSURE, Kind, Report, Task
from site_builder.engine.worker.channel import Channel
from site_builder.engine.worker.grids import options_of
from site_builder.engine.worker.watch.tracker import Tracker
from site_builder.errors import LabError
from site_builder.sources.digests import LENGTH

NOT_PICKLABLE = (pickle.PicklingError, TypeError, AttributeError)


class Steps:
    """The facade's runtime."""

    def __init__(self, channel: Channel, tracker: Tracker, folder: Path, root: str) -> None:
        self.channel, self.tracker, self.folder, self.root = channel, tracker, folder, root
        self.computing = ""  # the module of the step that this worker computes, if any

    def step(self, function: Callable[..., Any], args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
        """Each call gets a copy of its own, as it would from a plain function."""
        is_loaded = self.tracker.report.modules.get(function.__module__)
        if is_loaded is None or "<locals>" in function.__qualname__:
            return function(*args, **kwargs)  # no other worker could find it
        if not is_loaded and function.__module__ == self.computing:
            return function(*args, **kwargs)  # any other worker would first import this module too
        with self.tracker.paused():
            task = _task(function, args, kwargs, self.root)
            name, seen = f"step {task.address} {task.key}", self.tracker.report.seen
            if seen.get(name, UNSURE) == UNSURE:
                seen[name] = UNSURE  # stays so if the step fails and the trial goes on without it
                seen[name] = self.channel.ask("step", task)
            with (self.folder / str(seen[name])[-LENGTH:]).open("rb") as file:
                return self.load(file)

    def results(self, name: str) -> Results:
        seen = self.tracker.report.seen
        seen[f"results {name}"] = UNSURE
        with self.tracker.paused():
            seen[f"results {name}"], parts = self.channel.ask("results", name)
        return Results(*parts)

    def load(self, file: IO[bytes]) -> Any:
        return _Unpickler(file, self.root, self.tracker.report).load()

    def arguments(self, task: Task) -> Any:
        with self.tracker.paused():
            return self.load(io.BytesIO(task.arguments))

    def save(self, value: object) -> str:
        """Gives the digest, which is the file's name."""
        draft = self.folder / f"{os.urandom(8).hex()}.draft"
        with self.tracker.paused():
            try:
                with draft.open("w+b") as file:
                    Pickler(file, self.root).dump(value)
                    file.seek(0)
                    name = hashlib.file_digest(file, "sha256").hexdigest()[:LENGTH]
                draft.replace(self.folder / name)
            except OSError as error:
                raise cannot_write(error) from None
            except NOT_PICKLABLE as error:
                raise LabError(f"Its value cannot be stored: {error}. Return what pickle can save.") from None
            finally:
                draft.unlink(missing_ok=True)
        return name


def _task(function: Any, args: tuple[Any, ...], kwargs: dict[str, Any], root: str) -> Task:
    name, options = function.__qualname__, options_of(function, function.__qualname__)
    given = inspect.signature(function).bind(*args, **kwargs).arguments
    label = f"{name}({', '.join(f'{key}={reprlib.repr(value)}' for key, value in given.items())})"
    try:
        key, arguments = step_key(function, args, kwargs, root), pickled((args, kwargs), root)
    except NOT_PICKLABLE as error:
        raise LabError(f"The arguments of the step {label} cannot be stored: {error}.") from None
    address = f"{function.__module__}:{name}"
    return Task(
        Kind.STEP, address, key, arguments, label, options.alone, options.timeout, bool(options.inputs)
    )


class _Unpickler(Unpickler):
    """Notes the classes, functions and paths that a value brings along."""

    def __init__(self, file: IO[bytes], root: str, report: Report) -> None:
        super().__init__(file, root)
        self.report = report

    def find_class(self, module: str, name: str) -> Any:
        self.report.fetched.add(f"{module}.{name}")
        return super().find_class(module, name)

    def persistent_load(self, pid: tuple[bool, str]) -> str | Path:
        self.report.given.add(pid[1].lstrip("/"))
        return super().persistent_load(pid)
