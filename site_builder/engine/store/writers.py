"""Which task last wrote each file, with what content, and from which code."""

import json
import threading
from pathlib import Path
from typing import NamedTuple

from site_builder.engine.store import lines
from site_builder.engine.tasks import Kind, TaskId
from site_builder.sources.digests import digest

APPENDED = "appended"  # in the place of a digest: the task has only added to another's file


class Writer(NamedTuple):
    task: TaskId
    digest: str
    trace: str  # the id of the stored trace that the file's content rests on
    was_missing: bool = False  # the task made the file because it was not there
    stands_alone: bool = False  # the file is good for as long as `trace` holds, whatever becomes of the task
    is_log: bool = False  # the task only appended to it


class Writers:
    def __init__(self, path: Path) -> None:
        self.path = path
        self._by_file: dict[str, dict[TaskId, Writer]] | None = None
        self._appenders: dict[str, dict[str, str]] = {}  # by file and function, the trace of its latest task
        self._lock = threading.RLock()

    def files(self) -> list[str]:
        with self._lock:
            return list(self._all())

    def of(self, file: str) -> list[Writer]:
        """The latest first."""
        with self._lock:
            return list(reversed(self._all().get(file, {}).values()))

    def latest(self, file: str) -> Writer | None:
        with self._lock:
            return next(reversed(self._all().get(file, {}).values()), None)

    def appenders(self, file: str) -> list[str]:
        """The ids of the traces of tasks that have added to it."""
        with self._lock:
            self._all()
            return list(self._appenders.get(file, {}).values())

    def note_appending(self, task: TaskId, files: list[str], trace: str) -> None:
        if new := [file for file in files if trace not in self.appenders(file)]:
            self.add(dict.fromkeys(new, Writer(task._replace(key=APPENDED), APPENDED, trace)))

    def add(self, writers: dict[str, Writer]) -> None:
        with self._lock:
            self._all()
            lines.append(
                self.path, {digest([file, w.task]): json.dumps([file, *w]) for file, w in writers.items()}
            )
            for file, writer in writers.items():
                self._note(file, writer)

    def _all(self) -> dict[str, dict[TaskId, Writer]]:
        if self._by_file is None:
            self._by_file = {}
            for file, (kind, *task), *rest in map(json.loads, lines.read(self.path).values()):
                self._note(file, Writer(TaskId(Kind(kind), *task), *rest))
        return self._by_file

    def _note(self, file: str, writer: Writer) -> None:
        if writer.digest == APPENDED:
            self._appenders.setdefault(file, {})[writer.task.address] = writer.trace
            return
        writers = self._all().setdefault(file, {})
        writers.pop(writer.task, None)
        writers[writer.task] = writer
