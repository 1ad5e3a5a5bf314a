"""Imports one project module under watch, and then runs the tasks that start from it, each in a process."""

import atexit
import functools
import gc
import os
import sys
import time
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, NoReturn

from site_builder import facade
from site_builder.engine.dependencies.environment import Environment
from site_builder.engine.reports import Ended, Outcome
from site_builder.engine.tasks import Kind, Start, Task, seed_from
from site_builder.engine.worker import tracebacks
from site_builder.engine.worker.actions import import_module, perform, rehearse
from site_builder.engine.worker.channel import Channel, Refused
from site_builder.engine.worker.importer import Importer
from site_builder.engine.worker.isolation import children, preloading
from site_builder.engine.worker.isolation.footprint import Footprint, hooked_classes
from site_builder.engine.worker.isolation.generators import Generators
from site_builder.engine.worker.isolation.open_files import OpenFiles
from site_builder.engine.worker.steps import Steps
from site_builder.engine.worker.watch.events import Mode, Watcher
from site_builder.engine.worker.watch.file_log import FileLog
from site_builder.engine.worker.watch.packages import Packages
from site_builder.engine.worker.watch.reflection import Reflection
from site_builder.engine.worker.watch.tracker import Tracker
from site_builder.engine.worker.watch.variables import Variables
from site_builder.errors import TaskFailed
from site_builder.sources.libraries import Libraries
lazy from site_builder.engine.worker.watch.python_events import PythonWatcher

if TYPE_CHECKING:
    from site_builder.engine.worker.isolation.forking import Forks


def serve(
    channel: Channel, start: Start, watcher: Watcher | None = None, forks: Forks | None = None
) -> NoReturn:
    """With no `watcher`, Python's own events are watched. With no `forks`, it runs one task."""
    if watcher:
        watcher.set_mode(Mode.PAUSED)
    os.chdir(start.root)
    sys.path[:0] = start.project_path
    libraries = Libraries(sys.path)
    if watcher is None:
        watcher = PythonWatcher(FileLog(start, libraries, is_complete=False))
        watcher.set_mode(Mode.PAUSED)
        watcher.install()
    task = channel.receive()
    parent = Parent(channel, start, Tracker(libraries, watcher), task)
    if forks:
        forks.before_imports()
    if error := parent.import_first(task):
        parent.finish(parent.failed(error, task), is_last=True)
        os._exit(0)
    can_fork = forks and parent.can_be_shared() and forks.is_safe()
    if can_fork:
        rehearse()
    while forks and can_fork:
        parent.is_forking = True
        if (status := forks.run(functools.partial(parent.run, task, is_last=False))) is not None:
            channel.send(Ended(status))
            os._exit(0)
        parent.is_forking = False
        task = channel.receive()
        can_fork = not parent.preload(task.preload) or forks.is_safe()
    parent.run(task, is_last=True)
    os._exit(0)


class Parent:
    def __init__(self, channel: Channel, start: Start, tracker: Tracker, first: Task) -> None:
        self.channel, self.start, self.tracker = channel, start, tracker
        self.is_forking = False
        self._is_importing = True
        self._preloaded: set[str] = set()
        tracker.set_mode(Mode.PAUSED)
        os.environ["PYTHONDONTWRITEBYTECODE"] = "1"  # a child's .pyc would miss an edit that keeps the mtime
        described = first.address if first.kind in (Kind.DESCRIBE, Kind.INPUTS) else ""
        environment = Environment(os.environ)
        self.importer = Importer(start.root, tracker, channel, described)
        self.steps = facade.runtime = Steps(channel, tracker, start)
        self.importer.executed = self.steps.remember_globals
        self.footprint, self._open_files = Footprint(), OpenFiles()
        self.generators = Generators(seed_from(first.module), lambda: tracker.mode is Mode.TASK)
        self.reflection = Reflection(self.importer)
        self.packages = Packages(self.importer, environment, self._import_library)
        for part in (self.generators, self.reflection, Variables(tracker, environment), self.packages):
            part.install()
        if hasattr(os, "register_at_fork"):
            os.register_at_fork(after_in_child=self._after_fork)

    def import_first(self, task: Task) -> BaseException | None:
        """Gives the exception if the import fails."""
        tracker, report = self.tracker, self.tracker.report
        self.steps.computing = task.module if task.kind == Kind.STEP else ""
        try:
            if task.module:
                self.importer.expect(task.module)
                import_module(task.module, tracker)
        except BaseException as error:
            return error
        self._is_importing = False
        if self.reflection.has_opened_to_write:
            self._open_files.flush()
        tracker.finish()
        report.written_on_import = set(report.files.outputs)
        tracker.watcher.inherit()
        self.importer.start_afresh()
        self.packages.finish()
        children.preload(self.packages.imported_by_author())
        classes = hooked_classes(report.modules)
        report.fetched.update(classes)
        code = "".join(module.text for module in self.importer.by_file.values())
        written = (name for name in report.files.outputs if not os.path.isabs(name))
        report.footprint = self.footprint.digest(self.generators.after_imports(), classes, written, code)
        return None

    def preload(self, modules: Sequence[str]) -> bool:
        """Imports parts of libraries, so that each task need not. Says whether there were any to import."""
        missing = [name for name in modules if name not in sys.modules and name not in self._preloaded]
        if not missing:
            return False
        self._preloaded.update(missing)
        self.tracker.begin("", "")
        for name in missing:
            preloading.preload(name)
        self.tracker.set_mode(Mode.PAUSED)
        self.tracker.watcher.inherit()
        self.tracker.report.late_imports.clear()
        self.packages.finish()
        return True

    def can_be_shared(self) -> bool:
        """Not if the imports did what each task must do for itself."""
        report = self.tracker.report
        return not (self.steps.were_used or report.files.outputs or self.generators.used_entropy)

    def run(self, task: Task, is_last: bool) -> None:
        self.is_forking = False
        gc.freeze()  # so that no search for objects goes through all that was imported
        self.tracker.process = os.getpid()
        self.generators.start_task(task.seed)
        self.steps.task = task
        if task.timeout:
            self.channel.ask("begin")
        self.tracker.begin(task.journal if task.stamp else "", task.stamp)
        started = time.monotonic()
        try:
            outcome = Outcome(self.tracker.report, perform(task, self.steps), content=self.steps.content)
        except BaseException as error:
            outcome = self.failed(error, task)
        if self.tracker.in_child:  # a process that the task forked has run on to here
            os._exit(0)
        outcome.seconds = time.monotonic() - started - self.steps.waited
        atexit._run_exitfuncs()
        if self.reflection.has_opened_to_write:
            self._open_files.close()
        children.tidy_up()
        self.finish(outcome, is_last)

    def failed(self, error: BaseException, task: Task) -> Outcome:
        self.tracker.set_mode(Mode.PAUSED)
        failure = tracebacks.as_failure(error)
        if not self._is_importing and set(failure.classes) & set(task.tolerate):
            return Outcome(self.tracker.report, "[]", failure=failure)
        failed = TaskFailed(tracebacks.explain(error, task.label, self.importer))
        failed.classes = error.classes if isinstance(error, Refused) else failure.classes
        return Outcome(self.tracker.report, error=failed)

    def finish(self, outcome: Outcome, is_last: bool) -> None:
        self.tracker.finish()
        self.packages.finish()
        self.reflection.finish()
        outcome.is_last = is_last
        sys.stderr.flush()
        self.channel.send(outcome)

    def _import_library(self, load: Callable[[], Any]) -> Any:
        if self._is_importing:
            load = functools.partial(self.footprint.watch_import, load)
            load = functools.partial(self.generators.undo_draws_of, load)
        loaded = load()
        self.generators.seed_new()
        return loaded

    def _after_fork(self) -> None:
        """A process that a task forks calls steps as plain functions."""
        if not self.is_forking:
            self.steps.is_cut_off = True
            self.channel.disown()
