"""The one rule: a stored result is used if everything in its trace is still as it was."""

from collections.abc import Callable
from typing import Protocol

from site_builder.engine.dependencies import reasons
from site_builder.engine.dependencies.dependency import Dependency, On
from site_builder.engine.dependencies.kinds import KINDS, Nature
from site_builder.engine.dependencies.present import Present
from site_builder.engine.store.cache import ResultFile, Store, StoredResult
from site_builder.engine.tasks import Kind, TaskId
from site_builder.errors import LabError
from site_builder.sources.digests import digest

# What takes work is checked last and in this order, since each is moot if the one before differs.
WORK_ORDER: dict[str, int] = {
    On.LOADS: 0,
    On.DECLARED: 1,
    On.HOST: 1,
    On.STEP: 2,
    On.RESULTS: 2,
    On.PRODUCT: 3,
}
MAY_COME_OUT_THE_SAME = (On.STEP, On.PRODUCT)  # once the task behind it has run again
UNKNOWN = "unknown"  # for what cannot be found out without an import, where none is allowed


class Work(Protocol):
    def __call__(self, dependency: Dependency, may_run: bool, format: int) -> str | None:
        """The present digest of a dependency that takes work. With `may_run`, a step may run for it."""


class Freshness:
    def __init__(self, store: Store, present: Present, work: Work) -> None:
        self.store, self.present, self.work = store, present, work
        self.used: dict[TaskId, StoredResult] = {}
        self._changes: dict[ResultFile, list[Dependency]] = {}
        self._reasons: dict[ResultFile, str] = {}

    def find(
        self, task: TaskId, may_run: bool = False, accepts: Callable[[StoredResult], bool] = bool
    ) -> StoredResult | None:
        for place, result in enumerate(self.store.results(task)):
            if not self.changes(result.file, may_run) and accepts(result):
                if place:
                    self.store.mark_as_latest(result.file)
                self.used[task] = result
                return result
        return None

    def may_hold(self, task: TaskId) -> bool:
        """Whether a result waits only on a step, which may give the same value again."""
        firsts = (self.changes(result.file)[:1] for result in self.store.results(task))
        return any(change.kind in MAY_COME_OUT_THE_SAME for first in firsts for change in first)

    def nearest(self, task: TaskId) -> StoredResult | None:
        return min(self.store.results(task), key=lambda result: len(self.changes(result.file)), default=None)

    def reason(self, task: TaskId) -> str:
        """Why the nearest stored result does not hold. Empty if there is none."""
        if (nearest := self.nearest(task)) is None:
            return ""
        if nearest.file not in self._reasons:
            self._reasons[nearest.file] = reasons.explain(self.causes(nearest.file))
        if nearest.failure and not self._reasons[nearest.file]:
            return f"{nearest.failure.name} is no longer tolerated"
        return self._reasons[nearest.file] or "its value, or a file that it wrote, changed"

    def changes(self, file: ResultFile, may_run: bool = False) -> list[Dependency]:
        known = self._changes.get(file)
        if known is None or (known and known[0].kind in MAY_COME_OUT_THE_SAME):
            known = self._plain_changes(file) or self._first_change_in_work(file, may_run)
            if not known and any(each.kind in (On.STEP, On.RESULTS) for each in file.trace):
                known = self._plain_changes(file)  # what has just run for it may have written what it reads
            self._changes[file] = known
        return known

    def causes(self, file: ResultFile) -> list[Dependency]:
        """The changes, with each step replaced by what changed for it."""
        causes = []
        for change in self.changes(file):
            steps = self.store.results(step_of(change)) if change.kind == On.STEP else ()
            then = [step for step in steps if identity(step, file.format) == file.trace[change]]
            behind = sorted((self.causes(step.file) for step in then), key=len)
            causes += behind[0] if behind and behind[0] else [change]
        return causes

    def _plain_changes(self, file: ResultFile) -> list[Dependency]:
        if file.format == 1 and any(each.kind == On.DATA for each in file.trace):
            return [reasons.GUESSED]
        return [each for each, then in file.trace.items() if not self._holds(each, then, file.format)]

    def _holds(self, dependency: Dependency, then: str | None, format: int) -> bool:
        kind = KINDS.get(dependency.kind)
        if kind is None:
            return format == 1 and dependency.kind == "output"  # no dependency: see `StoredResult.details`
        if kind.nature is Nature.WORK:
            return True
        if kind.nature is Nature.CODE and format == 1:
            return self.present.format1_code.get(*dependency) == then
        now = self.present.current(dependency)
        return now == then or (dependency.kind == On.MADE and self._is_no_input(dependency.subject, now))

    def _is_no_input(self, path: str, now: str | None) -> bool:
        """Whether a file that was once made is missing again, or is another version's output."""
        return now is None or any(
            each.digest == now and not each.stands_alone for each in self.store.writers.of(path)
        )

    def _first_change_in_work(self, file: ResultFile, may_run: bool) -> list[Dependency]:
        """A step is asked for only if those called before it are unchanged: they may give its arguments."""
        for dependency in sorted((each for each in file.trace if each.kind in WORK_ORDER), key=_work_order):
            try:
                now = self._read_work(dependency, file.format, may_run)
            except LabError:  # running the task again will show the error in its place
                return [dependency]
            if now not in (file.trace[dependency], UNKNOWN):
                return [dependency]
        return []

    def _read_work(self, dependency: Dependency, format: int, may_run: bool) -> str | None:
        if format == 1 and dependency.kind == On.STEP:
            step = self.find(step_of(dependency), accepts=lambda result: result.file.format == 1)
            return identity(step, format) if step else None
        now = self.work(dependency, may_run, format)
        return "yes" if format == 1 and dependency.kind == On.LOADS else now


def step_of(dependency: Dependency) -> TaskId:
    address, _, key = dependency.subject.rpartition(" ")
    return TaskId(Kind.STEP, address, key)


def identity(step: StoredResult, format: int = 2) -> str:
    """What the users of a step depend on: its value, and the files that it wrote."""
    name = step.value.strip('"')
    if format == 1:
        return f"{step.file.id}-{name}"
    return digest([step.details.get("content", name), step.outputs])


def _work_order(dependency: Dependency) -> int:
    return WORK_ORDER[dependency.kind]
