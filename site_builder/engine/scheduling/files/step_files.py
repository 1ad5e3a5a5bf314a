"""The files that steps write and read, their own steps' included.

A step's arguments name a file but say nothing of its content. So its result serves a caller only if it read
the version which that caller would have left there.
"""

import functools
import os
import posixpath
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import NamedTuple

from site_builder.engine.dependencies.dependency import BY_CONTENT, UNSURE, Dependency, On, Trace
from site_builder.engine.dependencies.folders import with_folders
from site_builder.engine.dependencies.freshness import step_of
from site_builder.engine.dependencies.kinds import KINDS, Nature
from site_builder.engine.dependencies.present import Present
from site_builder.engine.store.cache import StoredResult
from site_builder.engine.tasks import Kind, TaskId
from site_builder.sources.snapshot import relative

STATES = (On.EXISTS, On.SIZE, On.MTIME, On.LINK)


class Version(NamedTuple):
    """A file as one step writes it."""

    step: TaskId
    digest: str
    is_afresh: bool  # it would write the same, whatever it found there


class Used:
    """What a step found on the disk."""

    def __init__(self, trace: Trace, present: Present) -> None:
        self.trace, self._present = trace, present
        self.read_in: dict[str, list[str]] = {}  # the files that it read, by folder
        for path in (each.subject for each, seen in trace.items() if each.kind in BY_CONTENT and seen):
            self.read_in.setdefault(_folder(path), []).append(path)
        self._suffixes = {folder: set(map(_suffix, paths)) for folder, paths in self.read_in.items()}

    def has(self, path: str) -> bool:
        return any(Dependency(kind, path) in self.trace for kind in BY_CONTENT)

    def lists(self, path: str) -> bool:
        """Whether it would come upon this file, as it has listed the folder, and reads files of this sort."""
        suffixes = self._suffixes.get(_folder(path))
        is_of_a_sort = suffixes is None or _suffix(path) in suffixes
        return is_of_a_sort and Dependency(On.LIST, _folder(path)) in self.trace

    def ways(self, path: str, is_log: bool) -> list[Dependency]:
        """In which it has used a path. That it read a log is too wild a guess."""
        ways = [each for kind in (*BY_CONTENT, *STATES) if (each := Dependency(kind, path)) in self.trace]
        ways = [
            each for each in ways if not (is_log and (each.kind == On.GUESS or self.trace[each] == UNSURE))
        ]
        return ways + [Dependency(On.LIST, _folder(path))] * self.lists(path)

    def differs(self, path: str, is_log: bool, is_on_disk: bool) -> bool:
        """Unless the caller shares this disk, all that it has changed is taken to differ."""
        return not all(is_on_disk and self.is_so(each) for each in self.ways(path, is_log))

    def is_so(self, dependency: Dependency) -> bool:
        return self._present.look(dependency) == self.trace[dependency]


class StepFiles:
    """`stored` gives a task's result if one holds. `calls` are dependencies, of which the steps count."""

    def __init__(self, present: Present, stored: Callable[[TaskId], StoredResult | None]) -> None:
        self.present, self.stored, self.writers = present, stored, present.store.writers
        self._written: dict[tuple[TaskId, StoredResult], dict[str, Version]] = {}
        self._used: dict[StoredResult, Used] = {}

    def written(self, calls: Iterable[Dependency]) -> dict[str, list[Version]]:
        """By file, its versions in the order of the calls."""
        found: dict[str, list[Version]] = {}
        for step, result in self._results(calls):
            if (step, result) not in self._written:
                trace = result.file.trace
                inner = {path: versions[-1] for path, versions in self.written(trace).items()}
                found_there = {each.subject for each in trace if each.kind in (On.FILE, On.MADE)}
                own = {
                    path: Version(step, seen, path not in found_there)
                    for path, seen in result.outputs.items()
                }
                self._written[step, result] = inner | own
            for path, version in self._written[step, result].items():
                found.setdefault(path, []).append(version)
        return found

    def strays(self, written: Mapping[str, list[Version]]) -> dict[str, TaskId]:
        """The other files of calls that have overwritten some of these, each with the step overwritten.

        A step that fills a folder may well empty it first, and then these would not be there.
        """
        called = {version.step for versions in written.values() for version in versions}
        later = {
            writer.task: versions[-1].step
            for path, versions in written.items()
            if (writer := self.writers.latest(path)) and writer.task not in called
        }
        return {path: step for other, step in later.items() for path in self._others(other, step, written)}

    def is_superseded(self, step: TaskId) -> bool:
        """Whether another call of this step has since overwritten any of its files."""
        result = self.stored(step) if step.kind == Kind.STEP else None
        latest = filter(None, map(self.writers.latest, result.outputs if result else ()))
        return any(each.task != step and each.task.address == step.address for each in latest)

    def read_otherwise(self, step: TaskId, written: Mapping[str, list[Version]]) -> dict[str, TaskId]:
        """The files that the step did not find as these calls leave them, each with the call to go by."""
        used, others = self.used_by(step), dict[str, TaskId]()
        has_other_names = functools.cache(lambda folder: not used.is_so(Dependency(On.LIST, folder)))
        for path, (*_, version) in written.items():
            seen = {used.trace.get(Dependency(kind, path), version.digest) for kind in BY_CONTENT}
            is_unread = not used.has(path) and used.lists(path)
            was_missed = is_unread and (not self.present.disk.status(path) or has_other_names(_folder(path)))
            if was_missed or seen != {version.digest}:
                others[path] = version.step
        others |= {path: call for path, call in self.strays(written).items() if used.has(path)}
        return others | dict(self._cleared_away(used, written))

    def used_by(self, step: TaskId) -> Used:
        result = self.stored(step)
        if result is None:
            return Used({}, self.present)
        if result not in self._used:
            used: Trace = {}
            for inner, _ in self._results(result.file.trace):
                used |= self.used_by(inner).trace
            for each, seen in result.file.trace.items():
                if each.kind == On.PRODUCT:
                    used[Dependency(On.FILE, each.subject.partition("|")[2])] = seen
                elif each.kind in KINDS and KINDS[each.kind].nature is Nature.DATA:
                    used[each] = seen
            # What its own steps have written for it, it would get again.
            own = {*self.written(result.file.trace), *result.outputs}
            trace = {each: seen for each, seen in used.items() if each.subject not in own}
            self._used[result] = Used(trace, self.present)
        return self._used[result]

    def innermost_first(self, step: TaskId, seen: set[TaskId] | None = None) -> Iterator[TaskId]:
        """A step, after all those behind it."""
        seen = set() if seen is None else seen
        if step not in seen and (result := self.stored(step)):
            seen.add(step)
            for inner, _ in list(self._results(result.file.trace)):
                yield from self.innermost_first(inner, seen)
            yield step

    def name(self, path: str) -> str:
        """As a trace has it."""
        disk = self.present.disk
        is_plain = (
            not os.path.isabs(path) and "./" not in path and "\\" not in path and not path.endswith("/")
        )
        return path if is_plain else relative(disk.absolute(path), disk.root)

    def _cleared_away(self, used: Used, written: Mapping[str, list[Version]]) -> Iterator[tuple[str, TaskId]]:
        """The files that were read, and that were another call's in a folder which these calls now fill."""
        fillers = {_folder(path): versions[-1].step for path, versions in written.items()}
        for folder, step in fillers.items():
            for path in (path for path in used.read_in.get(folder, ()) if path not in written):
                writer = self.writers.latest(path)
                if writer and writer.task.address == step.address and not self.present.disk.status(path):
                    yield path, step

    def _others(self, other: TaskId, step: TaskId, written: Mapping[str, list[Version]]) -> list[str]:
        """What another call of a step has left in the folders that this one writes to."""
        result = self.stored(other) if other.address == step.address else None
        folders = {_folder(path) for path, versions in written.items() if versions[-1].step == step} - {"."}
        paths = (path for path in (result.outputs if result else ()) if path not in written)
        return [
            path
            for path in paths
            if folders.intersection(with_folders(path)) and self.present.disk.status(path)
        ]

    def _results(self, calls: Iterable[Dependency]) -> Iterator[tuple[TaskId, StoredResult]]:
        for step in (step_of(each) for each in calls if each.kind == On.STEP):
            if result := self.stored(step):
                yield step, result


def _folder(path: str) -> str:
    return posixpath.dirname(path) or "."


def _suffix(path: str) -> str:
    return posixpath.splitext(path)[1]
