"""Steps, results and the work folder as lab code meets them in a worker."""

import io
import itertools
import os
import pickle
import reprlib
import time
from collections.abc import Callable
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any

from site_builder.engine.answers import StepCall, Supplied
from site_builder.engine.dependencies.dependency import UNSURE, Dependency, On
from site_builder.engine.store.keys import content, signature_of, step_key
from site_builder.engine.store.lines import cannot_write
from site_builder.engine.store.pickles import Pickler, Unpickler, pickled
from site_builder.engine.tasks import Kind, Start, Task
from site_builder.engine.worker.channel import Channel, Refused
from site_builder.engine.worker.grids import scheduling
from site_builder.engine.worker.step_globals import StepGlobals
from site_builder.engine.worker.texts import texts_in
from site_builder.engine.worker.watch.tracker import FETCHED, Tracker
from site_builder.errors import LabError
from site_builder.sources.digests import file_digest

if TYPE_CHECKING:
    from site_builder.data.results import Results

MOST_NAMES = 1000
NOT_PICKLABLE = (pickle.PicklingError, TypeError, AttributeError)


class Steps:
    """The facade's runtime."""

    def __init__(self, channel: Channel, tracker: Tracker, start: Start) -> None:
        self.channel, self.tracker, self.root, self.store = channel, tracker, start.root, Path(start.store)
        self.task: Task | None = None
        self.computing = ""  # the module of the step that this worker imports in order to compute it
        self.is_cut_off = False  # this is a process that the task forked
        self.were_used = False
        self.waited = 0.0  # seconds
        self.content = ""  # the digest of the value that was saved
        self._globals = StepGlobals(start.root, lambda address: channel.ask("reads", address))
        self._loaded: list[str] = []
        self._supplied: dict[Dependency, Supplied] = {}  # the one that was called last is last
        self._changes: list[tuple[str, bool]] = []
        self._told: dict[Dependency, int] = {}  # of how many changes the build has heard, for each call
        self._workdir: Path | None = None

    def remember_globals(self) -> None:
        modules = self.tracker.report.modules
        for name in [name for name, has_run in modules.items() if has_run and name not in self._loaded]:
            self._loaded.append(name)
            if not self.is_cut_off:
                with self.tracker.paused():
                    self._globals.remember(self._loaded)

    def step(self, function: Callable[..., Any], args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
        """Each call gets a copy of its own, as it would from a plain function."""
        self.were_used = True
        with self.tracker.paused():
            supplied = self._supply(function, args, kwargs) if self._can_be_shared(function) else None
            if supplied:
                with (self.store.parent / supplied.file).open("rb") as file:
                    value = self._load(file)
                if supplied.writes:  # it may be handing its files over by their names
                    self.tracker.report.given.update(itertools.islice(texts_in(value), MOST_NAMES))
                return value
        return function(*args, **kwargs)

    def results(self, name: str) -> Results:
        self.were_used = True
        dependency = Dependency(On.RESULTS, name)
        self.tracker.depend(dependency, UNSURE)
        with self.tracker.paused():
            from site_builder.data.results import Results

            found, parts = self._ask("results", name)
        self.tracker.depend(dependency, found, journal=True)
        return Results(*parts)

    def workdir(self) -> Path:
        if self.task is None or not self.task.kind.computes:
            raise LabError("workdir() belongs to one trial or step. Call it there, and not on import.")
        if self._workdir is None:
            with self.tracker.paused():
                report = self.tracker.report
                shared, own = self._ask("workdir", report.files.is_complete or not report.has_native_code)
                self._workdir = Path(shared) if os.path.isdir(shared) else self.store / own
                self._workdir.mkdir(parents=True, exist_ok=True)
            self.tracker.watcher.keep_journal()
        return self._workdir

    def arguments(self, task: Task) -> Any:
        with self.tracker.paused():
            return self._load(io.BytesIO(task.arguments))

    def save(self, value: object) -> str:
        """Gives the digest, which is the file's name."""
        with self.tracker.paused():
            draft = self.store / "values" / f"{os.urandom(8).hex()}.draft"
            try:
                with draft.open("wb") as file:
                    Pickler(file, self.root).dump(value)
                name = file_digest(draft)
                draft.replace(draft.with_name(name))
            except OSError as error:
                raise cannot_write(error) from None
            except NOT_PICKLABLE as error:
                raise LabError(f"Its value cannot be stored: {error}. Return what pickle can save.") from None
            finally:
                draft.unlink(missing_ok=True)
            try:
                self.content = content(value, self.root)
            except (RecursionError, *NOT_PICKLABLE):
                self.content = name
        return name

    def _can_be_shared(self, function: Callable[..., Any]) -> bool:
        has_loaded = self.tracker.report.modules.get(function.__module__)
        if self.is_cut_off or has_loaded is None or "<locals>" in function.__qualname__:
            return False  # no other worker could be asked, or could find it
        return has_loaded or function.__module__ != self.computing  # any other would first import this too

    def _supply(self, function: Any, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Supplied | None:
        """None if the caller has changed something that the step reads. It is then a plain call."""
        address, report = f"{function.__module__}:{function.__qualname__}", self.tracker.report
        if cause := self._globals.changed(address):
            report.in_place[address] = cause
            return None
        task = _task(function, address, args, kwargs, self.root)
        supplied = self._fetch(task, set() if report.files.is_complete else set(texts_in([args, kwargs])))
        if supplied is None:
            return None
        file = supplied.other_file and f"the file {os.path.basename(supplied.other_file)}"
        if cause := file or self._globals.changed_variable(address, supplied.variables):
            report.in_place[address] = cause
            return None
        return supplied

    def _fetch(self, task: Task, named: set[str]) -> Supplied | None:
        """None if the step fails in a way that the trial tolerates, so that the trial meets that itself."""
        dependency = Dependency(On.STEP, f"{task.address} {task.key}")
        known = self._supplied.pop(dependency, None)
        writers = [each for each, supplied in self._supplied.copy().items() if supplied.writes]
        heard = len(self._changes)  # a trial's threads may call steps side by side
        news = self.tracker.watcher.changes(since=heard)
        self._changes[heard : heard + len(news)] = news
        changed = (
            known.watched | dict(self._changes[self._told[dependency] :]) if known else dict(self._changes)
        )
        self._told[dependency] = len(self._changes)
        call = StepCall(task, changed, named, writers, is_repeat=known is not None)
        if known is None or call.changed or call.named or call.writers:
            self.tracker.depend(dependency, UNSURE)  # stays so if the step fails and the trial goes on
            try:
                known = self._ask("step", call)
            except Refused as refusal:
                if not (self.task and set(refusal.classes) & set(self.task.tolerate)):
                    raise
                del self.tracker.report.seen[dependency]
                return None
            self.tracker.depend(dependency, known.identity, journal=not call.is_repeat)
        self._supplied[dependency] = known
        return known

    def _ask(self, question: str, subject: object) -> Any:
        if self.is_cut_off:
            raise LabError(f"A forked process cannot ask for {question}(). Call it before the fork.")
        started = time.monotonic()
        try:
            return self.channel.ask(question, subject)
        finally:
            self.waited += time.monotonic() - started

    def _load(self, file: IO[bytes]) -> Any:
        return _NotingUnpickler(file, self.root, self.tracker).load()


def _task(function: Any, address: str, args: tuple[Any, ...], kwargs: dict[str, Any], root: str) -> Task:
    name = function.__qualname__
    given = signature_of(function).bind(*args, **kwargs).arguments
    label = f"{name}({', '.join(f'{key}={reprlib.repr(value)}' for key, value in given.items())})"
    try:
        arguments, key = pickled((args, kwargs), root), step_key(function, args, kwargs, root)
    except (RecursionError, *NOT_PICKLABLE) as error:
        raise LabError(f"The arguments of the step {label} cannot be stored: {error}.") from None
    return Task(Kind.STEP, address, key, arguments, label, **scheduling(function, name))


class _NotingUnpickler(Unpickler):
    """Notes the classes, functions and paths that a value brings along."""

    def __init__(self, file: IO[bytes], root: str, tracker: Tracker) -> None:
        super().__init__(file, root)
        self.tracker = tracker

    def find_class(self, module: str, name: str) -> Any:
        self.tracker.note(FETCHED, f"{module}.{name}")
        return super().find_class(module, name)

    def persistent_load(self, pid: tuple[bool, str]) -> str | Path:
        self.tracker.report.given.add(pid[1].lstrip("/"))
        return super().persistent_load(pid)
