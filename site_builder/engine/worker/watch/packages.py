"""Notes the packages that a task imports, and project code that it gets hold of by name or by path."""

import builtins
import importlib
import importlib.util
import sys
from collections.abc import Callable
from importlib.machinery import ExtensionFileLoader, PathFinder, SourceFileLoader
from types import FrameType
from typing import Any

from site_builder.engine.dependencies.dependency import Dependency, On
from site_builder.engine.dependencies.environment import Environment
from site_builder.engine.worker.importer import Importer
from site_builder.engine.worker.isolation.preloading import ENTRY_POINTS
from site_builder.engine.worker.watch.events import Mode
from site_builder.engine.worker.watch.tracker import FETCHED
from site_builder.sources.libraries import PYTHON, STANDARD, installed_version

NATIVE = ("ctypes", "_sqlite3", "dbm", "mmap")  # parts of the standard library that may open files unseen


class Packages:
    """`around` wraps each import of a library by the task's own code."""

    def __init__(self, importer: Importer, environment: Environment, around: Callable[..., Any]) -> None:
        self.importer, self.tracker, self.environment, self.around = (
            importer,
            importer.tracker,
            environment,
            around,
        )
        self._asked: set[str] = set()  # by the project's own code, whether or not they are there
        self._before = set(sys.modules)  # what the worker itself has loaded
        self._counted = 0

    def install(self) -> None:
        sys.meta_path.insert(0, self.importer)
        self.tracker.watcher.pass_over(self.tracker.library_folders)
        self._watch_statement()
        self._watch_function(importlib, "import_module")
        self._watch_function(importlib.util, "find_spec")
        self._watch_loading()
        self._watch_other_loaders()

    def finish(self) -> None:
        """Notes the version of every package that has been loaded."""
        tracker = self.tracker
        tracker.depend(Dependency(On.PYTHON), PYTHON)
        names = self._asked | tracker.report.files.packages
        if len(sys.modules) != self._counted:
            self._counted = len(sys.modules)
            names |= {name for name in list(sys.modules) if "." not in name} - self._before
        for name in sorted(names):
            if Dependency(On.IMPORT, name) not in tracker.report.seen:
                self._note_version(name)

    def imported_by_author(self) -> list[str]:
        """The installed packages that the project's code has asked for, in the order in which they loaded."""
        loaded = (name for name in list(sys.modules) if name in self._asked)
        return [name for name in loaded if self.tracker.libraries.get(name) not in (None, STANDARD)]

    def _note_version(self, name: str) -> None:
        tracker = self.tracker
        library = tracker.libraries.get(name)
        tracker.report.has_native_code |= name in NATIVE or bool(library and library.compiled)
        if library not in (None, STANDARD):  # native code reads its settings unseen, by custom under its name
            prefix = f"{name.upper()}_*"
            tracker.depend(Dependency(On.ENV, prefix), self.environment.named(prefix))
        if library not in (None, STANDARD) or name in self._asked:
            tracker.depend(Dependency(On.IMPORT, name), library.version if library else None)

    def _note_import(self, name: str, caller: FrameType, by_text: bool) -> None:
        top = name.partition(".")[0]
        if not top or self.tracker.mode is not Mode.TASK:
            return
        is_authors = self.tracker.is_authors(caller)
        if self.importer.is_project(top):
            if by_text or not is_authors:
                self.tracker.note(FETCHED, name)
        elif is_authors:
            self._asked.add(top)

    def _watch_statement(self) -> None:
        statement = builtins.__import__

        def watched(
            name: str, globals: Any = None, locals: Any = None, fromlist: Any = (), level: int = 0
        ) -> Any:
            if not level:
                self._note_import(name, sys._getframe(1), by_text=isinstance(fromlist, list))
            return statement(name, globals, locals, fromlist, level)

        builtins.__import__ = watched

    def _watch_function(self, owner: Any, attribute: str) -> None:
        original = getattr(owner, attribute)

        def watched(name: str, package: str | None = None) -> Any:
            self._note_import(importlib.util.resolve_name(name, package), sys._getframe(1), by_text=True)
            return original(name, package)

        setattr(owner, attribute, watched)

    def _watch_loading(self) -> None:
        """Tells the watcher when a library loads, and when Python only searches for a module."""
        bootstrap = vars(importlib)["_bootstrap"]
        load, find = bootstrap._find_and_load, PathFinder.find_spec

        def watched_load(name: str, *args: Any, **kwargs: Any) -> Any:
            top = name.partition(".")[0]
            if self.tracker.mode is not Mode.TASK or name in sys.modules or not self.importer.is_library(top):
                return load(name, *args, **kwargs)
            is_part = top in sys.modules and Dependency(On.IMPORT, top) in self.tracker.report.seen
            with self.tracker.acting(Mode.LIBRARY):
                loaded = self.around(lambda: load(name, *args, **kwargs))
            if is_part and name in sys.modules:
                self.tracker.report.late_imports.append(name)
            return loaded

        def watched_find(name: str, path: Any = None, target: Any = None) -> Any:
            if path and all(str(each).startswith(self.tracker.library_folders) for each in path):
                return find(name, path, target)
            with self.tracker.paused():
                return find(name, path, target)

        def watched_distributions(*args: Any, **kwargs: Any) -> Any:
            with self.tracker.paused():
                found = list(find_distributions(*args, **kwargs))
            name = getattr(args[0] if args else kwargs.get("context"), "name", None)
            if name:
                self._note_distribution(name)
            elif sys._getframe(1).f_globals.get("__name__") == "importlib.metadata":
                self.tracker.report.late_imports.append(ENTRY_POINTS)
            return iter(found)

        find_distributions = PathFinder.find_distributions
        bootstrap._find_and_load = watched_load
        setattr(PathFinder, "find_spec", staticmethod(watched_find))  # noqa: B010
        setattr(PathFinder, "find_distributions", staticmethod(watched_distributions))  # noqa: B010

    def _note_distribution(self, name: str) -> None:
        """For code that asks for a package's version without importing it."""
        frame: FrameType | None = sys._getframe(2)
        while frame and frame.f_globals.get("__name__", "").partition(".")[0] in sys.stdlib_module_names:
            frame = frame.f_back
        if frame and self.tracker.mode is Mode.TASK and self.tracker.is_authors(frame):
            with self.tracker.paused():
                self.tracker.depend(Dependency(On.PACKAGE, name), installed_version(name))

    def _watch_other_loaders(self) -> None:
        """Code that the snapshot does not know, as from a changed sys.path, counts as a file that is read."""
        source: Any = SourceFileLoader
        extension: Any = ExtensionFileLoader
        get_code, create_module = source.get_code, extension.create_module

        def watched_get_code(loader: Any, name: str) -> Any:
            if not self._is_unknown_code(loader):
                return get_code(loader, name)
            self.tracker.note(FETCHED, "*")  # it may use any name of the project
            with self.tracker.acting(Mode.TASK):  # a .pyc may be stale
                return loader.source_to_code(loader.get_data(loader.path), loader.path)

        def watched_create_module(loader: Any, spec: Any) -> Any:
            if self._is_unknown_code(loader):
                self.tracker.report.has_native_code = True
                with self.tracker.acting(Mode.TASK):
                    open(loader.path, "rb").close()
            return create_module(loader, spec)

        source.get_code, extension.create_module = watched_get_code, watched_create_module

    def _is_unknown_code(self, loader: Any) -> bool:
        if str(loader.path).startswith(self.tracker.library_folders):
            return False
        return not self.importer.is_library(loader.name.partition(".")[0])
