"""What an interrupted task has left, and whether its next run may go on from there."""

import os
import shutil
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from site_builder.engine.dependencies import reasons
from site_builder.engine.dependencies.dependency import UNSURE, Dependency, On, Trace
from site_builder.engine.dependencies.environment import in_capitals, vocabulary_of
from site_builder.engine.dependencies.far_outputs import is_named, places_named
from site_builder.engine.dependencies.freshness import Freshness
from site_builder.engine.dependencies.tracing import Tracer, setting_words
from site_builder.engine.scheduling.files.looks import made_by_tasks, trace_of_looks
from site_builder.engine.store.cache import ResultFile
from site_builder.engine.store.journal import JOURNALS, STAMP, Journal, journal_path
from site_builder.engine.store.lines import writing
from site_builder.engine.store.writers import Writer
from site_builder.engine.tasks import Task, TaskId
from site_builder.sources.digests import digest
from site_builder.sources.snapshot import relative


@dataclass(frozen=True)
class Resumed:
    """What the earlier tries had used and written."""

    trace: Trace
    written: set[str]


class Resuming:
    def __init__(self, freshness: Freshness, tracer: Tracer, say: Callable[[str], None]) -> None:
        self._say = say
        self.freshness, self.tracer, self.store = freshness, tracer, freshness.store
        self._stamps: dict[str, str] = {}
        self._resumed: set[TaskId] = set()
        self._restarted: dict[TaskId, str] = {}  # interrupted tasks that cannot go on, and why

    def stamp(self, address: str) -> str:
        """Names the trace of all the code that a function may reach. A journal starts with it."""
        if address not in self._stamps:
            found, code = self.tracer.foresee(address)
            others = (Dependency(On.PYTHON), Dependency(On.SETTINGS, vocabulary_of(setting_words(found))))
            trace = code | {each: self.tracer.present.current(each) for each in others}
            self._stamps[address] = self.store.save_trace(trace)
        return self._stamps[address]

    def begin(self, task: Task, force: bool) -> Resumed | None:
        """None if the task starts afresh. What an earlier try wrote is then noted as older code's."""
        journal = self._journal(task.id)
        self._resumed.discard(task.id)
        if not journal.exists():
            return None
        trace = self._trace(journal)
        if not force and self.holds(trace):
            self._resumed.add(task.id)
            return Resumed(trace, self._written(task, journal))
        self._restarted[task.id] = reasons.explain(self.freshness.changes(ResultFile(Path(), trace)))
        older = self.store.save_trace(trace)
        written = self._written(task, journal)
        contents = {
            name: self.tracer.present.disk.output(name) for name in written if not self.stands_alone(name)
        }
        self.store.writers.add(
            {name: Writer(task.id, found, older) for name, found in contents.items() if found}
        )
        journal.delete()
        return None

    def stands_alone(self, path: str) -> bool:
        """Whether the file is as it was downloaded, or as one function alone made it."""
        writers = [each for each in self.store.writers.of(path) if each.stands_alone]
        return bool(writers) and self.tracer.present.disk.output(path) in [each.digest for each in writers]

    def finish(self, task: Task) -> None:
        if (journal := self._journal(task.id)).exists():
            journal.delete()

    def workdir(self, task: Task, also_depends_on: Trace) -> Path:
        """Empty, unless the task goes on from an earlier try."""
        folder = self.store.workdir(task.id)
        if folder.is_dir() and any(folder.iterdir()):
            if task.id in self._resumed:
                self._say(f"{task.label} was interrupted, and goes on from what it saved")
            elif reason := self._restarted.get(task.id):
                self._say(f"{task.label} was interrupted, and starts afresh: {reason}")
        with writing():
            if task.id not in self._resumed and folder.exists():
                shutil.rmtree(folder)
            folder.mkdir(parents=True, exist_ok=True)
        self._journal(task.id).add({Dependency(STAMP, task.stamp): None, **also_depends_on})
        return folder

    def unfinished(self, other_than: TaskId | None = None) -> dict[str, Journal]:
        """The files that running or interrupted tasks have written, with their journals."""
        journals = [each for each in self._journals() if each.path.name != digest(other_than)]
        return {file: journal for journal in journals for file in journal.written()}

    def trace_if_it_holds(self, journal: Journal) -> Trace | None:
        trace = self._trace(journal)
        return trace if self.holds(trace) else None

    def holds(self, trace: Trace) -> bool:
        return not self.freshness.changes(ResultFile(Path(), trace), may_run=True)

    def _written(self, task: Task, journal: Journal) -> set[str]:
        """By their names as outputs. A library's caches outside the project are left out."""
        root, strings = self.tracer.present.disk.root, self.tracer.foresee(task.address)[0].strings
        texts = places_named(strings, in_capitals(strings))
        kept = (name for name in journal.written() if not os.path.isabs(name) or is_named(name, texts, root))
        return {relative(name, root) if os.path.isabs(name) else name for name in kept}

    def _journals(self) -> list[Journal]:
        folder = self.store.path / JOURNALS
        return [Journal(folder / name) for name in os.listdir(folder) if "." not in name]

    def _journal(self, task: TaskId) -> Journal:
        return Journal(journal_path(self.store.path, task))

    def _trace(self, journal: Journal) -> Trace:
        stamps, entries = journal.entries()
        trace = {each: found for each, found in entries.items() if not self._is_own_work(each)}
        made = made_by_tasks(self._journals(), self.tracer.present)
        trace = {
            each: found for each, found in trace.items() if each.kind != On.GUESS or each.subject not in made
        }
        trace |= trace_of_looks(journal, entries, made, self.tracer.present)
        for stamp in stamps or [""]:
            code = self.store.trace(stamp)
            trace |= code.trace if code else {Dependency(On.TRACKER): UNSURE}
        if any(self._is_older(*each) for each in journal.found_in_place()):
            trace[Dependency(On.TRACKER)] = UNSURE
        return trace

    def _is_older(self, path: str, content: str) -> bool:
        bases = (
            self.store.trace(each.trace) for each in self.store.writers.of(path) if each.digest == content
        )
        return any(basis is None or not self.holds(basis.trace) for basis in bases)

    def _is_own_work(self, dependency: Dependency) -> bool:
        path = self.tracer.present.disk.absolute(dependency.subject)
        return dependency.kind == On.FILE and os.path.normpath(path).startswith(str(self.store.path))
