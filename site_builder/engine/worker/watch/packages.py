"""Notes the packages that a task imports, and project code that it gets hold of by name or by path."""

import builtins
import importlib
import importlib.util
import sys
from collections.abc import Callable
from importlib.machinery import ExtensionFileLoader, SourceFileLoader
from types import FrameType
from typing import Any

from site_builder.engine.worker.importer import Importer
from site_builder.engine.worker.watch.files import Files
from site_builder.sources.libraries import PYTHON, STANDARD


class Imports:
    """`loaded` is called after each of the task's own imports of a library."""

    def __init__(self, importer: Importer, files: Files, loaded: Callable[[], None]) -> None:
        self.importer, self.tracker, self.files, self.loaded = importer, importer.tracker, files, loaded
        self._asked: set[str] = set()
        # A library loads once per worker, so what it brings along is remembered for later tasks.
        self._brings: dict[str, set[str]] = {}

    def install(self) -> None:
        sys.meta_path.insert(0, self.importer)
        statement = builtins.__import__

        def watched(
            name: str, globals: Any = None, locals: Any = None, fromlist: Any = (), level: int = 0
        ) -> Any:
            counts = not level and self._before(name, sys._getframe(1), by_text=isinstance(fromlist, list))
            module = statement(name, globals, locals, fromlist, level)
            if counts:
                self.loaded()
            return module

        builtins.__import__ = watched
        self._watch_function(importlib, "import_module")
        self._watch_function(importlib.util, "find_spec")
        self._watch_other_loaders()

    def finish(self) -> None:
        report, todo = self.tracker.report, list(self._asked)
        report.seen["python "] = PYTHON
        while todo:
            name = todo.pop()
            if f"import {name}" in report.seen:
                continue
            library = None if self.importer.is_project(name) else self.tracker.libraries.get(name)
            if name in self._asked or (library not in (None, STANDARD) and name in sys.modules):
                report.seen[f"import {name}"] = library.version if library else None
                report.compiled.update([name] if library and library.compiled else [])
                todo += self._brings.get(name, ())
        self._asked.clear()

    def _before(self, name: str, caller: FrameType, by_text: bool) -> bool:
        """Whether this is the task's own import of a library."""
        top, asker = name.partition(".")[0], caller.f_globals.get("__name__") or ""
        if (asker := asker.partition(".")[0]) not in sys.stdlib_module_names and asker != "site_builder":
            self._brings.setdefault(asker, set()).add(top)
        if not top or not self.tracker.counts():
            return False
        if self.importer.is_project(top):
            if by_text or not self.tracker.is_authors(caller):
                self.tracker.report.fetched.add(name)
            return False
        # Of what Python and libraries try in passing, only the installed packages count.
        if by_text or self.tracker.is_authors(caller) or self._is_installed(top):
            self._asked.add(top)
        return True

    def _is_installed(self, name: str) -> bool:
        with self.tracker.paused():
            return self.tracker.libraries.get(name) not in (None, STANDARD)

    def _watch_function(self, owner: Any, attribute: str) -> None:
        original = getattr(owner, attribute)

        def watched(name: str, package: str | None = None) -> Any:
            counts = self._before(importlib.util.resolve_name(name, package), sys._getframe(1), by_text=True)
            found = original(name, package)
            if counts:
                self.loaded()
            return found

        setattr(owner, attribute, watched)

    def _watch_other_loaders(self) -> None:
        """Code that the snapshot does not know (from a changed sys.path, or compiled) counts as a file."""
        source: Any = SourceFileLoader
        extension: Any = ExtensionFileLoader
        get_code, create_module = source.get_code, extension.create_module

        def watched_get_code(loader: Any, name: str) -> Any:
            if not self._note_foreign(loader):
                return get_code(loader, name)
            return loader.source_to_code(loader.get_data(loader.path), loader.path)  # a .pyc may be stale

        def watched_create_module(loader: Any, spec: Any) -> Any:
            self.tracker.report.native |= self._note_foreign(loader)
            return create_module(loader, spec)

        source.get_code, extension.create_module = watched_get_code, watched_create_module

    def _note_foreign(self, loader: Any) -> bool:
        path = str(loader.path)
        if not self.tracker.active or path.startswith(self.tracker.library_folders):
            return False
        if self._is_installed(loader.name.partition(".")[0]):
            return False
        self.files.read(path)
        self.tracker.report.spoiled = True
        return True
