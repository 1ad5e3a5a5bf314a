"""The rule for a task that may have read files where nobody can watch, as on macOS and Windows.

It depends on all the project's data files that no task wrote, and on other paths that its code spells out.
"""

import glob
import os
import posixpath
import re
import time
from collections.abc import Callable, Iterator, Set
from fnmatch import fnmatch
from pathlib import Path

from site_builder.engine.dependencies.dependency import UNSURE, Dependency, On, Trace
from site_builder.engine.dependencies.disk import CLOCK_TICK
from site_builder.engine.dependencies.folders import TEXTS, with_folders
from site_builder.engine.dependencies.tracing import Tracer
from site_builder.engine.reports import Output, Report
from site_builder.engine.store.writers import Writer, Writers
from site_builder.engine.tasks import Task
from site_builder.sources.snapshot import relative

WORD = re.compile(r"""[^\s'"(),;=<>|]+""")
MOST_OUTSIDE = 100_000  # files below a folder outside the project that the code names


def may_have_read_unseen(report: Report) -> bool:
    return not report.files.is_complete and (report.has_native_code or report.files.has_children)


def _words(strings: Set[str]) -> list[str]:
    """Those of the texts, and of the words in them, that may be a path or a pattern."""
    words = {word for string in strings for word in WORD.findall(string) if "/" in word or "." in word}
    return sorted(word for word in {*strings, *words} if "\0" not in word and word.strip("./\\~* "))


def naming(strings: Set[str], root: str, without: Set[str] = frozenset()) -> Callable[[str], bool]:
    """Tells whether any of the texts names a path: in full, by a pattern, or by a folder above it."""
    names = {relative(os.path.join(root, word), root) for word in _words(strings)} - set(without)
    patterns = [name for name in names if "*" in name]
    return lambda path: not names.isdisjoint(with_folders(path)) or any(fnmatch(path, p) for p in patterns)


class Caution:
    def __init__(self, tracer: Tracer, writers: Writers) -> None:
        self.tracer, self.present, self.writers = tracer, tracer.present, writers
        self._at_first: set[str] | None = None
        self._since = 0

    def look_first(self) -> None:
        """Call it before tasks run: a file that turns up later is then known for a task's output."""
        if self._at_first is None:
            self._since, self._at_first = time.time_ns(), set(self.present.folders.project_files())

    def all_data(self) -> Trace:
        """The project's data files that no task wrote, as they are now."""
        files = (path for path in self.present.folders.project_files() if not path.endswith(".py"))
        guesses = (Dependency(On.GUESS, path) for path in files if not self.writers.of(path))
        return {each: self.present.current(each) for each in guesses}

    def find_outputs(self, task: Task, report: Report, started: int) -> None:
        """Adds to the report the files that native code seems to have written.

        A file that was there and has changed may as well have been saved by the author. It is taken for an
        output only when that happens a second time.
        """
        files = report.files
        for path in self.present.folders.project_files():
            mark = self.present.disk.signature(path)
            if path in files.changed or path.endswith(".py") or not mark:
                continue
            is_new = self._at_first is not None and path not in self._at_first
            if max(mark.ctime, mark.mtime) < started and not (is_new and not self.writers.of(path)):
                continue
            known = self.writers.of(path)[:1]
            if known and known[0].task != task.id and known[0].digest == self.present.disk.output(path):
                continue  # another task has written it meanwhile, as a step of this one may
            if is_new or known:
                files.changed.add(path)
                files.outputs[path] = Output(self.present.disk.content(path) or "", False, False)
                files.tested.pop(path, None)
                if is_new and not self.writers.of(
                    path
                ):  # it was opened while it was missing, as a database is
                    files.read.pop(path, None)
            else:
                self.writers.add({path: Writer(task.id, UNSURE, "")})
                files.read[path] = UNSURE

    def trace(self, task: Task, report: Report, strings: Set[str], started: int) -> Trace:
        folders, disk = self.present.folders, self.present.disk
        everything = [path for path in folders.project_files() if not self._is_being_written(path)]
        snapshot = self.present.snapshot
        modules = {module.path for module in map(snapshot.module, snapshot.lab_modules()) if module}
        data = [
            p for p in everything if not p.endswith(".py") or (report.files.has_children and p not in modules)
        ]
        trace: Trace = {Dependency(On.PROJECT_DATA): folders.project_data(everything)}
        for dependency in (
            *(Dependency(On.GUESS, path) for path in data),
            *(Dependency(On.GUESS, path) for path in self._texts(report, strings)),
            *self._spelled_out(strings | report.given),
        ):
            path = dependency.subject
            if path in report.files.read or path in report.files.changed:
                continue
            now, mark = self.present.look(dependency), disk.signature(path)
            if dependency.kind == On.GUESS and any(writer.digest == now for writer in self.writers.of(path)):
                continue
            was_saved = dependency.kind == On.GUESS and mark and mark.ctime > started + CLOCK_TICK
            trace |= self.tracer.portable(dependency, UNSURE if was_saved else now)
        for dependency in self._named_outputs(task, report, strings | report.given):
            trace |= self.tracer.portable(dependency, self.present.look(dependency))
        return trace

    def _texts(self, report: Report, strings: Set[str]) -> list[str]:
        """Markdown files and notebooks outside the docs are data if the task lists them or names the kind."""
        kinds = tuple(kind for kind in TEXTS if any(text.endswith(kind) for text in strings))
        listed = report.files.listed.keys() - {"."}
        texts = self.present.folders.texts() if kinds or listed else ()
        return [path for path in texts if path.endswith(kinds) or posixpath.dirname(path) in listed]

    def _named_outputs(self, task: Task, report: Report, strings: Set[str]) -> list[Dependency]:
        """Other functions' outputs that a text names, by any folder but those that the task writes to."""
        own = {each for path in report.files.changed for each in with_folders(path)}
        is_named = naming(strings, self.present.disk.root, without=own)
        named = filter(is_named, sorted(set(self.writers.files()) - own - report.files.read.keys()))
        paths = [path for path in named if all(w.task.address != task.address for w in self.writers.of(path))]
        # Where the text would name a new file there as well, the folder may have been listed.
        folders = {posixpath.dirname(path) for path in paths if is_named("new".join(os.path.splitext(path)))}
        listings = [Dependency(On.LIST, folder) for folder in sorted(folders - own - {""})]
        return [*(Dependency(On.GUESS, path) for path in filter(self.present.disk.status, paths)), *listings]

    def _is_being_written(self, path: str) -> bool:
        """Whether this build's tasks seem to write it, though they may not have finished."""
        if self._at_first is not None and path not in self._at_first:
            return True
        mark = self.present.disk.signature(path) if self.writers.of(path) else None
        return bool(mark and mark.mtime > self._since > 0 and self.writers.of(path)[0].trace)

    def _spelled_out(self, strings: Set[str]) -> Iterator[Dependency]:
        """Each text that is a path or a pattern, and each word in a text that is one, as in a query."""
        root = self.present.settings.root
        for word in _words(strings):
            full = os.path.normpath(os.path.join(root, os.path.expanduser(word)))
            is_inside = full.startswith(os.path.join(root, ""))
            if "*" in word and not is_inside:
                yield from self._named(os.path.dirname(full.partition("*")[0]), word, On.DATA)
                for match in sorted(glob.iglob(full, recursive=True)):
                    yield from self._named(match, word, On.GUESS)
            elif os.path.isfile(full) and not full.endswith((".py", ".exe")):
                yield from self._named(full, word, On.GUESS)
            elif os.path.isdir(full) and not is_inside and not root.is_relative_to(full):
                folders, files = self.present.folders.within(Path(full))
                for kind, paths in (
                    ((On.DATA, folders), (On.GUESS, files)) if len(files) <= MOST_OUTSIDE else ()
                ):
                    yield from (
                        each for path in paths for each in self._named(os.path.join(root, path), word, kind)
                    )

    def _named(self, full: str, word: str, kind: On) -> list[Dependency]:
        root, full = self.present.settings.root, os.path.normpath(full)
        if full.startswith(("/dev/", "/proc/")) or any(
            map(Path(full).is_relative_to, self.present.settings.own_folders)
        ):
            return []
        is_far = os.path.isabs(os.path.expanduser(word)) and not Path(full).is_relative_to(root)
        return [Dependency(kind, full if is_far else relative(full, root))]
