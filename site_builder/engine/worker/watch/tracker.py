"""The running task's report, and on whose behalf each thread acts."""

import contextlib
import os
import threading
from collections.abc import Iterator
from types import FrameType

import site_builder
from site_builder.engine.dependencies.dependency import Dependency
from site_builder.engine.reports import Report
from site_builder.engine.worker.marks import MARKS
from site_builder.engine.worker.watch.events import Mode, Watcher
from site_builder.engine.worker.watch.file_log import DEPENDS
from site_builder.sources.libraries import Libraries

RAN, CALLED_BACK, FETCHED, ANNOTATED = "ran", "called_back", "fetched", "annotated"
FORKS_IMPORTS = "forks_imports"


class Tracker:
    """A process that a task forks has a copy of the report, so it also sends what it notes to the watcher."""

    def __init__(self, libraries: Libraries, watcher: Watcher) -> None:
        self.libraries, self.watcher = libraries, watcher
        self.report = Report()
        self.process = os.getpid()  # the one whose report counts
        folders = (*libraries.folders(), *site_builder.__path__)
        self.library_folders = tuple(os.path.join(folder, "") for folder in folders)
        self._thread = threading.local()

    @property
    def in_child(self) -> bool:
        return os.getpid() != self.process

    @property
    def mode(self) -> Mode:
        return getattr(self._thread, "mode", Mode.TASK)

    def set_mode(self, mode: Mode) -> None:
        if mode is not self.mode:
            self._thread.mode = mode
            self.watcher.set_mode(mode)

    @contextlib.contextmanager
    def acting(self, mode: Mode) -> Iterator[None]:
        before = self.mode
        self.set_mode(mode)
        try:
            yield
        finally:
            self.set_mode(before)

    def paused(self) -> contextlib.AbstractContextManager[None]:
        """For the worker's own work. Project code that this calls for lifts the pause."""
        return self.acting(Mode.PAUSED)

    def begin(self, journal: str, stamp: str) -> None:
        self.process, self._thread.mode = os.getpid(), Mode.TASK
        self.watcher.begin(journal, stamp)

    def note(self, field: str, name: str) -> None:
        """Adds a name to one of the report's sets, such as RAN."""
        names = getattr(self.report, field)
        if name not in names:
            names.add(name)
            if self.in_child:
                self.watcher.note(field, name)

    def depend(self, dependency: Dependency, found: str | None, journal: bool = False) -> None:
        """With `journal`, it is known even if the task is interrupted."""
        self.report.seen[dependency] = found
        if journal or self.in_child:
            self.watcher.note(DEPENDS, *dependency, found or "")

    def finish(self) -> Report:
        """The calling thread is paused from here on."""
        report = self.report
        report.files = self.watcher.report()
        self._thread.mode = Mode.PAUSED
        for field, *words in report.files.notes:
            if field == DEPENDS:
                report.seen.setdefault(Dependency(words[0], words[1]), words[2] or None)
            else:
                getattr(report, field).add(words[0])
        return report

    def is_authors(self, frame: FrameType) -> bool:
        if MARKS in frame.f_globals:
            return True
        return not frame.f_code.co_filename.startswith((*self.library_folders, "<frozen", "<string"))
