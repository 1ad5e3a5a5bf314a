"""The build's end of a cluster: the connection, the copies of the project, and the processes beside them."""

import contextlib
import os
import pickle
import ssl
import time
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

from site_builder.engine.dependencies.dependency import Dependency
from site_builder.engine.dependencies.environment import Environment
from site_builder.engine.execution.cluster import far_end, project_copy
from site_builder.engine.execution.cluster.leases import Leases, Machine
from site_builder.engine.execution.cluster.variables import Forwarded
from site_builder.engine.execution.pool import Pool
from site_builder.engine.execution.process import Died, Lost, Setup, TimedOut
from site_builder.engine.once import Once
from site_builder.engine.reports import Outcome
from site_builder.engine.settings import Settings
from site_builder.engine.store.lines import writing
from site_builder.engine.tasks import Start
from site_builder.errors import LabError
from site_builder.sources.digests import signature
from site_builder.sources.snapshot import relative

CONNECT_SECONDS = 10


class Cluster:
    def __init__(self, settings: Settings, start: Start, say: Callable[[str], None]) -> None:
        self.settings, self.start, self._say = settings, start, say
        self.forwarded = Forwarded()
        self.once = Once()
        self._leases: Leases | None = None

    @property
    def size(self) -> int:
        return self._leases.size if self._leases else 1

    def pool(self) -> Pool:
        return self.once.get("pool", "the cluster", self._connect)

    def forward(self, variables: Iterable[Dependency], here: Environment) -> None:
        """From now on, processes get these variables as the build has them."""
        self.forwarded = self.forwarded.extended(variables, here)

    def close(self) -> None:
        """Dask then ends the leases, with their copies and processes, as it does if the build is killed."""
        if self._leases:
            self._leases.close()
            with contextlib.suppress(OSError):
                self._leases.client.close(timeout=1)

    def call(self, machine: Machine, method: str, *args: Any) -> Any:
        """Calls a method of this build's `Guest` there."""
        assert self._leases
        try:
            answers = self._leases.client.run(
                far_end.call, self._leases.build, method, *args, workers=[machine.address]
            )
            return answers[machine.address]
        except Exception as error:
            if isinstance(error, OSError) and error.errno and error.filename:
                raise LabError(f"The Dask worker {machine.address} failed: {error.strerror}.") from None
            self._leases.drop(machine)
            raise Lost from error

    def send_files(self, machine: Machine, files: Iterable[tuple[str, Path | None]]) -> None:
        for batch in project_copy.batches(files):
            self.call(machine, "write", batch)

    def _connect(self) -> Pool:
        project_copy.project_files(self.settings)  # refuses a project that is too large
        self._leases = Leases(_client(str(self.settings.scheduler)), self.settings.workers, self._say)
        return Pool(self._leases, self._start_worker)

    def _start_worker(self, setup: Setup) -> Remote:
        if not (self._leases and (machine := self._leases.machines.get(setup.machine))):
            raise Lost
        copied_at = self.once.get(("copy", machine), machine.address, lambda: self._copy_project(machine))
        return Remote(self, machine, setup, copied_at)

    def _copy_project(self, machine: Machine) -> int:
        now = time.time_ns()
        self.send_files(machine, project_copy.project_files(self.settings))
        return now


class Remote:
    """A worker process on a Dask worker."""

    is_remote = True

    def __init__(self, cluster: Cluster, machine: Machine, setup: Setup, copied_at: int) -> None:
        self.cluster, self.machine, self._copied_at = cluster, machine, copied_at
        self.has_finished = self._is_killed = False
        self._name, self._forwarded = os.urandom(8).hex(), cluster.forwarded
        self._outgoing: bytes | None = None
        self._printed = ""
        cluster.call(machine, "start", self._name, pickle.dumps((cluster.start, setup, self._forwarded)))

    def is_alive(self) -> bool:
        is_current = self._forwarded is self.cluster.forwarded
        return is_current and not (self._is_killed or self.has_finished or self.machine.is_gone)

    def send(self, message: object) -> None:
        self._outgoing = pickle.dumps(message)

    def receive(self, timeout: float | None) -> Any:
        started = time.monotonic()
        while not self._is_killed:
            outgoing, self._outgoing = self._outgoing, None
            if reply := self.cluster.call(self.machine, "exchange", self._name, outgoing):
                return self._take_in(*pickle.loads(reply))
            if timeout is not None and time.monotonic() - started > timeout:
                raise TimedOut
        raise Lost

    def kill(self) -> None:
        if not self._is_killed and not self.machine.is_gone:
            self._is_killed = True
            with contextlib.suppress(Lost):
                self.cluster.call(self.machine, "kill", self._name)

    def printed(self) -> str:
        printed, self._printed = self._printed, ""
        return printed

    def files_as_of(self) -> int:
        return self._copied_at

    def give(self, file: Path) -> None:
        if (mark := signature(file)) and (name := self._name_there(file)):
            self.cluster.once.get(
                (self.machine, mark), name, lambda: self.cluster.send_files(self.machine, [(name, file)])
            )

    def take(self, file: Path) -> None:
        draft = file.with_name(f".{os.urandom(8).hex()}.draft")
        try:
            with writing():
                file.parent.mkdir(parents=True, exist_ok=True)
                with draft.open("wb") as copy:
                    while chunk := self.cluster.call(
                        self.machine, "read", self._name_there(file), copy.tell()
                    ):
                        copy.write(chunk)
                draft.replace(file)
        finally:
            draft.unlink(missing_ok=True)
        # It need not be sent back.
        self.cluster.once.get((self.machine, signature(file)), file.name, lambda: None)

    def _take_in(self, message: Any, printed: str) -> Any:
        self._printed += printed
        if isinstance(message, Died):
            time.sleep(far_end.POLL_SECONDS)  # was it the task's doing, or is the whole machine going?
            self.cluster.call(self.machine, "kill", self._name)
            raise message
        if isinstance(message, Outcome):
            self.has_finished = message.is_last
            message.forwarded = self._forwarded
        return message

    def _name_there(self, file: Path) -> str | None:
        settings, file = self.cluster.settings, Path(os.path.normpath(file))
        for name, folder in ((project_copy.CACHE, settings.cache_dir), ("project", settings.root)):
            if file.is_relative_to(folder):
                return f"{name}/{relative(file, folder)}"
        return None


def _client(address: str) -> Any:
    try:
        from distributed import Client
    except ImportError:
        raise LabError("The option `scheduler` needs Dask: install Live Lab with its `dask` extra.") from None
    try:
        return Client(address, timeout=CONNECT_SECONDS, set_as_default=False)  # type: ignore[no-untyped-call]
    except Exception as error:
        cause = error.__cause__ or error
        is_refused = (
            isinstance(cause, OSError)
            and "refused" in str(cause).lower()
            and not isinstance(cause, ssl.SSLError)
        )
        if (address.startswith("tls://") and not is_refused) or "encryption" in str(error):
            raise LabError(
                f"TLS to the Dask scheduler at {address} failed: {cause}. Give Dask this client's "
                "certificate, key and authority, under distributed.comm.tls in its configuration."
            ) from None
        raise LabError(f"No Dask scheduler answers at {address}.") from None
