"""The engine as pages and commands see it: ask for a value, and get it or `Pending`."""

import threading
from collections.abc import Callable, Hashable, Mapping, Sequence
from concurrent.futures import Future
from pathlib import Path
from typing import Any, Self, TypeVar

from site_builder.data import values
from site_builder.data.experiments import Experiment
from site_builder.data.progress import Pending, Progress
from site_builder.data.provider import Bundle
from site_builder.data.recording import Recording
from site_builder.data.results import Results
from site_builder.engine.bundle import bundle
from site_builder.engine.once import before_waiting
from site_builder.engine.scheduler import NotRun, Scheduler
from site_builder.engine.settings import Settings
from site_builder.engine.tasks import Kind, Task
from site_builder.errors import LabError
from site_builder.sources.digests import digest
from site_builder.sources.snapshot import relative

T = TypeVar("T")


class Session:
    """One snapshot's view of the project. Make a new one when this one is `outdated`.

    `force` runs everything that is asked for again. `dry` runs nothing, and what is missing stays pending.
    `report` is told what runs, and why.
    """

    def __init__(
        self,
        settings: Settings,
        *,
        force: bool = False,
        dry: bool = False,
        report: Callable[[str], None] | None = None,
    ) -> None:
        self.settings = settings
        self._scheduler = Scheduler(settings, force, dry, report or (lambda line: None))
        self.snapshot, self.memo = self._scheduler.snapshot, self._scheduler.store.memo
        self.settled = 0  # how many requests have stopped being pending
        self._requests: dict[Hashable, Future[Any]] = {}
        self._open = 0
        self._changed = threading.Condition()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def experiment(self, name: str) -> Experiment:
        return self._request(("experiment", name), name, lambda: self._scheduler.experiment(name))

    def results(self, name: str) -> Results:
        return self._request(("results", name), name, lambda: self._scheduler.results(name))

    def recording(self, name: str) -> Recording | None:
        return None  # a session computes all that it gives

    def bundle(self, name: str) -> Bundle:
        return self._request(("bundle", name), name, lambda: bundle(self._scheduler, name))

    def constant(self, dotted: str) -> Any:
        return self._value(Task(Kind.CONSTANT, self._address(dotted), label=f"Reading {dotted}"))

    def call(self, dotted: str, args: Sequence[Any] = (), kwargs: Mapping[str, Any] | None = None) -> Any:
        given = dict(sorted((kwargs or {}).items()))
        arguments = values.dumps([list(args), given], f"An argument of {dotted}")
        shown = [*(f"{each!r:.40}" for each in args), *(f"{key}={each!r:.40}" for key, each in given.items())]
        label = f"{dotted}({', '.join(shown)})"
        return self._value(Task(Kind.CALL, self._address(dotted), digest(arguments), arguments, label))

    def notebook(self, path: str | Path, cells: list[str]) -> Any:
        """`path` is the notebook's file, absolute or from the root."""
        file = self.settings.root / path
        address, folder = relative(file, self.settings.root), relative(file.parent, self.settings.root)
        return self._value(Task(Kind.NOTEBOOK, address, digest(cells), (folder, cells), address))

    def wait(self, timeout: float | None = None) -> bool:
        """Whether all the work started has ended."""
        with self._changed:
            return self._changed.wait_for(lambda: not self._open, timeout)

    def finish(self, request: Callable[[], T]) -> T:
        """Asks until the answer is there."""
        while True:
            settled = self.settled
            try:
                return request()
            except Pending:
                while not self.wait(1):  # in short waits, which Ctrl-C can end on Windows too
                    pass
                if self.settled == settled:
                    raise

    def progress(self) -> list[Progress]:
        return list(self._scheduler.progress.copy().values())

    def outdated(self) -> bool:
        """Whether any code or file that it has looked at has changed since."""
        return self.snapshot.outdated() or self._scheduler.traces.outdated()

    @property
    def mixes_versions(self) -> bool:
        """Whether a data file was saved while trials ran, so that results may mix two versions of it."""
        return self._scheduler.traces.mixes_versions

    def clean(self, everything: bool = False) -> int:
        """Drops the stored results that no request used, and gives the bytes freed."""
        freshness = self._scheduler.freshness
        records, steps = ({}, set()) if everything else (freshness.used, freshness.used_values)
        return self._scheduler.store.keep_only(records, steps)

    def close(self) -> None:
        """Ends all workers at once. Finished trials are in the store already."""
        self._scheduler.runner.close()

    def _address(self, dotted: str) -> str:
        module, name = self.snapshot.split(dotted)
        if not name:
            raise LabError(f"{dotted} is a module. Name something in it.")
        return f"{module.name}:{name}"

    def _value(self, task: Task) -> Any:
        """Decoded for each caller, so that no page sees what another did to a list."""
        record = self._request(
            (task.kind, task.address, task.key), task.label, lambda: self._scheduler.record(task)
        )
        return values.loads(record.value)

    def _request(self, key: Hashable, name: str, compute: Callable[[], T]) -> T:
        """Computes in a thread, and stays only until that has the answer or has to wait for a worker."""
        with self._changed:
            is_new = key not in self._requests
            future: Future[T] = self._requests.setdefault(key, Future())
            self._open += is_new
        if is_new:
            answered = threading.Event()
            threading.Thread(target=self._settle, args=(future, compute, answered), daemon=True).start()
            answered.wait()
        if not future.done() or isinstance(future.exception(), NotRun):
            raise Pending(self._scheduler.progress.get(name) or Progress(name))
        return future.result()

    def _settle(self, future: Future[T], compute: Callable[[], T], answered: threading.Event) -> None:
        try:
            with before_waiting(answered.set):
                future.set_result(compute())
        except BaseException as error:
            future.set_exception(error)
        with self._changed:
            self._open -= 1
            self.settled += answered.is_set() and not isinstance(future.exception(), NotRun)
            self._changed.notify_all()
        answered.set()
