"""Notices when calls of one step write one file at the same time. Its digest may then be the other call's."""

import contextlib
import threading
from collections.abc import Iterator

from site_builder.engine.reports import FileReport
from site_builder.engine.store.cache import Store
from site_builder.engine.store.journal import Journal, journal_path
from site_builder.engine.tasks import Kind, Task, TaskId

MIXED = "mixed"  # a digest that no file has, so that the step runs again for whoever reads its file


class Overlaps:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._running: dict[TaskId, set[str]] = {}  # with the files of the calls that have ended meanwhile
        self._lock = threading.Lock()

    @contextlib.contextmanager
    def running(self, task: Task) -> Iterator[None]:
        if task.kind == Kind.STEP:
            with self._lock:
                self._running[task.id] = set()
        try:
            yield
        finally:
            with self._lock:
                self._running.pop(task.id, None)

    def mark(self, task: Task, files: FileReport) -> None:
        """Call it within `running`, once the task's process has ended."""
        with self._lock:
            if task.id not in self._running or not files.outputs:
                return
            others = self._running[task.id]
            for call in (each for each in self._running if each.address == task.address and each != task.id):
                self._running[call].update(files.outputs)
                others |= Journal(journal_path(self._store.path, call)).written()
        for path in others.intersection(files.outputs):
            if not files.outputs[path].is_download and path not in files.appended:
                files.outputs[path] = files.outputs[path]._replace(digest=MIXED)
