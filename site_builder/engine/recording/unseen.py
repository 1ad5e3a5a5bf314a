"""What a trial that is kept without running may use in today's code."""

import functools
import glob
import os
import posixpath
from collections.abc import Iterator

from site_builder.engine.dependencies.dependency import Dependency, On, Trace, subjects
from site_builder.engine.dependencies.tracing import Tracer

VARYING_PARTS = 2  # of a path, as in "runs/NAME/seed0.json"


class Unseen:
    def __init__(self, tracer: Tracer) -> None:
        self.tracer, self.present = tracer, tracer.present
        self._project_files = functools.cache(self.present.folders.project_files)
        self._like = functools.cache(self._files_like)

    def trace(self, address: str, before: Trace, checked: Trace | None) -> Trace:
        """`before` is what the trial used, and `checked` what a trial like it has just used, if one ran."""
        found, trace = self.tracer.foresee(address)
        spelled = {text for text in found.strings if not os.path.isabs(text) and "\0" not in text}
        others = self._moved_files(before) if checked is None else self._new_files(before, checked, spelled)
        files = [
            path for path in sorted({*spelled, *others}) if os.path.isfile(self.present.disk.absolute(path))
        ]
        for module in sorted(set(self._modules_by_text(before, checked, trace))):
            trace = self.tracer.foresee(f"{module}:__dict__")[1] | trace
        dependencies = (*(Dependency(On.GUESS, path) for path in files), Dependency(On.TRACKER))
        return {each: self.present.current(each) for each in dependencies} | trace

    def _moved_files(self, before: Trace) -> list[str]:
        """The project's files that have the name of one that was read, and is gone."""
        gone = (path for path in _files_read(before) if not self.present.disk.status(path))
        names = set(map(posixpath.basename, gone))
        return [path for path in self._project_files() if posixpath.basename(path) in names] if names else []

    def _new_files(self, before: Trace, checked: Trace, spelled: set[str]) -> set[str]:
        """Where the checked trial has begun to read a file by a name that it put together, all like it."""
        gone = {posixpath.basename(path) for path in _files_read(before) - _files_read(checked)}
        new = (path for path in _files_read(checked) - _files_read(before) - spelled)
        patterns = {_pattern(path) for path in new if posixpath.basename(path) not in gone}
        return set().union(*map(self._like, patterns))

    def _files_like(self, pattern: str) -> list[str]:
        return [path.replace(os.sep, "/") for path in glob.glob(pattern, root_dir=self.present.disk.root)]

    def _modules_by_text(self, before: Trace, checked: Trace | None, foreseen: Trace) -> Iterator[str]:
        """Those that it may import by a name that it puts together, which reading the code cannot tell."""
        known, snapshot = set(subjects(foreseen, On.EFFECTS)), self.present.snapshot
        earlier = set(subjects(before, On.NAMES)) - known
        if checked is None:
            moved = {name.rpartition(".")[2] for name in earlier if not snapshot.module(name)}
            yield from filter(snapshot.module, earlier)
            yield from (name for name in snapshot.lab_modules() if name.rpartition(".")[2] in moved)
        else:
            now = set(subjects(checked, On.NAMES)) - known
            packages = {name.rpartition(".")[0] for name in now} if not earlier else set()
            yield from now
            yield from (name for name in snapshot.lab_modules() if name.rpartition(".")[0] in packages)


def _files_read(trace: Trace) -> set[str]:
    return {
        path for path in subjects(trace, On.FILE) if trace[Dependency(On.FILE, path)] and "~/" not in path
    }


def _pattern(path: str) -> str:
    """It keeps the suffix, and the first folder."""
    *folders, name = map(glob.escape, path.split("/"))
    kept = max(folders.count("..") + 1, len(folders) + 1 - VARYING_PARTS)
    return "/".join([*folders[:kept], *["*"] * len(folders[kept:]), f"*{posixpath.splitext(name)[1]}"])
