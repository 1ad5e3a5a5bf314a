"""The part of a trace that is about files: which of those that a task touched count, and how."""

import functools
import os
import re
import tempfile

from site_builder.engine.dependencies.dependency import Dependency, On, Trace
from site_builder.engine.dependencies.far_outputs import is_named, places_named
from site_builder.engine.dependencies.folders import joined, with_folders
from site_builder.engine.dependencies.kinds import status_digest
from site_builder.engine.dependencies.present import Present
from site_builder.engine.reports import Output, Report
from site_builder.engine.tasks import Task
from site_builder.sources.digests import digest
from site_builder.sources.fingerprints.reach import Reach

# Code that mentions one of these learns more from `stat` than whether a file is there.
ASKS_FOR = {
    On.SIZE: re.compile(r"st_size|getsize"),
    On.MTIME: re.compile(r"st_[a-z]+time(_ns)?|get[acm]time"),  # a save moves them all, or replaces the file
}
ASKS_IF_THERE = {"exists", "is_file", "isfile", "access"}
# The system's own files count only where the code spells them out.
SYSTEM = ("/etc/", "/lib/", "/lib64/", "/usr/lib/", "/usr/lib64/", "/usr/share/locale/", "/var/cache/")
EMPTY = digest(b"")  # as a lock file is
SCRATCH = ("/tmp", "/var/tmp", "/dev/shm")


@functools.lru_cache
def _asked_of_stat(found: Reach) -> list[On]:
    names = {*found.attributes, *(name.rpartition(".")[2] for name in found.libraries)}
    return [kind for kind, pattern in ASKS_FOR.items() if any(map(pattern.fullmatch, names))]


class FileTrace:
    """`skipped` are the paths whose dependencies are made elsewhere."""

    def __init__(self, present: Present, task: Task, report: Report, found: Reach, skipped: set[str]) -> None:
        self.present, self.task, self.report, self.found, self.skipped = present, task, report, found, skipped
        self.files = report.files

    def trace(self) -> Trace:
        files = self.files
        trace: Trace = {
            Dependency(On.FILE, path): seen
            for path, seen in files.read.items()
            if self._counts(path, seen not in (None, EMPTY))
        }
        trace |= {
            Dependency(On.LINK, path): seen
            for path, seen in files.links.items()
            if seen and self._counts(path)
        }
        for path, output in files.outputs.items():
            if self._would_be_used(output) and path not in self.skipped and not os.path.isabs(path):
                trace[Dependency(On.MADE, path)] = output.digest
        runs_a_script = any(
            path.endswith(".py") and seen and path not in self.skipped for path, seen in files.read.items()
        )
        for path, names in files.searched.items():
            if runs_a_script and not os.path.isabs(
                path
            ):  # what the project's modules import is known from their code
                trace[Dependency(On.MODULES, path)] = self.present.folders.modules(names)
        for path in filter(self._counts, files.listed):
            trace |= self._listing(path)
        return dict(sorted((trace | self._tests()).items()))

    def _would_be_used(self, output: Output) -> bool:
        """Whether a later run would take the file if it found one. Some libraries look, and overwrite."""
        asks = bool(ASKS_IF_THERE & self.found.attributes) or any(
            name.endswith(":FileNotFoundError") for name in self.found.globals
        )
        return output.was_missing and (output.is_download or output.was_read or asks)

    def _counts(self, path: str, was_read: bool = False) -> bool:
        if path in self.skipped:
            return False
        if path.startswith(SYSTEM):
            return path in self.found.strings
        if was_read:
            return True
        return not (
            self._is_in_a_download_cache(path) or (os.path.isabs(path) and self._is_housekeeping(path))
        )

    def _is_in_a_download_cache(self, path: str) -> bool:
        """Whether a library may have looked there for what it fetches from a host.

        Other trials may be filling that cache meanwhile, so only what is read from it counts.
        """
        if not self.files.hosts or not (os.path.isabs(path) or path.startswith("~/.cache/")):
            return False
        texts = places_named([*self.found.strings, *self.report.given], self.report.own_variables)
        return not is_named(self.present.disk.absolute(path), texts, self.present.disk.root)

    def _is_housekeeping(self, path: str) -> bool:
        """Whether it is a library's look at its own place among the temporary files.

        It is not if the project lies there, if the task reads a file there, or if the author names the place.
        """
        scratch = {*SCRATCH, tempfile.gettempdir()}
        place = next((each for each in with_folders(path) if os.path.dirname(each) in scratch), None)
        if place is None:
            return False
        variables = (os.environ.get(name, "") for name in self.report.own_variables)
        texts = (*self.found.strings, *self.report.given, *variables)
        used = (self.present.disk.root, *(each for each, seen in self.files.read.items() if seen))
        return not (
            any(os.path.basename(place) in text for text in texts)
            or any(each.startswith(place) for each in used)
        )

    def _listing(self, folder: str) -> Trace:
        """What the function's own tasks put into a folder does not count."""
        folders, files = self.present.folders, self.files
        outputs = (path for path in files.outputs if not os.path.isabs(path))
        if any(folder == "." or folder in with_folders(path) for path in outputs):
            others = folders.others(folder, files.listed[folder], self.task.address, files.changed)
            return {Dependency(On.OTHERS, f"{self.task.address}|{folder}"): others}
        return {Dependency(On.LIST, folder): folders.listing(folder, files.listed[folder], files.changed)}

    def _tests(self) -> Trace:
        """A test counts unless a read has told more."""
        files = self.files
        kinds = _asked_of_stat(self.found)
        tested = dict(files.tested)
        if kinds and not files.is_complete:  # `os.scandir` tells sizes with no call that Python reports
            listed = (
                joined(folder, name.rstrip("/"))
                for folder, names in files.listed.items()
                for name in names or ()
            )
            tested |= {path: self.present.disk.status(path) for path in listed}
        implied = (
            {each for path, seen in files.read.items() if seen for each in with_folders(path)}
            if tested
            else ()
        )
        trace: Trace = {}
        for path, status in tested.items():
            asked = kinds if status and status.sort == "file" else []
            for kind in asked or ([] if path in implied else [On.EXISTS]):
                if self._counts(path):
                    trace[Dependency(kind, path)] = status_digest(kind, status)
        return trace
