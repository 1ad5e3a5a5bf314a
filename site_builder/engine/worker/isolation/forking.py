"""Runs each task in a fork of the process that has done the imports."""

import atexit
import contextlib
import fcntl
import gc
import mmap
import os
import signal
import time
from collections.abc import Callable
from pathlib import Path

from site_builder.engine.worker.watch.linux import seccomp
from site_builder.engine.worker.watch.linux.processes import children_of

# pyarrow and polars start these as they are imported. They only tidy up, and a fork does without them.
TIDYING_THREADS = ("jemalloc_bg_thd", "polars-ooc-clea")
GRACE_SECONDS = 1  # for what a task leaves running, to end by itself


class Forks:
    def __init__(self) -> None:
        self._descriptors: set[str] = set()
        self._has_finished = mmap.mmap(-1, 1)  # shared with every fork
        seccomp.prctl(seccomp.SET_CHILD_SUBREAPER, 1)  # what a task leaves running becomes our child

    def before_imports(self) -> None:
        self._descriptors = _descriptors()

    def is_safe(self) -> bool:
        """A fork loses threads, children and a GPU's context, and shares its place in each open file."""
        threads = [Path("/proc/self/task", each, "comm") for each in os.listdir("/proc/self/task")]
        names = [each.read_text("latin-1").strip() for each in threads if each.exists()]
        if sum(name not in TIDYING_THREADS for name in names) > 1 or _has_children():
            return False
        return all(map(_can_be_shared, _descriptors() - self._descriptors))

    def run(self, task: Callable[[], None]) -> int | None:
        """Gives the exit status of a process that ended before its task did."""
        gc.freeze()  # else the collector would write to, and so copy, every page of objects
        self._has_finished[0] = 0
        if not (process := os.fork()):
            try:
                atexit._clear()
                task()
                self._has_finished[0] = 1
            finally:
                os._exit(0)
        status = os.waitstatus_to_exitcode(os.waitpid(process, 0)[1])
        _end_orphans()
        return None if self._has_finished[0] else status


def _can_be_shared(descriptor: str) -> bool:
    """A log that is only appended to can, and so can a source of random bytes."""
    is_endless = os.readlink(f"/proc/self/fd/{descriptor}") in ("/dev/null", "/dev/urandom")
    return is_endless or bool(fcntl.fcntl(int(descriptor), fcntl.F_GETFL) & os.O_APPEND)


def _descriptors() -> set[str]:
    """Less that of the listing itself."""
    return {each for each in os.listdir("/proc/self/fd") if os.path.islink(f"/proc/self/fd/{each}")}


def _has_children() -> bool:
    """Also clears away those that have ended."""
    try:
        while os.waitpid(-1, os.WNOHANG)[0]:
            pass
    except ChildProcessError:
        return False
    return True


def _end_orphans() -> None:
    deadline = time.monotonic() + GRACE_SECONDS
    while _has_children():
        for child in children_of(os.getpid()):
            with contextlib.suppress(OSError):
                os.kill(child, signal.SIGTERM if time.monotonic() < deadline else signal.SIGKILL)
        time.sleep(0.005)
