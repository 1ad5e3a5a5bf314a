"""Workers on a Dask cluster: the same worker process, started beside a copy of the project."""

import contextlib
import os
import pickle
import threading
import time
from collections import Counter
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

from site_builder.engine.execution import project_copy
from site_builder.engine.execution.pool import Pool
from site_builder.engine.execution.process import Died, Lost, TimedOut
from site_builder.engine.once import Once
from site_builder.engine.settings import Settings
from site_builder.engine.store.cache import cannot_write
from site_builder.engine.tasks import Start
from site_builder.errors import LabError

CONNECT_SECONDS = 10
JOIN_SECONDS = 60  # for a first worker to join


class Cluster:
    def __init__(self, settings: Settings, start: Start) -> None:
        self.settings, self.start = settings, start
        self.client: Any = None
        self.once, self.busy = Once(), Counter[str]()
        self._lock = threading.Lock()

    def pool(self) -> Pool:
        return self.once.get("pool", "the cluster", self._connect)

    def close(self) -> None:
        """Dask then drops the copies and the processes, as it does if the build is killed."""
        if self.client:
            self.pool().close()
            with contextlib.suppress(OSError):
                self.client.close(timeout=1)

    def machines(self) -> dict[str, int]:
        """The threads of each Dask worker, by address."""
        try:
            threads: dict[str, int] = self.client.nthreads()
        except Exception:
            raise LabError("The connection to the Dask scheduler was lost.") from None
        return threads

    def submit(self, address: str, function: Callable[..., Any], *args: Any) -> Any:
        try:
            return self.client.submit(function, *args, workers=[address], pure=False)
        except Exception as error:
            raise Lost from error

    def call(self, address: str, function: Callable[..., Any], *args: Any) -> Any:
        future = self.submit(address, function, *args)
        while True:
            try:
                return future.result(timeout=2 * project_copy.POLL_SECONDS)
            except Exception as error:
                if address not in self.machines() or future.cancelled():
                    raise Lost from error
                if future.status == "error":
                    raise LabError(f"The Dask worker {address} failed: {future.exception()!r}") from None

    def send_files(self, address: str, copy: Any, files: Iterable[tuple[str, Path | None]]) -> None:
        for batch in project_copy.batches(files):
            self.call(address, project_copy.ProjectCopy.write, copy, batch)

    def _connect(self) -> Pool:
        try:
            from distributed import Client
        except ImportError:
            raise LabError(
                "The option `scheduler` needs Dask: install Live Lab with its `dask` extra."
            ) from None
        self._files = project_copy.project_files(self.settings)
        try:
            client: Any = Client(self.settings.scheduler, timeout=CONNECT_SECONDS, set_as_default=False)  # type: ignore[no-untyped-call]
        except (OSError, ValueError):
            raise LabError(f"No Dask scheduler answers at {self.settings.scheduler}.") from None
        self.client = client
        return Pool(self.settings.workers or sum(self._joined().values()), self._start_worker)

    def _joined(self) -> dict[str, int]:
        deadline = time.monotonic() + JOIN_SECONDS
        while not (machines := self.machines()):
            if time.monotonic() > deadline:
                raise LabError(f"The Dask scheduler at {self.settings.scheduler} has no workers.")
            time.sleep(0.2)
        return machines

    def _start_worker(self, alone: bool) -> "Remote":
        machines = self._joined()
        with self._lock:
            address = min(machines, key=lambda each: self.busy[each] / machines[each])
            self.busy[address] += 1
        copy, copied_at = self.once.get(("copy", address), address, lambda: self._copy_project(address))
        relay = self.submit(address, project_copy.Relay, copy, pickle.dumps(self.start), alone)
        return Remote(self, address, copy, copied_at, relay)

    def _copy_project(self, address: str) -> tuple[Any, int]:
        copy, now = self.submit(address, project_copy.ProjectCopy), time.time_ns()
        self.send_files(address, copy, self._files)
        return copy, now


class Remote:
    """Each message is one small Dask task, pinned to the machine that holds the process."""

    remote = True

    def __init__(self, cluster: Cluster, address: str, copy: Any, copied_at: int, relay: Any) -> None:
        self.cluster, self.address, self.copy, self.copied_at, self.relay = (
            cluster,
            address,
            copy,
            copied_at,
            relay,
        )
        self._values = Path(cluster.start.store, "values")
        self._outgoing: bytes | None = None

    def is_alive(self) -> bool:
        return self.relay is not None and self.relay.status in ("pending", "finished")

    def send(self, message: object) -> None:
        self._outgoing = pickle.dumps(message)

    def receive(self, timeout: float | None) -> Any:
        started = time.monotonic()
        while (relay := self.relay) is not None:
            outgoing, self._outgoing = self._outgoing, None
            if reply := self.cluster.call(self.address, project_copy.Relay.exchange, relay, outgoing):
                if isinstance(message := pickle.loads(reply), Died):
                    time.sleep(
                        project_copy.POLL_SECONDS
                    )  # was it the task's doing, or is the whole machine going?
                    raise message if self.address in self.cluster.machines() else Lost
                return message
            if timeout is not None and time.monotonic() - started > timeout:
                raise TimedOut
        raise Lost

    def kill(self) -> None:
        if self.relay is not None:
            self.relay = None  # Dask releases the object, and that ends its process
            self.cluster.busy[self.address] -= 1

    def files_as_of(self) -> int:
        return self.copied_at

    def give(self, value: str) -> None:
        files = [(f"store/values/{value}", self._values / value)]
        self.cluster.once.get(
            (self.address, value), value, lambda: self.cluster.send_files(self.address, self.copy, files)
        )

    def take(self, value: str) -> None:
        draft = self._values / f"{os.urandom(8).hex()}.draft"
        try:
            with draft.open("wb") as file:
                while chunk := self.cluster.call(
                    self.address, project_copy.ProjectCopy.read, self.copy, value, file.tell()
                ):
                    file.write(chunk)
            draft.replace(self._values / value)
        except OSError as error:
            raise cannot_write(error) from None
        finally:
            draft.unlink(missing_ok=True)
        self.cluster.once.get((self.address, value), value, lambda: None)  # it need not be sent back
