"""Runs one task, works out what its result rests on, and stores it."""

import contextlib
import datetime
import os
import sys
import time
from collections.abc import Callable
from typing import Protocol

from site_builder.engine.dependencies.caution import Caution, may_have_read_unseen, naming
from site_builder.engine.dependencies.dependency import UNSURE, Dependency, On, Trace, subjects
from site_builder.engine.dependencies.environment import PORTABLE
from site_builder.engine.dependencies.far_outputs import adopt_far_outputs
from site_builder.engine.dependencies.freshness import Freshness
from site_builder.engine.dependencies.tracing import Tracer
from site_builder.engine.execution import machine
from site_builder.engine.execution.runner import Runner
from site_builder.engine.reports import Outcome, Report
from site_builder.engine.scheduling.declared import Declared
from site_builder.engine.scheduling.files.handover import Handover, Tasks
from site_builder.engine.scheduling.files.outputs import Outputs
from site_builder.engine.scheduling.files.overlaps import Overlaps
from site_builder.engine.scheduling.files.resuming import Resumed, Resuming
from site_builder.engine.scheduling.files.settled import OlderOutput, Settled, SharedOutput
from site_builder.engine.scheduling.files.step_files import StepFiles
from site_builder.engine.scheduling.remote import RemoteRuns
from site_builder.engine.store.cache import Details, ResultFile, StoredResult, line_of
from site_builder.engine.store.lines import writing
from site_builder.engine.tasks import Kind, Task, TaskId
from site_builder.sources.digests import digest


class Others(Tasks, Protocol):
    """What running one task needs to know of the rest."""

    def was_remade(self, task: TaskId, since: float) -> bool: ...

    def inputs_of(self, task: Task, ran: set[str]) -> Trace: ...

    def outputs_of(self, dependency: Dependency) -> list[str]: ...

    def note_hosts(self, task: Task, hosts: set[str]) -> None: ...


class Attempts:
    def __init__(
        self, freshness: Freshness, runner: Runner, others: Others, say: Callable[[str], None]
    ) -> None:
        self.freshness, self.runner, self.others, self.say = freshness, runner, others, say
        self.store, self.present = freshness.store, freshness.present
        self.tracer = Tracer(self.present)
        self.resuming = Resuming(freshness, self.tracer, say)
        self.step_files = StepFiles(self.present, others.stored)
        self.outputs = Outputs(self.tracer, self.resuming, self.step_files, others.is_in_use)
        self.handover = Handover(self.outputs, self.step_files, others, say)
        self._overlaps = Overlaps(self.store)
        self._preloads: dict[str, tuple[str, ...]] = {}  # by experiment
        self.remote = RemoteRuns(runner, self.tracer)
        self.caution = Caution(self.tracer, self.store.writers)
        self.declared = Declared(freshness, runner, lambda task: self.run_for_outcome(task)[1])

    def run(self, task: Task, force: bool = False) -> StoredResult:
        """Runs it whatever is stored. A result that rests on something unsure is given, but not stored."""
        return self.run_for_outcome(task, force)[0]

    def try_out(self, task: Task) -> StoredResult:
        """Runs it, and stores nothing."""
        return self.run_for_outcome(task, keep=False)[0]

    def run_for_outcome(
        self, task: Task, force: bool = False, keep: bool = True
    ) -> tuple[StoredResult, Outcome]:
        if task.kind.computes:
            stamp = "" if task.kind == Kind.NOTEBOOK else self.resuming.stamp(task.address)
            task = task.prepared(
                timeout=task.timeout or self.present.settings.timeout,
                stamp=stamp,
                preload=self._preloads.get(task.address, ()),
            )
        else:
            task = task.prepared()
        if sys.platform != "linux" or os.environ.get(PORTABLE):
            self.caution.look_first()
        for producer, _ in self.outputs.needed_before(task):
            self.others.remake(producer)
        inputs = self.others.inputs_of(task, set())  # before, in case an input moves meanwhile
        outcome, trace = self._run_until_settled(task, force)
        if task.kind == Kind.TRIAL:
            self._note_late_imports(task, outcome)
        trace |= self.others.inputs_of(task, outcome.report.ran | outcome.report.ran_on_import) | inputs
        return self._save(task, outcome, trace, keep), outcome

    def _note_late_imports(self, task: Task, outcome: Outcome) -> None:
        """PyTorch, for one, imports half of itself only once an optimiser is made.

        Later trials find such parts loaded, unless their code may first set a variable that those read.
        """
        found, _ = self.tracer.foresee(task.address)
        sets_variables = any(
            name.startswith(("os.environ", "os.putenv", "dotenv")) for name in found.libraries
        )
        if outcome.is_last or sets_variables:
            self._preloads[task.address] = ()
        self._preloads.setdefault(task.address, tuple(dict.fromkeys(outcome.report.late_imports)))

    def _run_until_settled(self, task: Task, force: bool) -> tuple[Outcome, Trace]:
        """Runs it again each time that it turns out to need a file which another task has to make anew."""
        while True:
            resumed, began = self.resuming.begin(task, force), time.monotonic()
            if resumed is None:
                with contextlib.suppress(OSError):
                    self.store.printed(task.id).unlink()
            outcome, started = self._run_once(task)
            # A failure's files are watched too.
            settled, trace = self._trace(task, outcome.report, resumed, started)
            if outcome.forwarded and self.remote.lacked_variables(task, outcome, trace):
                continue
            for producer in settled.to_remake:
                self.others.remake(producer)
            if any(self.others.was_remade(each, began) for each in (*settled.to_remake, *settled.overtaken)):
                force = True  # what it has saved meanwhile rests on the wrong file
            elif settled.shared:
                raise SharedOutput(task.label, min(settled.shared))
            elif outcome.error:
                self.outputs.note(task, outcome.report, trace, has_failed=True)
                raise outcome.error
            elif older := [path for path in settled.to_remake.values() if self.present.disk.status(path)]:
                raise OlderOutput(task.label, older[0])
            else:
                return outcome, trace

    def _run_once(self, task: Task) -> tuple[Outcome, int]:
        if self.runner.is_remote(task):
            return self.remote.run(task)
        with self._overlaps.running(task):
            outcome, started = self.runner.run(task)
            self._overlaps.mark(task, outcome.report.files)
        return outcome, started

    def _trace(
        self, task: Task, report: Report, resumed: Resumed | None, started: int
    ) -> tuple[Settled, Trace]:
        if task.stamp:
            strings = self.tracer.foresee(task.address)[0].strings
            adopt_far_outputs(report, strings, self.store.writers, self.present.disk.root)
        is_blind = task.kind.computes and may_have_read_unseen(report)
        if is_blind:
            self.caution.find_outputs(task, report, started)
        from_steps = self.step_files.written(report.seen)
        texts = self.tracer.texts(report) if is_blind and from_steps else frozenset()
        is_named = naming(texts, self.present.disk.root)
        settled = self.handover.settle(task.label, report.files, from_steps, is_named)
        if is_blind:
            for path in (path for each in report.seen for path in self.others.outputs_of(each)):
                report.files.read.setdefault(path, self.present.disk.content(path))
        self.outputs.settle(task, report, resumed, settled)
        found, trace = self.tracer.trace(task, report, settled.handled)
        if may_have_read_unseen(report) and (
            is_blind or task.kind == Kind.CONSTANT or self._computes_grid(task)
        ):
            trace = self.caution.trace(task, report, found.strings, started) | trace
        if task.kind == Kind.INPUTS:  # it is run to ask them
            trace = {each: seen for each, seen in trace.items() if each.kind != On.HOST}
        return settled, trace | {each: seen for each, seen in settled.trace.items() if each not in trace}

    def _computes_grid(self, task: Task) -> bool:
        """Whether the options of an experiment may come of a file: by a call, or by an effect on import."""
        found, _ = self.tracer.foresee(task.address)
        return task.address.partition(":")[2] in self.present.code.deferred(task.module) or bool(
            found.libraries
        )

    def _save(self, task: Task, outcome: Outcome, trace: Trace, keep: bool) -> StoredResult:
        report = outcome.report
        loaded = [name for name, has_loaded in report.modules.items() if has_loaded]
        if loaded:
            modules = " ".join([task.module or "-", *loaded])
            trace[Dependency(On.LOADS, modules)] = self.declared.footprint(modules, report.footprint)
        self.outputs.note(task, report, trace)
        self.resuming.finish(task)
        self._tell(task, report, trace)
        line = line_of(outcome.value, self._details(task, outcome))
        if UNSURE in trace.values() or not keep:
            return StoredResult(ResultFile(self.store.path / "unsure", trace), line)
        result = self.freshness.used[task.id] = self.store.save(task.id, trace, line)
        return result

    def _details(self, task: Task, outcome: Outcome) -> Details:
        if not task.kind.computes:
            return {}
        today = datetime.date.today().isoformat()
        details: Details = {
            "seconds": round(outcome.seconds, 4),
            "day": today,
            "processor": machine.processor(),
        }
        outputs = {
            p: each.digest for p, each in outcome.report.files.outputs.items() if not p.startswith("~/")
        }
        if kept := {path: found for path, found in sorted(outputs.items()) if not os.path.isabs(path)}:
            details["outputs"] = kept
        if outcome.failure:
            details["failure"] = outcome.failure
        if outcome.report.in_place:
            details["in_place"] = sorted(outcome.report.in_place)
        if task.kind == Kind.STEP:
            details["content"] = outcome.content
            details["call"] = {"arguments": self._save_arguments(task.arguments), "label": task.label}
        elif task.kind == Kind.CALL and "outputs" in details:
            details["call"] = {"arguments": task.arguments, "label": task.label}
        return details

    def _save_arguments(self, pickled: bytes) -> str:
        file = self.store.values / digest(pickled)
        if self.present.disk.content(str(file)) != file.name:
            with writing():
                file.write_bytes(pickled)
        return file.name

    def _tell(self, task: Task, report: Report, trace: Trace) -> None:
        """Says what costs the author a run that they may not expect."""
        name = task.address.rpartition(":")[2]
        if subjects(trace, On.HOST):
            self.others.note_hosts(task, report.files.hosts)
        for step, cause in report.in_place.items():
            step = step.partition(":")[2]
            self.say(
                f"The step {step} is not shared by {name}, which has changed {cause}. "
                "Pass that as an argument."
            )
        for each, seen in trace.items():
            if seen == UNSURE and each.subject in report.files.changed:
                advice = "If it changes no result, name it under `ignore_files` in mkdocs.yml."
                self.say(
                    f"{name} reads {each.subject} and then changes it, so its results are not reused. "
                    + advice
                )
