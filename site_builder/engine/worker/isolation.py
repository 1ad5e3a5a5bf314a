"""Gives each task the process as the first task found it."""

import contextlib
import gc
import importlib
import linecache
import os
import sys
import threading
import time
import typing
import warnings
from collections.abc import Iterator
from types import FrameType

from site_builder.engine.worker.marks import MARKS

# The shared random generators. Each task seeds them from its name and arguments.
SEEDERS = {"random": "seed", "numpy.random": "seed", "torch": "manual_seed"}
COLLECTING_SHARE = 0.01  # of a worker's time


class Isolation:
    def __init__(self) -> None:
        self._seed, self._collect_after = 0, time.monotonic() + 1
        self._unseeded: set[str] = set()
        self._environment, self._path = dict(os.environ), list(sys.path)
        self._folder, self._limit = os.getcwd(), sys.getrecursionlimit()

    @contextlib.contextmanager
    def fresh(self, seed: int) -> Iterator[None]:
        self._seed, self._unseeded = seed, set(SEEDERS)
        self.seed_new_generators()
        raw = vars(os.environ)["_data"]  # 50 times quicker to compare than os.environ
        before = dict(raw)
        try:
            with warnings.catch_warnings():
                yield
        finally:
            if raw != before:
                os.environ.clear()
                os.environ.update(self._environment)
            os.chdir(self._folder)
            sys.path[:] = self._path
            sys.setrecursionlimit(self._limit)
            linecache.clearcache()
            for clear in vars(typing)["_cleanups"]:  # typing keeps the classes that it has seen
                clear()
            if pyplot := sys.modules.get("matplotlib.pyplot"):
                pyplot.close("all")

    def collect(self) -> None:
        """Dropped modules are cycles that may hold large arrays, which Python's collector does not weigh."""
        if (start := time.monotonic()) > self._collect_after:
            gc.collect()
            self._collect_after = start + (time.monotonic() - start) / COLLECTING_SHARE

    def seed_new_generators(self) -> None:
        for name in [name for name in self._unseeded if name.partition(".")[0] in sys.modules]:
            self._unseeded.discard(name)
            getattr(importlib.import_module(name), SEEDERS[name])(self._seed)


def project_threads_live() -> bool:
    """Whether a thread that the task started is still in the project's code."""
    others = (frame for thread, frame in sys._current_frames().items() if thread != threading.get_ident())
    return any(map(_is_in_project, others))


def _is_in_project(frame: FrameType | None) -> bool:
    while frame and MARKS not in frame.f_globals:
        frame = frame.f_back
    return frame is not None
