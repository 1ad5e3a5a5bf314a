"""Files that tasks write belong to those tasks: a reader gets the version that today's code would write."""

import functools
import os
import posixpath
from collections.abc import Callable, Iterator

from site_builder.engine.dependencies.dependency import UNSURE, Dependency, On, Trace
from site_builder.engine.dependencies.folders import with_folders
from site_builder.engine.dependencies.kinds import KINDS, Nature
from site_builder.engine.dependencies.tracing import Tracer
from site_builder.engine.reports import FileReport, Output, Report
from site_builder.engine.scheduling.files.resuming import Resumed, Resuming
from site_builder.engine.scheduling.files.settled import AlteredOutput, OlderOutput, Settled
from site_builder.engine.scheduling.files.step_files import StepFiles
from site_builder.engine.store.writers import Writer
from site_builder.engine.tasks import Kind, Task, TaskId
from site_builder.sources.snapshot import relative


class Outputs:
    """`is_in_use` says whether this session has asked for a task."""

    def __init__(
        self, tracer: Tracer, resuming: Resuming, steps: StepFiles, is_in_use: Callable[[TaskId], bool]
    ) -> None:
        self.tracer, self.resuming, self.stored = tracer, resuming, steps.stored
        self._steps, self._is_in_use = steps, is_in_use
        self.store, self.disk = resuming.store, tracer.present.disk
        self.writers = self.store.writers

    def settle(self, task: Task, report: Report, resumed: Resumed | None, settled: Settled) -> None:
        """Raises OlderOutput if the task has gone on from what older code wrote."""
        files = report.files
        settled.trace |= resumed.trace if resumed else {}
        moved = (path for path, seen in files.read.items() if seen == UNSURE and path not in files.changed)
        settled.overtaken = {each.task for path in moved for each in self.writers.of(path)}
        workdir = relative(self.store.workdir(task.id), self.disk.root)
        used = {*files.read, *files.tested, *files.listed}
        if self.writers.files():  # a folder on the way may be a link that a task made
            folders = {posixpath.dirname(path) for path in used}
            used |= {each for folder in folders for each in with_folders(folder) if self.writers.of(each)}
        for path in resumed.written - files.outputs.keys() if resumed else ():
            if found := self.disk.output(path):
                files.outputs[path] = Output(found, False, False)
        unfinished = self.resuming.unfinished(task.id) if used else {}
        trace_if_it_holds = functools.cache(self.resuming.trace_if_it_holds)
        for path in sorted({*used, *self._below(files), *files.outputs} - settled.shared):
            if path in files.read and any(map(self._holds, self.writers.appenders(path))):
                raise AlteredOutput(task.label, path)
            is_own = path.startswith((workdir, str(self.store.workdir(task.id))))
            if is_own or (resumed and path in resumed.written):
                settled.handled.add(path)
            elif path in files.outputs and (path not in files.read or self.disk.link(path)):
                continue
            elif path in unfinished and self.content(path, files) and not self.resuming.stands_alone(path):
                trace = trace_if_it_holds(unfinished[path])
                if trace is not None or unfinished[path].exists():  # else its task has just finished
                    self._use_unfinished(task, path, trace, settled, files)
                    continue
            if path not in settled.handled and (writers := self.writers.of(path)):
                self._use(task, path, writers, settled, files)

    def note(self, task: Task, report: Report, trace: Trace, has_failed: bool = False) -> None:
        """Remembers that this task wrote its outputs. Of a failure's, only downloads and such are good."""
        appended = [path for path in report.files.appended if self._is_anothers_product(path, task)]
        if not report.files.outputs and not appended:
            return
        sure = {each: found for each, found in trace.items() if found != UNSURE and each.kind != On.MADE}
        whole = self.store.save_trace(sure)
        self.writers.note_appending(task.id, appended, whole)
        outputs = {path: each for path, each in report.files.outputs.items() if not os.path.isabs(path)}
        writers = {
            path: self._writer(task, path, each, report, sure, whole) for path, each in outputs.items()
        }
        self.writers.add(
            {path: each for path, each in writers.items() if each.stands_alone or not has_failed}
        )

    def needed_before(self, task: Task) -> Iterator[tuple[TaskId, str]]:
        """The tasks whose files this function's earlier results read, and that are not in place now."""
        latest = next(self.store.results(task.id), None)
        for dependency in latest.file.trace if latest else ():
            if dependency.kind == On.PRODUCT:
                producer, path = product_of(dependency)
                now = self.disk.output(path)
                # Where it is another call's, the task may now be after that one.
                calls = [each.task for each in self.writers.of(path) if each.digest == now]
                is_anothers = any(each != producer and self.stored(each) for each in calls)
                if not is_anothers and self._must_be_remade(producer, path):
                    yield producer, path

    def is_in_place(self, producer: TaskId, path: str) -> bool:
        """Also true if that task no longer holds: then nothing says which version is wanted."""
        expected = (result := self.stored(producer)) and result.outputs.get(path)
        return not expected or expected == self.disk.output(path)

    def _must_be_remade(self, producer: TaskId, path: str) -> bool:
        """A call that nobody asks for gives way to the one that has replaced its files."""
        if self.is_in_place(producer, path):
            return False
        return self._is_in_use(producer) or not self._steps.is_superseded(producer)

    def _is_anothers_product(self, path: str, task: Task) -> bool:
        writer = self.writers.latest(path)
        return bool(writer and writer.trace and writer.task.address != task.address and not writer.is_log)

    def _holds(self, trace: str) -> bool:
        return (basis := self.store.trace(trace)) is not None and self.resuming.holds(basis.trace)

    def _below(self, files: FileReport) -> list[str]:
        """The known outputs that would be in the folders that a task listed, were they not missing."""
        folders = {*files.listed, *(path for path, status in files.tested.items() if status is None)}
        known = self.writers.files() if folders else ()
        return [
            path
            for path in known
            if folders.intersection(with_folders(path)[1:]) and not self.disk.status(path)
        ]

    def content(self, path: str, files: FileReport) -> str | None:
        """As the task found it."""
        return self.disk.link(path) or (files.read[path] if path in files.read else self.disk.content(path))

    def _use_unfinished(
        self, task: Task, path: str, trace: Trace | None, settled: Settled, files: FileReport
    ) -> None:
        if trace is None:
            raise OlderOutput(task.label, path)
        settled.handled.add(path)
        settled.trace |= trace | {Dependency(On.MADE, path): self.content(path, files)}

    def _use(self, task: Task, path: str, writers: list[Writer], settled: Settled, files: FileReport) -> None:
        found = self.content(path, files)
        # What was read and then written again has no known digest. It is taken for the latest writer's.
        writer = next((each for each in writers if found in (each.digest, UNSURE) and each.trace), None)
        others = [each for each in writers if each.task != task.id and each.trace and not each.stands_alone]
        if writer is None:
            is_authors = found is not None and any(each.was_missing for each in writers)
            wanted = (
                each.task for each in others if not is_authors and self._must_be_remade(each.task, path)
            )
            if producer := next(wanted, None):
                settled.to_remake[producer] = path
        elif writer.stands_alone and not writer.task.kind.computes and path not in files.read:
            settled.handled.add(path)  # the imports only look for it, and would make it again
        elif writer.stands_alone or writer.task == task.id or found == UNSURE:
            self._use_as_it_is(task, path, writer, settled, found)
        else:
            self._use_product(path, found, others, writer, settled)

    def _use_as_it_is(
        self, task: Task, path: str, writer: Writer, settled: Settled, found: str | None
    ) -> None:
        """For a download, a file that one function alone decides, and a task's own earlier output."""
        basis = self.store.trace(writer.trace)
        if basis is None or not self.resuming.holds(basis.trace):
            raise OlderOutput(task.label, path)
        settled.trace |= basis.trace
        if self.disk.link(path):
            return
        settled.handled.add(path)
        if found != UNSURE or writer.task != task.id:
            settled.trace[Dependency(On.MADE, path)] = found

    def _use_product(
        self, path: str, found: str | None, others: list[Writer], writer: Writer, settled: Settled
    ) -> None:
        results = ((each.task, self.stored(each.task)) for each in others)
        expected = {
            producer: result.outputs[path]
            for producer, result in results
            if result and path in result.outputs
        }
        producer = next((each for each, digest in expected.items() if digest == found), None)
        if producer is None:
            settled.to_remake[next(iter(expected), writer.task)] = path
        else:
            if not self.disk.link(path):  # else what it leads to counts too
                settled.handled.add(path)
            settled.trace[Dependency(On.PRODUCT, f"{' '.join(producer)}|{path}")] = found

    def _writer(
        self, task: Task, path: str, output: Output, report: Report, trace: Trace, whole: str
    ) -> Writer:
        """A file that was made because it was missing may rest on less than its whole task."""
        if (output.is_download and output.was_missing) or path.startswith("~/"):
            return Writer(task.id, output.digest, self.store.save_trace({}), True, stands_alone=True)
        maker = report.makers.get(os.path.normpath(self.disk.absolute(path)))
        if output.was_missing and maker and maker != task.address:
            code = self.tracer.foresee(maker)[1]
        elif path in report.written_on_import and (output.was_missing or not task.kind.computes):
            code = self.tracer.on_import(report)
        else:
            return Writer(
                task.id, output.digest, whole, output.was_missing, is_log=path in report.files.appended
            )
        data = {each: found for each, found in trace.items() if KINDS[each.kind].nature is Nature.DATA}
        return Writer(task.id, output.digest, self.store.save_trace(code | data), True, stands_alone=True)


def product_of(dependency: Dependency) -> tuple[TaskId, str]:
    """The task that writes the file, and the file."""
    task, _, path = dependency.subject.partition("|")
    kind, _, rest = task.partition(" ")
    address, _, key = rest.rpartition(" ")
    return TaskId(Kind(kind), address, key), path
