"""What runs on a Dask worker: leases on its threads, and worker processes beside a copy of the project.

A lease is a Dask task that holds a thread until the build lets go of it. So Dask sees how much work there is,
and places it. Messages go past Dask's threads, with `Client.run`.
"""

import asyncio
import os
import pickle
import queue
import socket
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from typing import Any

from site_builder.engine.execution import machine
from site_builder.engine.execution.cluster.project_copy import STORE, ProjectCopy
from site_builder.engine.execution.cluster.variables import Forwarded
from site_builder.engine.execution.process import Died, Process, Setup
from site_builder.engine.reports import Outcome
from site_builder.engine.tasks import Start
from site_builder.sources.snapshot import relative

POLL_SECONDS = 0.5
LEASE_TICK = 0.05
MOST_CALLS = 1024  # at once, on one Dask worker
GPU = "GPU"  # the resource by which a Dask worker offers its devices


def hold(build: str, key: str) -> None:
    """A lease. It ends when its future is released, as it is when the build ends in any way."""
    from distributed import get_worker

    worker: Any = get_worker()
    guests: dict[str, Guest] = vars(worker).setdefault("live_lab", {})
    with vars(worker).setdefault("live_lab_lock", threading.Lock()):
        guest = guests[build] = guests.get(build) or Guest()
        guest.leases += 1
    try:
        devices = int(worker.state.total_resources.get(GPU, 0))
        worker.log_event(build, [key, worker.address, socket.gethostname(), devices])
        while (
            getattr(worker.state.tasks.get(key), "state", None) == "executing"
            and worker.status.name != "closing"
        ):
            time.sleep(LEASE_TICK)
    finally:
        with worker.live_lab_lock:
            guest.leases -= 1
            if not guest.leases:
                guests.pop(build).close()


async def call(build: str, method: str, *args: Any, dask_worker: Any = None) -> Any:
    guest = dask_worker.live_lab[build]
    return await asyncio.get_running_loop().run_in_executor(guest.threads, getattr(guest, method), *args)


class Guest:
    """All that one build has on this Dask worker. It goes with the build's last lease."""

    def __init__(self) -> None:
        self.leases, self.threads, self._copy = 0, ThreadPoolExecutor(MOST_CALLS), ProjectCopy()
        self.write, self.read = self._copy.write, self._copy.read
        self._processes: dict[str, tuple[Process, queue.SimpleQueue[object]]] = {}

    def start(self, name: str, pickled: bytes) -> None:
        theirs, setup, forwarded = pickle.loads(pickled)
        self._start(name, theirs, setup, forwarded)

    def exchange(self, name: str, message: bytes | None) -> bytes | None:
        """Returns soon, reply or not, so that a build that has gone leaves nothing waiting."""
        process, replies = self._processes[name]
        if message:
            process.send(pickle.loads(message))
        try:
            reply = replies.get(timeout=POLL_SECONDS)
        except queue.Empty:
            return None
        return pickle.dumps((reply, process.printed() if isinstance(reply, Outcome | Died) else ""))

    def kill(self, name: str) -> None:
        if found := self._processes.pop(name, None):
            found[0].kill()

    def close(self) -> None:
        for name in list(self._processes):
            self.kill(name)
        self.threads.shutdown(wait=False)
        self._copy.folder.cleanup()

    def _start(self, name: str, theirs: Start, setup: Setup, forwarded: Forwarded) -> None:
        root, store = self._copy.path / "project", self._copy.path / STORE
        path = [os.path.normpath(root / relative(entry, theirs.root)) for entry in theirs.project_path]
        start = replace(
            theirs, root=str(root), project_path=path, store=str(store), own_folders=(str(store.parent),)
        )
        own = machine.devices(os.environ) if setup.devices else []
        devices = tuple(own[int(index) % len(own)] for index in setup.devices) if own else setup.devices
        process = Process(start, forwarded.applied_to(os.environ), setup._replace(devices=devices))
        replies = queue.SimpleQueue[object]()
        self._processes[name] = process, replies
        threading.Thread(target=_listen, args=(process, replies), daemon=True).start()


def _listen(process: Process, replies: queue.SimpleQueue[object]) -> None:
    try:
        while True:
            replies.put(process.receive(None))
    except Died as death:
        replies.put(death)
