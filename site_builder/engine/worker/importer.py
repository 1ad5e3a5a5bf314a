"""Imports project modules from the build's snapshot, with marks."""

import os
import sys
from collections.abc import Callable, Sequence
from importlib.machinery import ModuleSpec
from types import FrameType, ModuleType

from site_builder.engine.worker.channel import Channel
from site_builder.engine.worker.marks import MARKS, compile_marked, forget_reads, marks_for
from site_builder.engine.worker.watch.events import Mode
from site_builder.engine.worker.watch.tracker import CALLED_BACK, FORKS_IMPORTS, RAN, Tracker
from site_builder.sources.finder import module_spec
from site_builder.sources.module import Module

Fetched = tuple[Module, dict[str, int]]  # with its experiments whose options take work to evaluate


class Importer:
    """`described` is the experiment whose options are wanted. `executed` hears of each module run."""

    def __init__(self, root: str, tracker: Tracker, channel: Channel, described: str) -> None:
        self.root, self.tracker, self.channel, self.described = root, tracker, channel, described
        self.executed: Callable[[], None] = lambda: None
        self.by_file: dict[str, Module] = {}
        self._modules: dict[str, Fetched | None] = {}
        self._marks: list[ModuleType] = []
        self._libraries: dict[str, bool] = {}

    def is_library(self, package: str) -> bool:
        if package not in self._libraries:
            with self.tracker.paused():
                self._libraries[package] = False  # finding out may import more
                self._libraries[package] = self.tracker.libraries.get(package) is not None
        return self._libraries[package]

    def is_project(self, name: str) -> bool:
        package = name.partition(".")[0]
        is_known = package in self._modules
        return (is_known or not self.is_library(package)) and self._fetch(package) is not None

    def find_spec(
        self, name: str, path: Sequence[str] | None = None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        if self.tracker.in_child and not self.is_library(name.partition(".")[0]):
            self.tracker.note(FORKS_IMPORTS, name)
        if not self.is_project(name) or (self.tracker.in_child and name not in self._modules):
            return None
        modules = self.tracker.report.modules
        modules.setdefault(name, False)
        if (fetched := self._fetch(name)) is None:
            return None
        module = fetched[0]
        modules[name] |= module.path in (module.folders or ())
        return module_spec(
            name, self.root, module.path, module.folders, lambda new: self._execute(new, *fetched)
        )

    def expect(self, module: str) -> None:
        """A task's own module is the project's, even if a package of that name is installed."""
        self._fetch(module.partition(".")[0])

    def start_afresh(self) -> None:
        """Sets aside the functions that have run so far, so that each is noted again if a task runs it."""
        report = self.tracker.report
        report.ran_on_import, report.ran = report.ran, set()
        for marks in self._marks:
            forget_reads(marks)

    def _fetch(self, name: str) -> Fetched | None:
        """A process that a task forked cannot ask the build, and imports from the disk."""
        if name not in self._modules and not self.tracker.in_child:
            with self.tracker.paused():
                self._modules[name] = self.channel.ask("module", name)
        return self._modules.get(name)

    def _execute(self, target: ModuleType, module: Module, deferred: dict[str, int]) -> None:
        file = os.path.normpath(os.path.join(self.root, module.path))
        self.by_file[file] = module
        bare = {name: place for name, place in deferred.items() if f"{module.name}:{name}" != self.described}
        with self.tracker.paused():
            code = compile_marked(module, file, bare)
        self._marks.append(marks_for(module.name, self._note_call))
        vars(target)[MARKS] = self._marks[-1]
        with self.tracker.acting(Mode.TASK):
            exec(code, vars(target))
        self.tracker.report.modules[module.name] = True
        self.executed()

    def _note_call(self, function: str, caller: FrameType | None) -> None:
        self.tracker.note(RAN, function)
        package = str(caller.f_globals.get("__name__")).partition(".")[0] if caller else ""
        is_own = caller is None or MARKS in caller.f_globals or package in ("site_builder", "functools")
        if not is_own and not (package in sys.stdlib_module_names and function.endswith("__")):
            self.tracker.note(CALLED_BACK, function)
