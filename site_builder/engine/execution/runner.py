"""Runs one task on a worker, answering its questions, within its time limit."""

import contextlib
import os
import threading
import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from site_builder.engine.dependencies.present import Present
from site_builder.engine.execution import machine
from site_builder.engine.execution.pool import Pool
from site_builder.engine.execution.printed import MOST_KEPT
from site_builder.engine.execution.process import Died, Lost, Process, Setup, TimedOut, Worker
from site_builder.engine.execution.seats import Closed, MachineSeats, Seat
from site_builder.engine.once import about_to_wait
from site_builder.engine.reports import Outcome
from site_builder.engine.store.cache import Store
from site_builder.engine.tasks import Kind, Start, Task
from site_builder.errors import LabError, TaskFailed

if TYPE_CHECKING:
    from site_builder.engine.execution.cluster.cluster import Cluster

IMPORT_SECONDS = 120  # allowed for imports, before a task's own time limit starts
MOST_WARMED = 3  # workers, beside the one that reads a grid
ATTEMPTS = 3  # on a cluster that is losing machines

# Answers a task's question about a subject. Gives the answer, and the files that the task may now read.
Answer = Callable[[Task, str, Any], tuple[Any, list[Path]]]


class Runner:
    def __init__(self, store: Store, present: Present, answer: Answer, say: Callable[[str], None]) -> None:
        self._say = say
        self.settings, self.store, self.present, self.answer = present.settings, store, present, answer
        self._environment = dict(os.environ)
        seats = MachineSeats(
            self.settings.workers or machine.cores(), lambda: machine.devices(self._environment)
        )
        self._local = Pool(seats, self._start_process)
        self.cluster: Cluster | None = None
        self._running: dict[Worker, Task] = {}
        self._is_closed = self._has_warmed_up = False
        self._lock = threading.Lock()

    @property
    def size(self) -> int:
        """How many trials run at once."""
        return self.cluster.size if self.cluster else self._local.seats.size

    def is_remote(self, task: Task) -> bool:
        return bool(self.settings.scheduler) and task.kind in (Kind.TRIAL, Kind.STEP, Kind.CALL)

    def run(self, task: Task, files: Sequence[Path] = ()) -> tuple[Outcome, int]:
        """Also gives the time, in ns, as of which the task saw the project. It is sure to find `files`."""
        for _ in range(ATTEMPTS):
            try:
                return self._run_once(task, files)
            except (Died, TimedOut, Lost) as error:
                if self._is_closed:
                    raise Closed from None
                if isinstance(error, Died):
                    raise LabError(f"{task.label} ended its process ({error}).") from None
                if isinstance(error, TimedOut):
                    advice = "Raise `timeout` on its decorator or in mkdocs.yml."
                    raise LabError(
                        f"{task.label} passed its time limit of {task.timeout:g} s. {advice}"
                    ) from None
        raise LabError(f"{task.label} lost its Dask worker {ATTEMPTS} times.")

    def warm_up(self, module: str) -> None:
        """Has a few more workers import a module now, so that its trials need not wait for that later."""

        def load() -> None:
            with contextlib.suppress(LabError):  # a task that needs the module will tell of it
                self.run(Task(Kind.LOAD, module, arguments=[], timeout=self.settings.timeout))

        about_to_wait()
        with self._lock:
            count = 0 if self._has_warmed_up or self.settings.scheduler else min(self.size - 1, MOST_WARMED)
            self._has_warmed_up = True
        for _ in range(count):
            threading.Thread(target=load, daemon=True).start()

    def end_idle_workers(self) -> None:
        """For when a file has been made again that their imports may have read."""
        self._local.end_idle_workers()
        if self.cluster:
            self.cluster.pool().end_idle_workers()

    def close(self) -> None:
        self._is_closed = True
        for worker, task in self._running.copy().items():  # their threads may not get to it before the exit
            if not worker.is_remote:
                self._keep_printed(task, worker.printed())
        self._local.close()
        if self.cluster:
            self.cluster.close()

    def connect(self) -> Cluster:
        """A cluster is not contacted until there is something for it to compute."""
        about_to_wait()
        with self._lock:
            if self.cluster is None:
                from site_builder.engine.execution.cluster.cluster import Cluster

                self.cluster = Cluster(self.settings, replace(self._start(), low_priority=False), self._say)
        return self.cluster

    def _run_once(self, task: Task, files: Sequence[Path]) -> tuple[Outcome, int]:
        pool = self.connect().pool() if self.is_remote(task) else self._local
        with pool.worker(task, self._imports(task)) as (worker, seat):
            started = worker.files_as_of()
            for file in files:
                worker.give(file)
            self._running[worker] = task
            try:
                outcome = self._converse(worker, pool, seat, task)
            finally:
                del self._running[worker]
                self._keep_printed(task, worker.printed())
            if worker.is_remote:
                self._fetch_files(worker, task, outcome)
            return outcome, started

    def _imports(self, task: Task) -> str:
        """Only the task that asks for an experiment's options evaluates those that take work."""
        name = task.address.partition(":")[2]
        is_special = task.kind in (Kind.DESCRIBE, Kind.INPUTS) and name in self.present.code.deferred(
            task.module
        )
        return task.address if is_special else task.module

    def _converse(self, worker: Worker, pool: Pool, seat: Seat, task: Task) -> Outcome:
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
                worker.send(None)
                continue
            if left:
                left = max(left - (time.monotonic() - asked), 1e-3)
            with pool.lending(seat):
                answer = self._answer(worker, task, question, subject)
            worker.send(answer)

    def _answer(self, worker: Worker, task: Task, question: str, subject: Any) -> Any:
        try:
            answer, files = self.answer(task, question, subject)
        except LabError as error:
            return error if type(error) is TaskFailed else LabError(str(error))
        for file in files:
            worker.give(file)
        return answer

    def _fetch_files(self, worker: Worker, task: Task, outcome: Outcome) -> None:
        if outcome.error:
            return
        if task.kind == Kind.STEP:
            worker.take(self.store.values / outcome.value.strip('"'))
        for name in outcome.report.files.outputs:
            if not os.path.isabs(name) and not name.startswith(("~/", "../")):
                worker.take(self.settings.root / name)

    def _keep_printed(self, task: Task, text: str) -> None:
        """After what it printed before it was interrupted. No result is lost if this fails."""
        if text:
            file = self.store.printed(task.id)
            with contextlib.suppress(OSError):
                earlier = file.read_bytes() if file.exists() else b""
                file.write_bytes((earlier + text.encode())[-MOST_KEPT:])

    def _start(self) -> Start:
        settings = self.settings
        self.store.prepare()
        own_folders = tuple(map(str, settings.own_folders))
        project_path = self.present.snapshot.project_path
        return Start(
            str(settings.root),
            project_path,
            str(self.store.path),
            own_folders,
            settings.ignore_files,
            settings.low_priority,
        )

    def _start_process(self, setup: Setup) -> Worker:
        return Process(self._start(), self._environment, setup)
