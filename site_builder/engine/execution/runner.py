"""Runs one task on a worker, answering its questions, within its time limit."""

import os
import threading
import time
from collections.abc import Callable
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from site_builder.engine.dependencies.traces import Finished, Traces
from site_builder.engine.execution.pool import Closed, Pool
from site_builder.engine.execution.process import Died, Lost, Process, TimedOut, Worker, cores
from site_builder.engine.once import about_to_wait
from site_builder.engine.settings import Settings
from site_builder.engine.store.cache import Store
from site_builder.engine.tasks import Kind, Outcome, Start, Task
from site_builder.errors import LabError, TaskFailed
from site_builder.sources.digests import LENGTH

if TYPE_CHECKING:
    from site_builder.engine.execution.cluster import Cluster

IMPORT_SECONDS = 120  # allowed for imports, before a task's own time limit starts
ATTEMPTS = 3  # on a cluster that is losing machines


class Runner:
    """`supply` answers a worker's requests for a step or for results."""

    def __init__(
        self, settings: Settings, store: Store, traces: Traces, supply: Callable[[str, Any], Any]
    ) -> None:
        self.settings, self.store, self.traces, self.supply = settings, store, traces, supply
        self._environment = dict(os.environ)
        self._local = Pool(settings.workers or cores(), self._start_process)
        self._cluster: Cluster | None = None
        self._closed = False
        self._lock = threading.Lock()

    def pool(self, kind: Kind) -> Pool:
        """A cluster computes trials, steps and calls. It is not contacted until there is one to compute."""
        if not self.settings.scheduler or kind not in (Kind.TRIAL, Kind.STEP, Kind.CALL):
            return self._local
        about_to_wait()
        with self._lock:
            if self._cluster is None:
                from site_builder.engine.execution.cluster import Cluster

                self.store.prepare()
                self._cluster = Cluster(self.settings, replace(self._start(), low_priority=False))
        return self._cluster.pool()

    def run(self, task: Task) -> Finished:
        pool = self.pool(task.kind)
        for _ in range(ATTEMPTS):
            try:
                with pool.worker(task) as worker:
                    return self._run_on(worker, pool, task)
            except (Died, TimedOut, Lost) as error:
                if self._closed:
                    raise Closed from None
                if isinstance(error, Died):
                    raise LabError(f"{task.label} ended its process ({error}).") from None
                if isinstance(error, TimedOut):
                    advice = "Raise `timeout` on its decorator or in mkdocs.yml."
                    raise LabError(
                        f"{task.label} passed its time limit of {task.timeout:g} s. {advice}"
                    ) from None
        raise LabError(f"{task.label} lost its Dask worker {ATTEMPTS} times.")

    def close(self) -> None:
        self._closed = True
        self._local.close()
        if self._cluster:
            self._cluster.close()

    def _run_on(self, worker: Worker, pool: Pool, task: Task) -> Finished:
        started = worker.files_as_of()
        outcome = self._converse(worker, pool, task)
        if worker.remote:
            self.traces.require_same_world(task, outcome.report)
        finished = self.traces.finish(outcome, started)  # a failure's files are watched too
        if outcome.error:
            raise TaskFailed(outcome.error)
        if task.kind == Kind.STEP:
            worker.take(outcome.value.strip('"'))
        if finished.spoils_worker:
            worker.kill()
        return finished

    def _converse(self, worker: Worker, pool: Pool, task: Task) -> Outcome:
        """The clock runs only while the task itself does."""
        worker.send(task)
        left = task.timeout and task.timeout + IMPORT_SECONDS
        while True:
            asked = time.monotonic()
            message = worker.receive(left)
            if isinstance(message, Outcome):
                return message
            question, subject = message
            if question == "begin":
                left = task.timeout
            elif left:
                left = max(left - (time.monotonic() - asked), 1e-3)
            with pool.lending(task):
                answer = self._answer(worker, question, subject)
            worker.send(answer)

    def _answer(self, worker: Worker, question: str, subject: Any) -> Any:
        if question == "begin":
            return None
        if question == "module":
            return self.traces.snapshot.module(subject)
        if question == "env":
            return self._environment.get(subject)
        try:
            answer = self.supply(question, subject)
        except LabError as error:
            return LabError(str(error))
        if question == "step":
            worker.give(answer[-LENGTH:])
        return answer

    def _start(self) -> Start:
        snapshot = self.traces.snapshot
        names = {
            name.rsplit(".", up)[0] for name in snapshot.lab_modules() for up in range(name.count(".") + 1)
        }
        modules = {name: module for name in names if (module := snapshot.module(name))}
        return Start(
            str(snapshot.root),
            snapshot.project_path,
            str(self.store.path),
            modules,
            self.settings.low_priority,
        )

    def _start_process(self, alone: bool) -> Worker:
        self.store.prepare()
        return Process(self._start(), self._environment, alone)
