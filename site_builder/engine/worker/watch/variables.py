"""Notes the environment variables that a task reads."""

import os
import sys
from collections.abc import Iterator
from types import FrameType
from typing import Any

from site_builder.engine.dependencies.dependency import Dependency, On
from site_builder.engine.dependencies.environment import DEVICES, SESSION, Environment
from site_builder.engine.worker.watch.events import Mode
from site_builder.engine.worker.watch.tracker import Tracker

GO_BETWEENS = ("os", "collections.abc", "_collections_abc", "posixpath", "ntpath", "string", __name__)
ALL = "*"


class Variables:
    """`environment` is as it was before any project code ran."""

    def __init__(self, tracker: Tracker, environment: Environment) -> None:
        self.tracker, self.environment = tracker, environment
        self._copier: tuple[int, int] | None = None  # the line of code that last went through them all

    def install(self) -> None:
        kind: Any = type(os.environ)
        get, iterate = kind.__getitem__, kind.__iter__

        def watched_get(environ: Any, name: Any) -> Any:
            if isinstance(name, str | bytes) and self.tracker.mode is not Mode.PAUSED:
                self._read(os.fsdecode(name))
            return get(environ, name)

        def watched_iterate(environ: Any) -> Iterator[Any]:
            if self.tracker.mode is not Mode.PAUSED:
                self._copy()
            names: Iterator[Any] = iterate(environ)
            return names

        kind.__getitem__, kind.__iter__ = watched_get, watched_iterate

    def _copy(self) -> None:
        reader = _reader()
        self._copier = _place(reader)
        if self.tracker.is_authors(reader):
            self._depend(ALL, is_authors=True)
        if self.tracker.mode is Mode.TASK and not _is_standard(reader):
            self.tracker.report.copied_environment = True

    def _read(self, name: str) -> None:
        reader = _reader()
        name = name.upper() if os.name == "nt" else name
        if _place(reader) == self._copier:
            return
        if self.tracker.is_authors(reader):
            self._depend(name, is_authors=True)
        elif not _is_standard(reader) and not SESSION.fullmatch(name):
            self._depend(name, is_authors=False)

    def _depend(self, name: str, is_authors: bool) -> None:
        report, dependency = self.tracker.report, Dependency(On.ENV, name)
        if dependency not in report.seen:
            is_lasting = name not in (ALL, DEVICES) and (is_authors or self.tracker.mode is Mode.TASK)
            self.tracker.depend(dependency, self.environment.named(name), journal=is_lasting)
        if is_authors:
            report.own_variables.add(name)
        elif os.path.isabs(self.environment.variables.get(name, "")):
            report.path_variables.add(name)


def _reader() -> FrameType:
    frame = sys._getframe(1)
    while frame.f_back and frame.f_globals.get("__name__") in GO_BETWEENS:
        frame = frame.f_back
    return frame


def _place(frame: FrameType) -> tuple[int, int]:
    """A line of code: the reads that a copy makes all come from one."""
    return hash(frame.f_code), frame.f_lineno


def _is_standard(frame: FrameType) -> bool:
    package = str(frame.f_globals.get("__name__")).partition(".")[0]
    return package in sys.stdlib_module_names or package == "site_builder"
