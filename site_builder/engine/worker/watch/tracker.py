"""The running task's report, and the rule for which events belong in it."""

import contextlib
import os
import sys
import threading
from collections.abc import Iterator
from types import FrameType

import site_builder
from site_builder.engine.tasks import Report
from site_builder.engine.worker.marks import MARKS
from site_builder.sources.libraries import Libraries

# These read source only to print it, or search the import path for packages, which count by version.
BYSTANDERS = ("warnings", "_py_warnings", "traceback", "logging", "importlib.metadata", "importlib_metadata")


class Tracker:
    def __init__(self, libraries: Libraries) -> None:
        self.libraries = libraries
        self.report = Report()
        self.active = False
        self.library_folders = tuple(
            os.path.join(folder, "") for folder in (*libraries.folders(), *site_builder.__path__)
        )
        self._thread = threading.local()

    @contextlib.contextmanager
    def paused(self, paused: bool = True) -> Iterator[None]:
        """For the worker's own reading and writing. Project code that this calls for lifts the pause."""
        before, self._thread.paused = getattr(self._thread, "paused", False), paused
        try:
            yield
        finally:
            self._thread.paused = before

    @property
    def is_on(self) -> bool:
        return self.active and not getattr(self._thread, "paused", False)

    def counts(self) -> bool:
        """Whether what happens now is done for the task. What a library does as it loads is not."""
        if not self.is_on:
            return False
        frame: FrameType | None = sys._getframe(1)
        while frame and not self.is_authors(frame):
            code = frame.f_code
            importing = code.co_filename.startswith("<frozen importlib") and code.co_name != "get_data"
            if importing or frame.f_globals.get("__name__") in BYSTANDERS:
                return False
            frame = frame.f_back
        return True

    def is_authors(self, frame: FrameType) -> bool:
        if MARKS in frame.f_globals:
            return True
        return not frame.f_code.co_filename.startswith((*self.library_folders, "<frozen", "<string"))
