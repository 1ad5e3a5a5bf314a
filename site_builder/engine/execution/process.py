"""A worker process on this machine."""

import contextlib
import os
import pickle
import shutil
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Mapping
from typing import Any, Protocol

from site_builder.engine.dependencies.surroundings import THREAD_VARIABLES
from site_builder.engine.tasks import Start

LOW_PRIORITY = 15  # the niceness of a worker that must leave the cores to a preview


class Died(Exception):
    """The task ended its process. The message says how."""


class TimedOut(Exception):
    """The task is past its time limit."""


class Lost(Exception):
    """A machine left the cluster, through no fault of the task."""


class Worker(Protocol):
    remote: bool

    def is_alive(self) -> bool: ...

    def send(self, message: object) -> None: ...

    def receive(self, timeout: float | None) -> Any: ...

    def kill(self) -> None: ...

    def files_as_of(self) -> int:
        """The time, in ns, from which a task that starts now sees the project's files."""

    def give(self, value: str) -> None:
        """Makes a step's stored value readable to it."""

    def take(self, value: str) -> None:
        """Puts a step's value that it computed into the store."""


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class Process:
    """Leads a process group of its own, so that ending it ends all that its trials started."""

    remote = False

    def __init__(self, start: Start, environment: Mapping[str, str], alone: bool) -> None:
        # Neither the threads nor the order of sets may vary with the number of workers.
        threads = dict.fromkeys(THREAD_VARIABLES, str(cores() if alone else 1))
        # numba's own cache would hide which functions ran, and misses edits to other files.
        self._scratch = os.path.join(start.store, "scratch", os.urandom(8).hex())
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", "site_builder.engine.worker"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env={**environment, **threads, "PYTHONHASHSEED": "0", "NUMBA_CACHE_DIR": self._scratch},
            process_group=0,
        )
        if start.low_priority and hasattr(os, "setpriority"):
            with contextlib.suppress(OSError):
                os.setpriority(os.PRIO_PROCESS, self._process.pid, LOW_PRIORITY)
        assert self._process.stdin and self._process.stdout
        self._input, self._output = self._process.stdin, self._process.stdout
        self._killed = False
        self.send(start)

    def is_alive(self) -> bool:
        return self._process.poll() is None

    def send(self, message: object) -> None:
        with contextlib.suppress(OSError, ValueError):  # the next `receive` tells how it died
            self._input.write(pickle.dumps(message))
            self._input.flush()

    def receive(self, timeout: float | None) -> Any:
        timer = None if timeout is None else threading.Timer(timeout, self.kill)
        if timer:
            timer.daemon = True
            timer.start()
        try:
            return pickle.load(self._output)
        except (EOFError, OSError, ValueError, pickle.UnpicklingError):
            self._output.close()
            raise (TimedOut() if timer and self._killed else Died(self._cause_of_death())) from None
        finally:
            if timer:
                timer.cancel()

    def kill(self) -> None:
        if self._killed:
            return
        self._killed = True
        if sys.platform == "win32":
            subprocess.run(["taskkill", "/F", "/T", "/PID", str(self._process.pid)], capture_output=True)
        else:
            with contextlib.suppress(ProcessLookupError, PermissionError):
                os.killpg(self._process.pid, signal.SIGKILL)
        self._process.wait()
        shutil.rmtree(self._scratch, ignore_errors=True)
        with contextlib.suppress(OSError):
            self._input.close()

    def files_as_of(self) -> int:
        return time.time_ns()

    def give(self, value: str) -> None:
        """It shares the store."""

    def take(self, value: str) -> None:
        """It shares the store."""

    def _cause_of_death(self) -> str:
        with contextlib.suppress(subprocess.TimeoutExpired):
            self._process.wait(1)
        self.kill()
        code = self._process.returncode
        if code >= 0:
            return f"exit status {code}"
        return f"signal {-code}, {signal.strsignal(-code)}" + (
            "; perhaps out of memory" if code == -9 else ""
        )
