"""A worker process on this machine."""

import contextlib
import os
import pickle
import shutil
import signal
import subprocess
import sys
import time
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple, Protocol

from site_builder.engine.dependencies.environment import DEVICES, THREAD_VARIABLES
from site_builder.engine.execution import machine
from site_builder.engine.execution.printed import Printed
from site_builder.engine.reports import Ended, Outcome
from site_builder.engine.store.lines import writing
from site_builder.engine.tasks import Start

LOW_PRIORITY = 15  # the niceness of a worker that must leave the cores to a preview


class Died(Exception):
    """The task ended its process. The message says how."""


class TimedOut(Exception):
    """The task is past its time limit."""


class Lost(Exception):
    """A machine left the cluster, through no fault of the task."""


class Setup(NamedTuple):
    """What tasks must agree on to share a worker."""

    machine: str
    imports: str
    alone: bool
    devices: tuple[str, ...]


class Worker(Protocol):
    is_remote: bool
    has_finished: bool  # it has done a task, and takes no other

    def is_alive(self) -> bool: ...

    def send(self, message: object) -> None: ...

    def receive(self, timeout: float | None) -> Any: ...

    def kill(self) -> None: ...

    def printed(self) -> str:
        """What has been printed since this was last asked."""

    def files_as_of(self) -> int:
        """The time, in ns, from which a task that starts now sees the project's files."""

    def give(self, file: Path) -> None:
        """Makes a file of the project or of the store readable to it."""

    def take(self, file: Path) -> None:
        """Fetches such a file, which it has written."""


class Process:
    """Leads a process group of its own, so that ending it ends all that its trials started."""

    is_remote = False

    def __init__(self, start: Start, environment: Mapping[str, str], setup: Setup) -> None:
        self.has_finished = self._is_killed = False
        self._scratch = Path(start.store, "scratch", os.urandom(8).hex())
        # Neither the threads nor the order of sets may vary with the number of workers.
        own = dict.fromkeys(THREAD_VARIABLES, str(machine.cores() if setup.alone else 1))
        own["PYTHONHASHSEED"] = "0"
        own["NUMBA_CACHE_DIR"] = str(self._scratch)  # its cache would hide which functions ran
        if setup.devices:
            own[DEVICES] = ",".join(setup.devices)
        with writing():
            self._scratch.mkdir(parents=True)
            self._printed = Printed(self._scratch / "printed")
        with self._printed.open_for_worker() as stderr:
            self._process = subprocess.Popen(
                [sys.executable, "-P", "-m", "site_builder.engine.worker"],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=stderr,
                env={**environment, **own},
                process_group=0,
            )
        if start.low_priority and hasattr(os, "setpriority"):
            with contextlib.suppress(OSError):
                os.setpriority(os.PRIO_PROCESS, self._process.pid, LOW_PRIORITY)
        assert self._process.stdin and self._process.stdout
        self._input, self._output = self._process.stdin, self._process.stdout
        self.send(start)

    def is_alive(self) -> bool:
        return not self._is_killed and self._process.poll() is None

    def send(self, message: object) -> None:
        with contextlib.suppress(OSError, ValueError):  # the next `receive` tells how it died
            self._input.write(pickle.dumps(message))
            self._input.flush()

    def receive(self, timeout: float | None) -> Any:
        self._printed.alarm = None if timeout is None else (time.monotonic() + timeout, self.kill)
        try:
            message = pickle.load(self._output)
        except EOFError, OSError, ValueError, pickle.UnpicklingError:
            self._output.close()
            if timeout is not None and self._is_killed:
                raise TimedOut from None
            with contextlib.suppress(subprocess.TimeoutExpired):
                self._process.wait(1)
            self.kill()
            message = Ended(self._process.wait())
        finally:
            self._printed.alarm = None
        if isinstance(message, Ended):
            self.kill()
            raise Died(_cause_of_death(message.status))
        if isinstance(message, Outcome) and message.is_last:
            self.has_finished = True
            self.kill()
        return message

    def kill(self) -> None:
        if self._is_killed:
            return
        self._is_killed = True
        if sys.platform == "win32":
            with contextlib.suppress(OSError):
                subprocess.run(["taskkill", "/F", "/T", "/PID", str(self._process.pid)], capture_output=True)
            self._process.kill()
        else:
            with contextlib.suppress(ProcessLookupError, PermissionError):
                os.killpg(self._process.pid, signal.SIGKILL)
        with contextlib.suppress(OSError):
            self._input.close()
        self._process.wait()
        self._printed.close()
        shutil.rmtree(self._scratch, ignore_errors=True)

    def printed(self) -> str:
        return self._printed.take()

    def files_as_of(self) -> int:
        return time.time_ns()

    def give(self, file: Path) -> None:
        """It shares the disk."""

    def take(self, file: Path) -> None:
        """It shares the disk."""


def _cause_of_death(status: int) -> str:
    if status >= 0:
        return f"exit status {status}"
    hint = "; perhaps out of memory" if status == -9 else ""
    return f"signal {-status}, {signal.strsignal(-status)}{hint}"
