"""Turns a worker's report into a trace."""

import contextlib
import os
import threading
from collections.abc import Collection
from pathlib import Path

from site_builder.engine.dependencies.dependency import (
    DECLARED_HOST,
    TRACKER_VERSION,
    UNSURE,
    Dependency,
    On,
    Trace,
)
from site_builder.engine.dependencies.environment import DEVICES, in_capitals, vocabulary_of
from site_builder.engine.dependencies.file_trace import FileTrace
from site_builder.engine.dependencies.kinds import KINDS, Nature
from site_builder.engine.dependencies.present import Present
from site_builder.engine.reports import FileReport, Report
from site_builder.engine.tasks import Task
from site_builder.sources.digests import digest
from site_builder.sources.fingerprints.reach import Reach, Usage, reach
from site_builder.sources.module import Module
from site_builder.sources.snapshot import relative

SCRIPTS = (".py", ".sh", ".bash", ".R", ".jl", ".pl", ".js")
LONGEST_SCRIPT = 1_000_000  # bytes


def setting_words(found: Reach) -> set[str]:
    """The words from which a library may put together the name of a variable: fields, and prefixes."""
    return {*found.fields, *(text for text in found.strings if text.isidentifier())}


class Tracer:
    def __init__(self, present: Present) -> None:
        self.present = present
        self._reaches: dict[Usage, tuple[Reach, Trace]] = {}
        self._lock = threading.Lock()

    def reach(self, usage: Usage) -> tuple[Reach, Trace]:
        """The code that was reached, and the trace of it and of the variables that it names."""
        with self._lock:
            if usage not in self._reaches:
                self._reaches[usage] = self._follow(usage)
        return self._reaches[usage]

    def _follow(self, usage: Usage) -> tuple[Reach, Trace]:
        found = reach(usage, self.present.code)
        packages = {name.partition(".")[0] for name in found.libraries} if usage.foresee else ()
        dependencies = [Dependency(*piece) for piece in sorted(found.code)]
        dependencies += [Dependency(On.ENV, name) for name in sorted({"TZ", *in_capitals(found.strings)})]
        dependencies += [Dependency(On.IMPORT, name) for name in sorted(packages)]
        return found, {each: self.present.current(each) for each in dependencies}

    def foresee(self, address: str) -> tuple[Reach, Trace]:
        """All the code that a call of this function may reach, from reading alone."""
        module, _, name = address.partition(":")
        modules = tuple(each.name for each in self.present.code.modules_in(module))
        return self.reach(Usage(modules, fetched=frozenset([f"{module}.{name}"]), foresee=True))

    def texts(self, report: Report) -> frozenset[str]:
        """Those in the code that a task reached, and those that it was given."""
        return self.reach(self._usage(report, ()))[0].strings | report.given

    def on_import(self, report: Report) -> Trace:
        """The code behind what a task's imports did."""
        return self.reach(Usage(tuple(report.modules), ran_on_import=frozenset(report.ran_on_import)))[1]

    def trace(self, task: Task, report: Report, handled: Collection[str] = ()) -> tuple[Reach, Trace]:
        """`handled` are the paths whose dependencies are made elsewhere, as other tasks' outputs are."""
        files = report.files
        self.present.wrote(files.changed)
        modules = {path: module for path in files.imported if (module := self._module_at(path, files))}
        found, code = self.reach(self._usage(report, modules.values()))
        trace = {Dependency(On.TRACKER): TRACKER_VERSION, **code}
        for dependency, seen in report.seen.items():
            is_code = KINDS[dependency.kind].nature is Nature.CODE
            trace[dependency] = self.present.current(dependency) if is_code else seen
        trace |= self._variables(report, found)
        trace |= {Dependency(On.PROGRAM, name): seen for name, seen in sorted(files.programs.items())}
        trace |= {
            Dependency(On.HOST, f"{host} {task.address}"): DECLARED_HOST for host in sorted(files.hosts)
        }
        for dependency, seen in (
            FileTrace(self.present, task, report, found, {*handled, *modules}).trace().items()
        ):
            trace |= self.portable(dependency, seen)
        if files.has_children:
            # The copy was for the child, and `_variables` covers that.
            trace.pop(Dependency(On.ENV, "*"), None)
        if task.gpus:
            trace.pop(Dependency(On.ENV, DEVICES), None)
        return found, trace

    def portable(self, dependency: Dependency, seen: str | None) -> Trace:
        """No absolute path is stored. A path from the root means the same only while the root stays put."""
        trace: Trace = {}
        if os.path.isabs(dependency.subject):
            dependency = dependency._replace(subject=relative(dependency.subject, self.present.settings.root))
            trace[Dependency(On.LOCATION)] = self.present.current(Dependency(On.LOCATION))
        self.present.saw(dependency, seen)
        if seen == UNSURE:
            self.present.saw_a_change(dependency)
        return trace | {dependency: seen}

    def _usage(self, report: Report, imported_by_children: Collection[Module]) -> Usage:
        whole = {module.name for module in imported_by_children} | report.forks_imports
        if report.files.has_children and not report.files.is_complete:
            whole.update(self.present.snapshot.lab_modules(), report.modules)
        return Usage(
            tuple(report.modules),
            ran=frozenset(report.ran),
            fetched=frozenset(report.fetched),
            scripts=tuple(report.scripts),
            called_back=frozenset(report.called_back),
            ran_on_import=frozenset(report.ran_on_import),
            whole=frozenset(whole),
            annotated=frozenset(report.annotated),
        )

    def _module_at(self, path: str, files: FileReport) -> Module | None:
        """The module that a child imported from this file, if the file's comments cannot matter."""
        parts = path.removesuffix(".py").removesuffix("/__init__").split("/")
        names = (".".join(parts[start:]) for start in range(len(parts)) if "" not in parts[start:])
        for module in filter(None, map(self.present.snapshot.module, (n for n in names if ".." not in n))):
            if module.path == path and files.read.get(path) != digest(module.source):
                # The child read the disk, not the snapshot.
                self.present.saw_a_change(Dependency(On.FILE, path))
            elif module.path == path and b"__main__" not in module.source:
                return module
        return None

    def _variables(self, report: Report, found: Reach) -> Trace:
        """Those that may have been read from a copy of the environment, or by a child."""
        names = in_capitals(report.given)
        dependencies = []
        if report.files.has_children:
            names |= in_capitals(self._script(path) for path in report.files.read if path.endswith(SCRIPTS))
        if report.copied_environment or report.files.has_children:
            dependencies.append(Dependency(On.SETTINGS, vocabulary_of(setting_words(found))))
        dependencies += [Dependency(On.ENV, name) for name in sorted(names)]
        return {each: self.present.current(each) for each in dependencies if each not in report.seen}

    def _script(self, path: str) -> str:
        with contextlib.suppress(OSError), Path(self.present.disk.absolute(path)).open("rb") as file:
            return file.read(LONGEST_SCRIPT).decode("latin-1")
        return ""
