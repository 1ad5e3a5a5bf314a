"""Imports project modules from the build's snapshot, never from the disk or a .pyc file."""

import os
import sys
from collections.abc import Callable, Sequence
from importlib.machinery import ModuleSpec, SourceFileLoader
from importlib.util import spec_from_file_location
from types import CodeType, ModuleType

from site_builder.engine.worker.marks import MARKS, compile_marked, marks_for
from site_builder.engine.worker.watch.tracker import Tracker
from site_builder.sources.module import Module


class Importer:
    def __init__(self, root: str, tracker: Tracker, fetch: Callable[[str], Module | None]) -> None:
        self.root, self.tracker, self.fetch = root, tracker, fetch
        self.described = ""
        self.modules: dict[str, Module | None] = {}
        self.by_file: dict[str, Module] = {}
        self._code: dict[str, CodeType] = {}

    def is_project(self, name: str) -> bool:
        top = name.partition(".")[0]
        if top not in self.modules:
            with self.tracker.paused():
                self.modules[top] = None if self.tracker.libraries.get(top) else self.fetch(top)
        return self.modules[top] is not None

    def find_spec(
        self, name: str, path: Sequence[str] | None = None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        if not self.tracker.active or not self.is_project(name):
            return None
        if name not in self.modules:
            self.modules[name] = self.fetch(name)
        self.tracker.report.modules.setdefault(name, False)
        if (module := self.modules[name]) is None:
            return None
        folders = [self._absolute(folder) for folder in module.folders or ()]
        file = self._absolute(module.path)
        if file in folders:  # a package with no __init__.py
            self.tracker.report.modules[name] = True
            spec = ModuleSpec(name, None, is_package=True)
            spec.submodule_search_locations = folders
            return spec
        self.by_file[file] = module
        loader = _Loader(name, file, self._execute)
        return spec_from_file_location(name, file, loader=loader, submodule_search_locations=folders or None)

    def forget(self) -> None:
        """Drops the modules of the task that has ended, with all the state in them."""
        for name in self.tracker.report.modules:
            sys.modules.pop(name, None)

    def _absolute(self, path: str) -> str:
        return os.path.normpath(os.path.join(self.root, path))

    def _execute(self, target: ModuleType, file: str) -> None:
        module, report = self.by_file[file], self.tracker.report
        if file not in self._code:
            self._code[file] = compile_marked(module, file)
        vars(target)[MARKS] = marks_for(module.name, report.ran.add, self.described)
        with self.tracker.paused(False):
            exec(self._code[file], vars(target))
        report.modules[module.name] = True


class _Loader(SourceFileLoader):
    """A file loader still, so that a package's resources can be read."""

    def __init__(self, name: str, path: str, execute: Callable[[ModuleType, str], None]) -> None:
        super().__init__(name, path)
        self._execute = execute

    def exec_module(self, module: ModuleType) -> None:
        self._execute(module, self.path)
