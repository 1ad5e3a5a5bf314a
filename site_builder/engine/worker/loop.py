"""Takes tasks from the build, one at a time, until the build ends this process."""

import contextvars
import os
import sys
import traceback
from pathlib import Path

from site_builder import facade
from site_builder.engine.dependencies.surroundings import Surroundings
from site_builder.engine.tasks import Kind, Outcome, Report, Start, Task
from site_builder.engine.worker.actions import perform
from site_builder.engine.worker.channel import Channel, Refused
from site_builder.engine.worker.importer import Importer
from site_builder.engine.worker.isolation import Isolation, project_threads_live
from site_builder.engine.worker.steps import Steps
from site_builder.engine.worker.watch.files import Files
from site_builder.engine.worker.watch.packages import Imports
from site_builder.engine.worker.watch.tracker import Tracker
from site_builder.engine.worker.watch.variables import Variables
from site_builder.errors import LabError
from site_builder.sources.libraries import Libraries


def main() -> None:
    channel = Channel()
    worker = Worker(channel, channel.receive())
    while True:
        channel.send(worker.run(channel.receive()))
        worker.isolation.collect()


class Worker:
    def __init__(self, channel: Channel, start: Start) -> None:
        self.channel, self.root = channel, start.root
        os.chdir(start.root)
        sys.path[:0] = start.project_path
        os.environ["PYTHONDONTWRITEBYTECODE"] = "1"  # a child's .pyc would miss an edit that keeps the mtime
        surroundings = Surroundings(Path(start.root), os.environ, Path(start.store, "hashes"))
        self.tracker = Tracker(Libraries(sys.path))
        self.importer = Importer(start.root, self.tracker, lambda name: channel.ask("module", name))
        self.importer.modules.update(start.modules)
        self.isolation, self.files = Isolation(), Files(self.tracker, surroundings)
        self.imports = Imports(self.importer, self.files, self._seed)
        self.steps = facade.runtime = Steps(channel, self.tracker, Path(start.store, "values"), start.root)
        fetch = (lambda name: channel.ask("env", name)) if start.remote else None
        self.variables = Variables(self.tracker, surroundings, fetch)
        self.variables.install()
        self.files.install()
        self.imports.install()
        if hasattr(os, "register_at_fork"):
            os.register_at_fork(after_in_child=self._forked)

    def run(self, task: Task) -> Outcome:
        value, error = "", None
        report = self.tracker.report = Report()
        self.importer.described = task.address if task.kind in (Kind.DESCRIBE, Kind.INPUTS) else ""
        self.steps.computing = task.address.partition(":")[0] if task.kind == Kind.STEP else ""
        with self.isolation.fresh(task.seed):
            self.tracker.active = True
            try:  # in a context of its own, where numpy and decimal keep their settings
                value = contextvars.Context().run(perform, task, self.steps, lambda: self._begin(task))
            except BaseException as failure:
                self.tracker.active = False
                error = self._explain(failure, task).replace(os.path.join(self.root, ""), "")
            self.tracker.active = False
        self.files.finish(keep_outputs=task.kind == Kind.STEP)
        self.imports.finish()
        self.variables.finish()
        self.importer.forget()
        report.spoiled |= project_threads_live()
        return Outcome(value, error, report)

    def _begin(self, task: Task) -> None:
        if task.timeout:
            self.channel.ask("begin")

    def _seed(self) -> None:
        with self.tracker.paused():
            self.isolation.seed_new_generators()

    def _forked(self) -> None:
        """A trial's child calls steps as plain functions. The trial then depends on the whole lab."""
        self.tracker.active, facade.runtime = False, None
        self.channel.disown()

    def _explain(self, failure: BaseException, task: Task) -> str:
        if isinstance(failure, Refused):
            return str(failure)
        lines = self._traceback(failure)
        if failure.__cause__ and (cause := self._traceback(failure.__cause__)):
            lines = [*cause, "which led to:", *lines]
        return "\n  ".join([f"{task.label} failed:", *"\n".join(lines).splitlines()])

    def _traceback(self, failure: BaseException) -> list[str]:
        """The author's frames only, with the lines that really ran."""
        frames = [
            traceback.FrameSummary(
                module.path, line, frame.f_code.co_name, line=module.text.split("\n")[line - 1]
            )
            for frame, line in traceback.walk_tb(failure.__traceback__)
            if (module := self.importer.by_file.get(frame.f_code.co_filename))
        ]
        last = [str(failure)] if isinstance(failure, LabError) else traceback.format_exception_only(failure)
        return [text.rstrip() for text in (*traceback.StackSummary.from_list(frames).format(), *last)]
