"""The engine as pages and commands see it: ask for a value, and get it or `Pending`."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from pathlib import Path
from typing import Any, Self

from site_builder.data import values
from site_builder.data.experiments import Experiment
from site_builder.data.progress import Pending, Progress
from site_builder.data.provider import Bundle
from site_builder.data.recording import Recording
from site_builder.data.results import Results
from site_builder.engine.bundle import bundle
from site_builder.engine.dependencies import reasons
from site_builder.engine.recording.provenance import recording_of
from site_builder.engine.scheduling.requests import NotRun, Requests
from site_builder.engine.scheduling.scheduler import Scheduler, results_of
from site_builder.engine.settings import Mode, Settings
from site_builder.engine.store.cache import StoredResult
from site_builder.engine.store.cleaning import keep_only
from site_builder.engine.tasks import Kind, Task
from site_builder.errors import LabError
from site_builder.sources.digests import digest
from site_builder.sources.snapshot import relative

LEAST_THREADS = 8  # for requests, so that a quick experiment seldom queues behind slow ones


class Session:
    """One snapshot's view of the project. Make a new one when this one is `outdated`.

    `report` is told what runs, and why. The other options are those of `Mode`.
    """

    def __init__(
        self, settings: Settings, *, report: Callable[[str], None] | None = None, **mode: bool
    ) -> None:
        self.settings = settings
        self.scheduler = Scheduler(settings, Mode(**mode), report or (lambda line: None))
        self.snapshot, self.memo = self.scheduler.snapshot, self.scheduler.store.memo
        self.asked: dict[Task, StoredResult] = {}  # the calls, constants and notebooks that have been given
        self._requests = Requests(max(LEAST_THREADS, self.scheduler.runner.size))
        self._latest: dict[str, Task] = {}  # by dotted name
        self._recordings: dict[Hashable, Recording | None] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @property
    def settled(self) -> int:
        """How many requests have stopped being pending."""
        return self._requests.settled

    def experiment(self, name: str) -> Experiment:
        return self._request(("experiment", name), name, lambda: self.scheduler.experiment(name))

    def results(self, name: str) -> Results:
        return self._request(("results", name), name, lambda: self.scheduler.results(name))

    def finished_results(self, name: str) -> Results | None:
        """Those of the trials that have a result, after others have failed."""
        trials = self.scheduler.finished.get(name)
        return results_of(self.scheduler.experiment(name), trials) if trials else None

    def recording(self, name: str) -> Recording | None:
        task = self._latest.get(name)
        if (name, task) not in self._recordings:
            results = [self.asked[task]] if task else list(self.scheduler.finished.get(name, {}).values())
            self._recordings[name, task] = recording_of(name, results, self.scheduler)
        return self._recordings[name, task]

    def bundle(self, name: str) -> Bundle | None:
        return self._request(("bundle", name), name, lambda: bundle(self.scheduler, name))

    def constant(self, dotted: str) -> Any:
        return self._value(dotted, Task(Kind.CONSTANT, self._address(dotted), label=f"Reading {dotted}"))

    def call(self, dotted: str, args: Sequence[Any] = (), kwargs: Mapping[str, Any] | None = None) -> Any:
        given = dict(sorted((kwargs or {}).items()))
        arguments = values.dumps([list(args), given], f"An argument of {dotted}")
        shown = [*(f"{each!r:.40}" for each in args), *(f"{key}={each!r:.40}" for key, each in given.items())]
        label = f"{dotted}({', '.join(shown)})"
        return self._value(
            dotted, Task(Kind.CALL, self._address(dotted), digest(arguments), arguments, label)
        )

    def notebook(self, path: str | Path, cells: list[str]) -> Any:
        """`path` is the notebook's file, absolute or from the root."""
        file = self.settings.root / path
        address, folder = relative(file, self.settings.root), relative(file.parent, self.settings.root)
        return self._value(
            address, Task(Kind.NOTEBOOK, address, digest(cells), (folder, tuple(cells)), address)
        )

    def wait(self, timeout: float | None = None) -> bool:
        """Whether all the work started has ended."""
        return self._requests.wait(timeout)

    def finish[T](self, request: Callable[[], T]) -> T:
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
        return list(self.scheduler.progress.copy().values())

    def outdated(self) -> bool:
        """Whether any code, file or record that it has looked at has changed since."""
        return (
            self.snapshot.outdated() or self.scheduler.present.outdated() or self.scheduler.records.changed()
        )

    @property
    def mixes_versions(self) -> str:
        """Why its results may rest on two versions of something. Empty if they do not."""
        if remade := self.scheduler.links.changed_by_remaking:
            return f"{remade[0]} gave other metrics when it ran again"
        return reasons.explain(self.scheduler.present.changed_meanwhile)

    @property
    def has_failures(self) -> bool:
        """Whether any request has ended in an error."""
        return self._requests.has_failures()

    @property
    def warnings(self) -> list[str]:
        """One for each record that is shown though it no longer holds."""
        return sorted(self.scheduler.records.warnings.values())

    def clean(self, everything: bool = False) -> int:
        """Drops the stored results that no request used, and gives the bytes freed."""
        return keep_only(self.scheduler.store, {} if everything else self.scheduler.freshness.used)

    def close(self) -> None:
        """Ends all workers at once. Finished trials are in the store already."""
        self.scheduler.runner.close()

    def _address(self, dotted: str) -> str:
        module, name = self.snapshot.split(dotted)
        if not name:
            raise LabError(f"{dotted} is a module. Name something in it.")
        return f"{module.name}:{name}"

    def _value(self, name: str, task: Task) -> Any:
        """Decoded for each caller, so that no page sees what another did to a list."""
        self.asked[task] = self._request(task.id, task.label, lambda: self.scheduler.result(task))
        self._latest[name] = task
        return values.loads(self.asked[task].value)

    def _request[T](self, key: Hashable, name: str, compute: Callable[[], T]) -> T:
        future = self._requests.get(key, compute)
        if not future.done() or isinstance(future.exception(), NotRun):
            raise Pending(self.scheduler.progress.get(name) or Progress(name))
        return future.result()
