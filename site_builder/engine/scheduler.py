"""Gets each value from the store if it still holds, and else runs it. Every call here may block."""

import os
import threading
from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from functools import cached_property
from typing import Any

from site_builder.data import values
from site_builder.data.experiments import Experiment, call_text
from site_builder.data.progress import Progress
from site_builder.data.results import Results
from site_builder.engine import declared
from site_builder.engine.dependencies import reasons
from site_builder.engine.dependencies.freshness import Freshness, identity
from site_builder.engine.dependencies.surroundings import Surroundings
from site_builder.engine.dependencies.traces import Traces
from site_builder.engine.execution.runner import Runner
from site_builder.engine.once import Once, about_to_wait
from site_builder.engine.settings import Settings
from site_builder.engine.store.cache import ResultFile, Store, StoredResult
from site_builder.engine.sweep import sweep
from site_builder.engine.tasks import UNSURE, Kind, Task, Trace
from site_builder.errors import LabError
from site_builder.sources.digests import digest
from site_builder.sources.discovery import Catalogue, discover
from site_builder.sources.fingerprints.current import Fingerprints
from site_builder.sources.snapshot import Snapshot


class NotRun(LabError):
    """A dry run found something missing."""


class Scheduler:
    def __init__(self, settings: Settings, force: bool, dry: bool, report: Callable[[str], None]) -> None:
        self.settings, self.force, self.dry, self.report = settings, force, dry, report
        self.snapshot, self.store = Snapshot(settings.root, settings.lab_dir), Store(settings.cache_dir)
        self.surroundings = Surroundings(settings.root, os.environ, self.store.hashes)
        self.traces = Traces(settings, Fingerprints(self.snapshot, self.store.memo), self.surroundings)
        self.freshness = Freshness(self.store, self.traces, self._probe)
        self.runner = Runner(settings, self.store, self.traces, self._supply)
        self.progress: dict[str, Progress] = {}
        self._once, self._lock = Once(), threading.Lock()

    @cached_property
    def catalogue(self) -> Catalogue:
        return discover(self.snapshot)

    def value(self, task: Task) -> Any:
        return values.loads(self.record(task).value)

    def record(self, task: Task) -> StoredResult:
        """For any task but a trial."""
        return self._once.get((task.kind, task.address, task.key), task.label, lambda: self._obtain(task))

    def experiment(self, name: str) -> Experiment:
        address = self.catalogue.function(name)
        task = Task(Kind.DESCRIBE, address, label=f"Loading {name}")
        return self._once.get(
            ("experiment", name), name, lambda: Experiment.described(address, self.value(task))
        )

    def trials(self, name: str) -> dict[str, StoredResult]:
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

    def run(self, task: Task) -> StoredResult:
        """Runs a task whatever is stored, and stores its result unless it is unsure what that rests on."""
        if task.kind.computes:
            task = replace(task, timeout=task.timeout or self.settings.timeout)
        inputs = self._declared(task, frozenset())  # before, in case an input moves meanwhile
        finished = self.runner.run(task)
        trace = finished.trace | self._declared(task, finished.ran) | inputs
        if modules := " ".join(finished.loaded):
            trace[f"loads {modules}"] = self._once.get(
                ("loaded", modules), modules, lambda: declared.loads(modules, self.freshness, None)
            )
        if UNSURE in trace.values():
            return StoredResult(ResultFile(self.store.path / "unsure", trace), finished.value)
        record = self.store.save(
            self.store.result_file(task.kind, task.address, trace), task.key, finished.value
        )
        return self.freshness.use(task.kind, task.key, record)

    def is_intact(self, value: str) -> bool:
        return self.surroundings.get("file", str(self.store.values / value)) == value

    def _is_complete(self, step: StoredResult) -> bool:
        """Whether its value, and the files that it wrote for its callers, are as it left them."""
        outputs = (
            (n.removeprefix("output "), then)
            for n, then in step.result_file.trace.items()
            if n.startswith("output ")
        )
        return self.is_intact(step.file) and all(
            self.surroundings.get("file", path) == then for path, then in outputs
        )

    def _obtain(self, task: Task) -> StoredResult:
        record = (
            None
            if self.force and task.kind.computes
            else self.freshness.find(task.kind, task.address, task.key)
        )
        if record and (task.kind != Kind.STEP or self._is_complete(record)):
            return record
        if not task.kind.computes:
            return self.run(task)
        subject = f"The step {task.label}" if task.kind == Kind.STEP else task.label
        self._permit([(subject, 1, self._reason(task.kind, task.address, task.key))])
        self.progress[task.label] = Progress(task.label)
        try:
            return self.run(task)
        finally:
            self.progress[task.label] = Progress(task.label, 1)

    def _obtain_trials(self, experiment: Experiment) -> dict[str, StoredResult]:
        name, address, keys = experiment.name, experiment.address, experiment.trials
        find = self.freshness.find
        records = {
            key: record for key in keys if not self.force and (record := find(Kind.TRIAL, address, key))
        }
        missing = [key for key in keys if key not in records]
        if not missing:
            return records
        counts = Counter(self._reason(Kind.TRIAL, address, key) for key in missing)
        self._permit([(f"{n:,} trial{'s' * (n > 1)} of {name}", n, reason) for reason, n in counts.items()])
        self.progress[name] = Progress(name, len(records), len(keys))

        def run(key: str) -> None:
            records[key] = self.run(self.trial(experiment, key))
            with self._lock:
                self.progress[name] = Progress(name, len(records), len(keys))

        about_to_wait()
        sweep(name, missing, run, self.runner.pool(Kind.TRIAL).reach)
        return records

    def _reason(self, kind: Kind, address: str, key: str) -> str:
        return "--force was given" if self.force else self.freshness.reason(kind, address, key)

    def _permit(self, work: list[tuple[str, int, str]]) -> None:
        """Says what is about to run, how many and why, and stops here if nothing may."""
        lines = [reasons.announce(*each, dry=self.dry or self.settings.frozen) for each in work]
        if self.settings.frozen and not self.dry:
            raise LabError(f"A result is missing, and the site is frozen. {'. '.join(lines)}.")
        for line in lines:
            self.report(line)
        if self.dry:
            raise NotRun(lines[0])

    def _supply(self, question: str, subject: Any) -> Any:
        """What a trial gets when it calls a step or reads results."""
        if question == "step":
            return identity(self.record(subject))
        results = self.results(subject)
        return self._probe("results", subject), (subject, results.title, results.parameters, results.rows)

    def _probe(self, kind: str, subject: str) -> str | None:
        """The present digest of a part of a trace that takes work to know."""

        def look() -> str | None:
            if kind == "loads":
                return declared.loads(subject, self.freshness, self.runner)
            if kind == "results":
                return digest(ascii((self.results(subject).title, self.results(subject).rows)).encode())
            if (
                subject in self.catalogue.addresses
                and not self.experiment(subject.partition(":")[2]).has_inputs
            ):
                return None
            return declared.declared_inputs(subject, self.runner)

        return self._once.get(("probe", kind, subject), subject, look)

    def _declared(self, task: Task, ran: frozenset[str]) -> Trace:
        """An experiment counts even while it declares nothing: its options are not in a trial's code."""
        owners = self.catalogue.addresses & (ran | {task.address}) if task.kind.computes else set()
        owners |= {task.address} if task.has_inputs else set()
        return {f"declared {owner}": self._probe("declared", owner) for owner in owners}
