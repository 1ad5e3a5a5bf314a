"""Sees that a task, and each step that it calls, gets the version of a file that its own steps write."""

import functools
from collections.abc import Callable, Iterable
from typing import Protocol

from site_builder.engine.answers import StepCall
from site_builder.engine.reports import FileReport
from site_builder.engine.scheduling.files.outputs import Outputs
from site_builder.engine.scheduling.files.settled import AlteredOutput, Settled, SharedOutput
from site_builder.engine.scheduling.files.step_files import StepFiles, Version
from site_builder.engine.store.cache import StoredResult
from site_builder.engine.tasks import TaskId


class Tasks(Protocol):
    def stored(self, task: TaskId) -> StoredResult | None: ...

    def is_in_use(self, task: TaskId) -> bool:
        """Whether this session has asked for it."""

    def remake(self, task: TaskId, reason: str = ...) -> float:
        """Runs it again for the sake of its files, once per session if it can. Gives when that ended."""


class Handover:
    def __init__(self, outputs: Outputs, steps: StepFiles, tasks: Tasks, say: Callable[[str], None]) -> None:
        self.outputs, self.steps, self.tasks, self._say = outputs, steps, tasks, say
        self.writers = outputs.writers

    def settle(
        self,
        label: str,
        files: FileReport,
        written: dict[str, list[Version]],
        may_have_read: Callable[[str], bool],
    ) -> Settled:
        """For a task that has run. `written` are the files of the steps that it called.

        `may_have_read` tells of a path whether the task may have read it unseen.
        """
        settled, unfinished = Settled(), functools.cache(self.outputs.resuming.unfinished)
        for path, versions in written.items():
            writers, wanted = self.writers.of(path), versions[-1]
            if path in files.changed:
                is_altered = self.outputs.disk.output(path) not in (None, wanted.digest)
                if path in files.read and wanted.is_afresh and is_altered:
                    raise AlteredOutput(label, path)
            elif path in files.read:
                is_shared = len(writers) > 1 or path in unfinished()
                if is_shared and self.outputs.content(path, files) != wanted.digest:
                    settled.to_remake[wanted.step] = path
                    settled.shared.add(path)
                elif self._clash(path, versions):
                    settled.shared.add(path)
            elif may_have_read(path):  # or it is one that all calls overwrite unread
                unused = {each.digest for each in writers if not self.tasks.is_in_use(each.task)}
                if self.outputs.disk.output(path) in unused - {wanted.digest}:
                    settled.to_remake[wanted.step] = path
        for path, step in self.steps.strays(written).items():
            if path in files.read or (may_have_read(path) and not self._is_in_use(path)):
                settled.to_remake[step] = path
                settled.shared.add(path)
        settled.handled |= settled.shared
        return settled

    def prepare(self, call: StepCall) -> None:
        """Runs a step again, and the caller's earlier steps first, if it read another call's files."""
        written = self.steps.written(call.writers)
        used = self.steps.used_by(call.task.id)
        for path in filter(used.has, written):
            if self._clash(path, written[path]):
                raise SharedOutput(call.task.label, path)
            if path in call.changed and written[path][-1].is_afresh:
                raise AlteredOutput(call.task.label, path)
        if call.is_repeat or not (others := self.steps.read_otherwise(call.task.id, written)):
            return
        for path, step in others.items():
            if self._is_in_use(path, but=step):
                self._say(f"Several calls of steps write {path}, so they take turns. Give each its own file.")
            if not self.outputs.is_in_place(step, path) or self.steps.is_superseded(step):
                self.tasks.remake(step)
        for reader in self.steps.innermost_first(call.task.id):
            if others := self.steps.read_otherwise(reader, written):
                self.tasks.remake(reader, f"{min(others)} changed")

    def differing(self, call: StepCall, is_on_disk: bool) -> list[str]:
        """The files that the step read, and that its caller would have it find otherwise."""
        written = self.steps.written(call.writers)
        used, disk = self.steps.used_by(call.task.id), self.outputs.disk
        named = {self.steps.name(text) for text in call.named if disk.status(text)} - written.keys()
        return [
            *(path for path in self.steps.read_otherwise(call.task.id, written) if path not in call.changed),
            *(path for path, is_log in call.changed.items() if used.differs(path, is_log, is_on_disk)),
            *(path for path in named if used.differs(path, is_log=False, is_on_disk=True)),
        ]

    def _clash(self, path: str, versions: Iterable[Version]) -> bool:
        """Calls may race to fill a cache, and each is then content with the other's."""
        is_a_cache = all(each.was_missing for each in self.writers.of(path))
        return len({each.digest for each in versions}) > 1 and not is_a_cache

    def _is_in_use(self, path: str, but: TaskId | None = None) -> bool:
        return any(each.task != but and self.tasks.is_in_use(each.task) for each in self.writers.of(path))
