"""Notes the environment variables that a task reads."""

import os
import sys
from collections.abc import Callable, Iterator
from types import FrameType
from typing import Any

from site_builder.engine.dependencies.surroundings import Surroundings
from site_builder.engine.worker.watch.tracker import Tracker
from site_builder.sources.libraries import STANDARD

GO_BETWEENS = ("os", "collections.abc", "_collections_abc", "posixpath", "ntpath", "string", __name__)


class Variables:
    """`fetch` gives a worker on another machine the build's value of a variable."""

    def __init__(
        self, tracker: Tracker, surroundings: Surroundings, fetch: Callable[[str], str | None] | None
    ) -> None:
        self.tracker, self.surroundings, self.fetch = tracker, surroundings, fetch
        self._copier: FrameType | None = None

    def install(self) -> None:
        kind: Any = type(os.environ)
        get, iterate = kind.__getitem__, kind.__iter__

        def watched_get(environ: Any, name: Any) -> Any:
            if isinstance(name, str | bytes) and self.tracker.counts():
                self._read(os.fsdecode(name))
            return get(environ, name)

        def watched_iterate(environ: Any) -> Iterator[Any]:
            if self.tracker.counts():
                self._read("*")
            names: Iterator[Any] = iterate(environ)
            return names

        kind.__getitem__, kind.__iter__ = watched_get, watched_iterate

    def finish(self) -> None:
        """A library reads its settings as it loads, or in native code. By custom they start with its name."""
        seen = self.tracker.report.seen
        for name, version in list(seen.items()):
            if name.startswith("import ") and version not in (None, STANDARD.version):
                pattern = f"{name.removeprefix('import ').upper()}_*"
                seen[f"env {pattern}"] = self.surroundings.get("env", pattern)

    def _read(self, name: str) -> None:
        reader = sys._getframe(1)
        while reader.f_back and reader.f_globals.get("__name__") in GO_BETWEENS:
            reader = reader.f_back
        seen = self.tracker.report.seen
        name = name.upper() if os.name == "nt" else name
        if f"env {name}" in seen or not (self.tracker.is_authors(reader) or self._library_asks(reader, name)):
            return
        if self.fetch and name != "*":
            with self.tracker.paused():
                self._take_from_build(name, self.fetch(name))
        seen[f"env {name}"] = self.surroundings.get("env", name)

    def _library_asks(self, reader: FrameType, name: str) -> bool:
        """A library's read by name counts. Not its copy of them all, nor Python's look at PATH or TMPDIR."""
        if name == "*":
            self._copier = reader
        library = reader.f_globals.get("__name__", "").partition(".")[0]
        return reader is not self._copier and library not in sys.stdlib_module_names and not self.fetch

    def _take_from_build(self, name: str, value: str | None) -> None:
        untouched = os.environ.get(name) == self.surroundings.environment.get(name) or name not in os.environ
        for mapping in (
            (self.surroundings.environment, os.environ) if untouched else (self.surroundings.environment,)
        ):
            mapping.pop(name, None)
            mapping.update({} if value is None else {name: value})
