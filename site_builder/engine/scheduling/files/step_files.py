"""The files that steps write and read, their own steps' included.

A step's arguments name a file but say nothing of its content. So its result serves a caller only if it read
the version which that caller would have left there.
"""

import posixpath
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import NamedTuple

from site_builder.engine.dependencies.dependency import Dependency, On, Trace
from site_builder.engine.dependencies.freshness import step_of
from site_builder.engine.dependencies.kinds import KINDS, Nature
from site_builder.engine.dependencies.present import Present
from site_builder.engine.store.cache import StoredResult
from site_builder.engine.tasks import TaskId
from site_builder.sources.snapshot import relative

CONTENTS = (On.FILE, On.GUESS, On.MADE)
STATES = (On.EXISTS, On.SIZE, On.MTIME, On.LINK)


class Version(NamedTuple):
    """A file as one step writes it."""

    step: TaskId
    digest: str


class StepFiles:
    """`stored` gives a task's result if one holds. `calls` are dependencies, of which the steps count."""

    def __init__(self, present: Present, stored: Callable[[TaskId], StoredResult | None]) -> None:
        self.present, self.stored = present, stored
        self._written: dict[tuple[TaskId, StoredResult], dict[str, Version]] = {}
        self._used: dict[StoredResult, Trace] = {}

    def written(self, calls: Iterable[Dependency]) -> dict[str, list[Version]]:
        """By file, its versions in the order of the calls."""
        found: dict[str, list[Version]] = {}
        for step, result in self._results(calls) if self.present.store.writers.files() else ():
            if (step, result) not in self._written:
                inner = {path: versions[-1] for path, versions in self.written(result.file.trace).items()}
                own = {path: Version(step, digest) for path, digest in result.outputs.items()}
                self._written[step, result] = inner | own
            for path, version in self._written[step, result].items():
                found.setdefault(path, []).append(version)
        return found

    def read_otherwise(self, step: StoredResult, expected: Mapping[str, Version]) -> list[str]:
        """The files of which the step read another version."""
        used = self._used_by(step)
        return [
            path
            for path, version in expected.items()
            if any(used.get(Dependency(kind, path), version.digest) != version.digest for kind in CONTENTS)
        ]

    def changed_since(self, step: StoredResult, paths: Iterable[str], is_on_disk: bool) -> list[str]:
        """Those that are no longer as the step found them. All that it used are, unless `is_on_disk`."""
        used, changed = self._used_by(step), []
        for path in map(self.name, paths):
            ways = [Dependency(kind, path) for kind in (*CONTENTS, *STATES)]
            ways.append(Dependency(On.LIST, posixpath.dirname(path) or "."))
            if any(each in used and not (is_on_disk and self._is_so(each, used)) for each in ways):
                changed.append(path)
        return changed

    def name(self, path: str) -> str:
        """As a trace has it."""
        disk = self.present.disk
        return path if path.startswith("~/") else relative(disk.absolute(path), disk.root)

    def _is_so(self, dependency: Dependency, trace: Trace) -> bool:
        return self.present.look(dependency) == trace[dependency]

    def _used_by(self, step: StoredResult) -> Trace:
        if step not in self._used:
            used: Trace = {}
            for _, inner in self._results(step.file.trace):
                used |= self._used_by(inner)
            for each, seen in step.file.trace.items():
                if each.kind == On.PRODUCT:
                    used[Dependency(On.FILE, each.subject.partition("|")[2])] = seen
                elif each.kind in KINDS and KINDS[each.kind].nature is Nature.DATA:
                    used[each] = seen
            # What its own steps have written for it, it would get again.
            own = {*self.written(step.file.trace), *step.outputs}
            self._used[step] = {each: seen for each, seen in used.items() if each.subject not in own}
        return self._used[step]

    def _results(self, calls: Iterable[Dependency]) -> Iterator[tuple[TaskId, StoredResult]]:
        for step in (step_of(each) for each in calls if each.kind == On.STEP):
            if result := self.stored(step):
                yield step, result
