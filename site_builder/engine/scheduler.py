"""Gets each value from the store if it still holds, and else runs it. Every call here may block."""

import contextvars
import os
import threading
from collections import Counter, deque
from collections.abc import Callable
from dataclasses import replace
from functools import cached_property
from typing import Any

from site_builder.engine import reasons, values
from site_builder.engine.experiments import Experiment, call_text
from site_builder.engine.freshness import Freshness, identity
from site_builder.engine.progress import Progress
from site_builder.engine.results import Results
from site_builder.engine.runner import Runner
from site_builder.engine.settings import Settings
from site_builder.engine.store import Record, Shelf, Store
from site_builder.engine.tasks import UNSURE, Kind, Task
from site_builder.engine.traces import Traces
from site_builder.engine.waiting import Once, about_to_wait
from site_builder.engine.world import World
from site_builder.errors import LabError
from site_builder.sources.digests import digest
from site_builder.sources.discovery import Catalogue, discover
from site_builder.sources.snapshot import Snapshot

MAX_FAILURES = 5  # an experiment stops after this many failed trials


class NotRun(LabError):
    """A dry run found something missing."""


class Scheduler:
    def __init__(self, settings: Settings, force: bool, dry: bool, report: Callable[[str], None]) -> None:
        self.settings, self.force, self.dry, self.report = settings, force, dry, report
        self.snapshot, self.store = Snapshot(settings.root, settings.lab_dir), Store(settings.cache_dir)
        self.world = World(settings.root, os.environ, self.store.hashes)
        self.traces = Traces(settings, self.snapshot, self.world)
        self.freshness = Freshness(self.store, self.traces, self._compute)
        self.runner = Runner(settings, self.store, self.traces, self._supply)
        self.progress: dict[str, Progress] = {}
        self._once, self._lock = Once(), threading.Lock()

    @cached_property
    def catalogue(self) -> Catalogue:
        return discover(self.snapshot)

    def value(self, task: Task) -> Any:
        return values.loads(self.record(task).value)

    def record(self, task: Task) -> Record:
        """For any task but a trial."""
        return self._once.get((task.kind, task.address, task.key), task.label, lambda: self._obtain(task))

    def experiment(self, name: str) -> Experiment:
        address = self.catalogue.function(name)
        task = Task(Kind.DESCRIBE, address, label=f"Loading {name}")
        return self._once.get(
            ("experiment", name), name, lambda: Experiment.described(address, self.value(task))
        )

    def trials(self, name: str) -> dict[str, Record]:
        return self._once.get(("trials", name), name, lambda: self._obtain_trials(self.experiment(name)))

    def results(self, name: str) -> Results:
        def gather() -> Results:
            experiment, stored = self.experiment(name), {key: each.value for key, each in trials.items()}
            return Results(name, experiment.title, experiment.columns, list(experiment.rows(stored)))

        trials = self.trials(name)
        return self._once.get(("results", name), name, gather)

    def trial(self, experiment: Experiment, key: str) -> Task:
        point = experiment.trials[key]
        label = call_text(experiment.name, point)
        return Task(Kind.TRIAL, experiment.address, key, point, label, experiment.alone, experiment.timeout)

    def run(self, task: Task) -> Record:
        """Runs a task whatever is stored, and stores its result unless it is unsure what that rests on."""
        if task.kind.computes:
            task = replace(task, timeout=task.timeout or self.settings.timeout)
        declared = self._declared_by({task.address}, task)  # before, in case an input moves meanwhile
        finished = self.runner.run(task)
        trace = finished.trace | self._declared_by(finished.ran, task) | declared
        if modules := " ".join(finished.loaded):
            trace[f"loads {modules}"] = self._loads(modules, known=True)
        if UNSURE in trace.values():
            return Record(Shelf(self.store.path / "unsure", trace), finished.value)
        record = self.store.save(self.store.shelf(task.kind, task.address, trace), task.key, finished.value)
        return self.freshness.use(task.kind, task.key, record)

    def is_intact(self, value: str) -> bool:
        return self.world.get("file", str(self.store.values / value)) == value

    def _obtain(self, task: Task) -> Record:
        record = (
            None
            if self.force and task.kind.computes
            else self.freshness.find(task.kind, task.address, task.key)
        )
        if record and (task.kind != Kind.STEP or self.is_intact(values.loads(record.value))):
            return record
        if not task.kind.computes:
            return self.run(task)
        subject = f"The step {task.label}" if task.kind == Kind.STEP else task.label
        self._permit({self._reason(task.kind, task.address, task.key): subject}, many=False)
        self.progress[task.label] = Progress(task.label)
        try:
            return self.run(task)
        finally:
            self.progress[task.label] = Progress(task.label, 1)

    def _obtain_trials(self, experiment: Experiment) -> dict[str, Record]:
        find, address = self.freshness.find, experiment.address
        found = {key: None if self.force else find(Kind.TRIAL, address, key) for key in experiment.trials}
        records = {key: record for key, record in found.items() if record}
        if missing := deque(key for key in found if key not in records):
            counts = Counter(self._reason(Kind.TRIAL, address, key) for key in missing)
            plural = {
                reason: f"{n:,} trial{'s' * (n > 1)} of {experiment.name}" for reason, n in counts.items()
            }
            self._permit(plural, many=True)
            self._run_trials(experiment, missing, records)
        return records

    def _reason(self, kind: Kind, address: str, key: str) -> str:
        return "--force was given" if self.force else self.freshness.reason(kind, address, key)

    def _permit(self, subjects: dict[str, str], many: bool) -> None:
        """Says what is about to run and why, and stops here if nothing may."""
        lines = [
            reasons.announce(
                subject, many and not subject.startswith("1 "), reason, self.dry or self.settings.frozen
            )
            for reason, subject in subjects.items()
        ]
        if self.settings.frozen and not self.dry:
            raise LabError(f"A result is missing, and the site is frozen. {'. '.join(lines)}.")
        for line in lines:
            self.report(line)
        if self.dry:
            raise NotRun(lines[0])

    def _run_trials(self, experiment: Experiment, missing: deque[str], records: dict[str, Record]) -> None:
        name, total = experiment.name, len(experiment.trials)
        failures: list[BaseException] = []

        def work() -> None:
            while len(failures) < MAX_FAILURES:
                with self._lock:
                    self.progress[name] = Progress(name, len(records), total)
                    if not missing:
                        return
                    key = missing.popleft()
                try:
                    records[key] = self.run(self.trial(experiment, key))
                except BaseException as error:
                    failures.append(error)

        self.progress[name] = Progress(name, len(records), total)
        about_to_wait()
        count = min(len(missing), self.runner.pool(Kind.TRIAL).reach)
        threads = [
            threading.Thread(target=contextvars.copy_context().run, args=[work], daemon=True)
            for _ in range(count)
        ]
        for thread in threads:
            thread.start()
        for thread in threads:
            thread.join()
        if failures:
            raise _summary(failures, len(missing), name)

    def _supply(self, question: str, subject: Any) -> Any:
        if question == "step":
            return identity(self.record(subject))
        results = self.results(subject)
        return self._compute("results", subject), (subject, results.title, results.parameters, results.rows)

    def _compute(self, kind: str, subject: str) -> str | None:
        if kind == "loads":
            return self._loads(subject, known=False)
        if kind == "declared":
            return self._declared(subject)
        results = self.results(subject)
        return self._once.get(
            ("digest", subject), subject, lambda: digest(ascii((results.title, results.rows)).encode())
        )

    def _loads(self, modules: str, known: bool) -> str:
        """An edit to code that a result never reached can still break an import, and so a fresh build."""

        def check() -> str:
            key = digest([self.traces.current(f"code {name}") for name in modules.split()] + [modules])
            if not self.freshness.find(Kind.LOAD, "", key):
                if not known:
                    self.runner.run(Task(Kind.LOAD, "", key, modules.split()))
                self.freshness.use(
                    Kind.LOAD, key, self.store.save(self.store.shelf(Kind.LOAD, "", {}), key, "null")
                )
            return "yes"

        return self._once.get(("loads", modules, known), modules, check)

    def _declared_by(self, functions: set[str] | frozenset[str], task: Task) -> dict[str, str | None]:
        """An experiment counts even while it declares nothing: its options are not in a trial's code."""
        owners = functions & self.catalogue.addresses if task.kind.computes else set()
        return {
            f"declared {each}": self._declared(each) for each in {*owners, *[task.address] * task.has_inputs}
        }

    def _declared(self, address: str) -> str | None:
        name = address.partition(":")[2]

        def look() -> str | None:
            if address in self.catalogue.addresses and not self.experiment(name).has_inputs:
                return None
            task = Task(Kind.INPUTS, address, label=f"An input of {name}", timeout=self.settings.timeout)
            inputs = values.loads(self.runner.run(task).value)
            for path in inputs["paths"]:
                if not (self.settings.root / path).exists():
                    raise LabError(
                        f"{name} declares the input {path!r}, which is no file or folder. {NOT_A_PATH}"
                    )
            names = [
                each
                for path in inputs["paths"]
                for each in self.world.within(self.settings.root / path, code=True)
            ]
            return digest([inputs["tokens"], [(each, self.traces.current(each)) for each in names]])

        return self._once.get(("declared", address), name, look)


NOT_A_PATH = "For a URL or a database, give a function that returns its version."


def _summary(failures: list[BaseException], untried: int, name: str) -> BaseException:
    """Trials that fail in the same way share one traceback."""
    if fault := next((error for error in failures if not isinstance(error, LabError)), None):
        return fault
    by_cause: dict[str, list[str]] = {}
    for message in sorted(set(map(str, failures))):
        first, _, rest = message.partition("\n")
        by_cause.setdefault(rest, []).append(first)
    lines = [line for cause, firsts in by_cause.items() for line in (*firsts, cause) if line]
    return LabError("\n".join(lines + [f"{untried:,} more trials of {name} were not tried."] * bool(untried)))
