"""What one task needs to know of the others: their values, their files, and their declared inputs."""

import math
import time
from typing import TYPE_CHECKING

from site_builder.data import values
from site_builder.engine.dependencies.dependency import DECLARED_HOST, Dependency, On, Trace
from site_builder.engine.dependencies.freshness import identity, step_of
from site_builder.engine.dependencies.present import Present
from site_builder.engine.scheduling import urls
from site_builder.engine.scheduling.files.outputs import product_of
from site_builder.engine.store.cache import StoredResult
from site_builder.engine.tasks import Kind, Task, TaskId
from site_builder.errors import LabError
from site_builder.sources.digests import digest

if TYPE_CHECKING:
    from site_builder.engine.scheduling.scheduler import Scheduler


class Links:
    def __init__(self, scheduler: Scheduler, present: Present) -> None:
        self.scheduler, self.present, self.store = scheduler, present, present.store
        self.obtained: dict[TaskId, StoredResult] = {}  # by this session, whether or not they could be stored
        self.changed_by_remaking: list[str] = []  # tasks whose metrics moved when they ran for their files
        self._remade: set[TaskId] = set()
        self._once = scheduler.once

    def stored(self, task: TaskId) -> StoredResult | None:
        return self.obtained.get(task) or self.scheduler.freshness.find(task)

    def is_in_use(self, task: TaskId) -> bool:
        return task in self.obtained

    def remake(self, task: TaskId, reason: str = "a file that it writes is needed") -> float:
        self._remade.add(task)
        return self._once.get(("remake", task), task.address, lambda: self._remake(task, reason))

    def was_remade(self, task: TaskId, since: float) -> bool:
        return task in self._remade and self.remake(task) > since

    def inputs_of(self, task: Task, ran: set[str]) -> Trace:
        """An experiment counts even while it declares nothing: its options are not in a trial's code."""
        owners = self.scheduler.catalogue.addresses & (ran | {task.address}) if task.kind.computes else set()
        owners |= {task.address} if task.has_inputs else set()
        declared = (Dependency(On.DECLARED, owner) for owner in sorted(owners))
        return {each: self.read_work(each, False) for each in declared}

    def outputs_of(self, dependency: Dependency) -> list[str]:
        if dependency.kind == On.STEP:
            return list(result.outputs) if (result := self.stored(step_of(dependency))) else []
        trials = self.scheduler.finished.get(dependency.subject, {}) if dependency.kind == On.RESULTS else {}
        return [path for result in list(trials.values()) for path in result.outputs]

    def note_hosts(self, task: Task, hosts: set[str]) -> None:
        name = task.address.rpartition(":")[2]
        for host in sorted(hosts):
            if not self._is_declared(
                host, task.address if task.has_inputs or task.kind == Kind.TRIAL else ""
            ):
                self.scheduler.say(
                    f"{name} contacted {host}, so its results are not reused. If that host cannot change "
                    f'them, add `ignore_hosts: ["{host}"]` under live-lab in mkdocs.yml: nothing runs again. '
                    'If it can, declare what is read from it: inputs=["https://…"].'
                )

    def _remake(self, wanted: TaskId, reason: str) -> float:
        if not (task := self._task_of(wanted)):
            return -math.inf
        before = self.stored(wanted)
        self.scheduler.permit([(task.label, 1, reason)], None)
        result = self.obtained[wanted] = self.scheduler.attempts.run(task)
        self.scheduler.runner.end_idle_workers()
        if before and before.value != result.value and task.kind != Kind.STEP:
            self.changed_by_remaking.append(task.label)
        return time.monotonic()

    def _task_of(self, wanted: TaskId) -> Task | None:
        """A task that has run before, from what is stored of it. None if it is no longer there."""
        name = wanted.address.partition(":")[2]
        if wanted.kind == Kind.TRIAL:
            experiment = (
                self.scheduler.experiment(name)
                if wanted.address in self.scheduler.catalogue.addresses
                else None
            )
            return (
                self.scheduler.trial(experiment, wanted.key)
                if experiment and wanted.key in experiment.trials
                else None
            )
        call = next(filter(None, (result.details.get("call") for result in self.store.results(wanted))), None)
        if not call or not self.present.code.body(wanted.address):
            return None
        if wanted.kind == Kind.CALL:
            return Task(*wanted, call["arguments"], call["label"])
        arguments = self.store.values / call["arguments"]
        if self.present.disk.content(str(arguments)) != arguments.name:
            return None
        options = values.loads(
            self.scheduler.result(Task(Kind.DESCRIBE, wanted.address, "step", label=f"Loading {name}")).value
        )
        return Task(*wanted, arguments.read_bytes(), call["label"], **options)

    def read_work(self, dependency: Dependency, may_run: bool, format: int = 2) -> str | None:
        """The present digest of a dependency that takes work to read."""
        kind, subject = dependency
        if kind == On.LOADS:
            return self.scheduler.attempts.declared.footprint(subject if format > 1 else f"- {subject}")
        if kind == On.DECLARED:
            return (
                self.scheduler.attempts.declared.inputs(subject).digest if self._has_inputs(subject) else None
            )
        if kind == On.HOST:
            return DECLARED_HOST if self._is_declared(*subject.split(" ", 1)) else None
        if kind == On.RESULTS:
            return self._once.get(
                (*dependency, format), subject, lambda: self._digest_of_results(subject, format)
            )
        if kind == On.STEP:
            return identity(step) if (step := self._current(step_of(dependency), may_run)) else None
        producer, path = product_of(dependency)
        return result.outputs.get(path) if (result := self._current(producer, may_run)) else None

    def _current(self, wanted: TaskId, may_run: bool) -> StoredResult | None:
        """With `may_run`, a step runs again to see whether it still gives the same."""
        if result := self.obtained.get(wanted) or self.scheduler.freshness.find(wanted, may_run):
            return result
        task = self._task_of(wanted) if may_run and wanted.kind == Kind.STEP else None
        return self.scheduler.result(task) if task else None

    def _digest_of_results(self, name: str, format: int) -> str:
        results = self.scheduler.results(name)
        if format == 1:
            return digest(ascii((results.title, results.rows)).encode())
        trials, experiment = self.scheduler.trials(name), self.scheduler.experiment(name)
        outcomes = [(trials[key].value, trials[key].failure) for key in experiment.trials]
        return digest([results.title, ascii(experiment.points), outcomes])

    def _has_inputs(self, address: str) -> bool:
        is_experiment = address in self.scheduler.catalogue.addresses
        return not is_experiment or self.scheduler.experiment(address.partition(":")[2]).has_inputs

    def _is_declared(self, host: str, owner: str) -> bool:
        declared = self.scheduler.attempts.declared
        if declared.is_ignored(host):
            return True
        try:
            hosts = declared.inputs(owner).hosts if ":" in owner and self._has_inputs(owner) else frozenset()
        except LabError:  # it is no experiment or step, and so declares nothing
            return False
        return host in hosts or urls.is_address_of(host, hosts)
