"""Seats on a cluster. Each is a lease on a thread of a Dask worker, wherever Dask finds one."""

import os
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any

from site_builder.engine.execution.cluster import far_end
from site_builder.engine.execution.process import Lost
from site_builder.engine.execution.seats import Closed, LocalSeat, MachineSeats
from site_builder.engine.tasks import Task
from site_builder.errors import LabError

TICK = 0.5  # seconds
IDLE_SECONDS = 2  # after which a lease is given back, so that the cluster can shrink
LAST_IDLE_SECONDS = 30  # for a Dask worker's last lease, with which its copy of the project goes
PATIENCE_SECONDS = 10  # before saying that no worker has joined
MANY = 10**6


@dataclass(eq=False)
class Machine:
    """One Dask worker, for as long as this build has a lease there."""

    address: str
    devices: MachineSeats
    host: MachineSeats  # shared by the Dask workers on one computer, so that `alone` holds among them
    waiting: int = 0  # tasks that have lent out their lease
    is_gone: bool = False


@dataclass(eq=False)
class Lease:
    future: Any
    gpus: int
    wanted_at: str | None  # the address that it must have
    machine: Machine | None = None  # once it is granted
    is_taken: bool = False
    idle_since: float = field(default_factory=time.monotonic)


class ClusterSeat:
    def __init__(self, leases: Leases, lease: Lease, parts: list[LocalSeat]) -> None:
        assert lease.machine
        self._leases, self._lease, self._parts, self._is_lent = leases, lease, parts, False
        self.at = lease.machine
        self.machine, self.devices = lease.machine.address, parts[-1].devices

    def lend(self) -> None:
        self._is_lent = True
        self._leases.give_back(self._lease, waiting=1)
        for part in self._parts:
            part.lend()

    def take_back(self) -> None:
        self._parts[0].take_back()
        self._lease = self._leases.wait_for(self._lease.gpus, True, self.at)
        self._is_lent = False
        for part in self._parts[1:]:
            part.take_back()

    def leave(self) -> None:
        if not self._is_lent:
            self._leases.give_back(self._lease)
        for part in self._parts:
            part.leave()


class Leases:
    def __init__(self, client: Any, limit: int | None, say: Callable[[str], None]) -> None:
        self.client, self.build = client, f"live-lab-{os.urandom(8).hex()}"
        self.machines: dict[str, Machine] = {}
        self._limit, self._say = limit, say
        self._all = MachineSeats(limit or MANY, list)
        self._hosts: dict[str, MachineSeats] = {}
        self._leases: dict[str, Lease] = {}
        self._waiters: list[tuple[int, str | None, bool]] = []  # GPUs, address, and whether it is awaited
        self._threads = sum(client.nthreads().values())
        self._error: LabError | None = None
        self._changed = threading.Condition()
        client.subscribe_topic(self.build, self._granted)
        threading.Thread(target=self._tend, daemon=True).start()

    @property
    def size(self) -> int:
        """Tasks queue for more seats than this, which makes an adaptive cluster grow."""
        return self._limit or max(self._threads, 2)

    def take(self, task: Task, is_awaited: bool) -> ClusterSeat:
        parts = [self._all.take(replace(task, alone=False, gpus=0), is_awaited)]
        try:
            lease = self.wait_for(task.gpus, is_awaited)
        except BaseException:
            parts[0].leave()
            raise
        assert lease.machine
        parts.append(lease.machine.host.take(replace(task, gpus=0), is_awaited))
        parts.append(lease.machine.devices.take(replace(task, alone=False), True))
        return ClusterSeat(self, lease, parts)

    def wait_for(self, gpus: int, is_awaited: bool, at: Machine | None = None) -> Lease:
        wish, since = (gpus, at.address if at else None, is_awaited), time.monotonic()
        with self._changed:
            self._waiters.append(wish)
            try:
                while not (lease := self._free_lease(*wish)):
                    if self._error or (at and at.is_gone):
                        raise self._error or Lost
                    self._ask_for(*wish[:2])
                    self._changed.wait(TICK)
                    if time.monotonic() - since > PATIENCE_SECONDS and not self._has_granted(gpus):
                        offer = f' that offers --resources "{far_end.GPU}={gpus}"' if gpus else ""
                        self._say(f"Waiting for a Dask worker{offer} to join.")
            finally:
                self._waiters.remove(wish)
                if at:
                    at.waiting -= 1
            lease.is_taken = True
            self._changed.notify_all()
        return lease

    def give_back(self, lease: Lease, waiting: int = 0) -> None:
        with self._changed:
            lease.is_taken, lease.idle_since = False, time.monotonic()
            if lease.machine:
                lease.machine.waiting += waiting
            self._changed.notify_all()

    def drop(self, machine: Machine) -> None:
        """For one that has left, or has lost what this build had there."""
        with self._changed:
            machine.is_gone = True
            if self.machines.get(machine.address) is machine:
                del self.machines[machine.address]
            for key in [key for key, lease in self._leases.items() if lease.machine is machine]:
                self._leases.pop(key).future.release()
            self._changed.notify_all()

    def close(self) -> None:
        self._fail(Closed())

    def _fail(self, error: LabError) -> None:
        with self._changed:
            self._error = self._error or error
            self._changed.notify_all()
        for seats in (
            self._all,
            *self._hosts.values(),
            *(each.devices for each in self.machines.copy().values()),
        ):
            seats.close()

    def _free_lease(self, gpus: int, address: str | None, is_awaited: bool) -> Lease | None:
        """A new trial leaves it to a task that others wait for."""
        for lease in self._leases.values():
            here = lease.machine and lease.machine.address
            if here and not lease.is_taken and lease.gpus >= gpus and address in (None, here):
                is_wanted = any(
                    first and need <= lease.gpus and at in (None, here) for need, at, first in self._waiters
                )
                if is_awaited or not is_wanted:
                    return lease
        return None

    def _has_granted(self, gpus: int) -> bool:
        return any(lease.machine and lease.gpus >= gpus for lease in self._leases.values())

    def _ask_for(self, gpus: int, address: str | None) -> None:
        """Keeps one lease on order for each task that waits."""
        waiting = sum(wish[:2] == (gpus, address) for wish in self._waiters)
        ordered = sum(
            not each.machine and (each.gpus, each.wanted_at) == (gpus, address)
            for each in self._leases.values()
        )
        if ordered < waiting:
            key = f"live-lab-{os.urandom(8).hex()}"
            options = {"resources": {far_end.GPU: gpus} if gpus else None, "workers": address and [address]}
            future = self.client.submit(
                far_end.hold, self.build, key, key=key, priority=bool(address) + gpus, **options
            )
            self._leases[key] = Lease(future, gpus, address)

    def _granted(self, event: tuple[float, list[Any]]) -> None:
        key, address, host, devices = event[1]
        with self._changed:
            if not (lease := self._leases.get(key)):
                return
            if address not in self.machines:
                own = MachineSeats(MANY, lambda: list(map(str, range(devices))))
                self.machines[address] = Machine(
                    address, own, self._hosts.setdefault(host, MachineSeats(MANY, list))
                )
            lease.machine, lease.idle_since = self.machines[address], time.monotonic()
            self._changed.notify_all()

    def _tend(self) -> None:
        """Follows the cluster's size, and gives back the leases that nothing needs."""
        while not self._error:
            time.sleep(TICK)
            try:
                threads = self.client.nthreads()
            except Exception:
                return self._fail(LabError("The connection to the Dask scheduler was lost."))
            self._threads = sum(threads.values())
            with self._changed:
                for machine in [each for each in self.machines.values() if each.address not in threads]:
                    self.drop(machine)
                for key, lease in list(self._leases.items()):
                    self._tend_lease(key, lease)
        return None

    def _tend_lease(self, key: str, lease: Lease) -> None:
        if lease.future.status == "error":
            self._error = LabError(f"A Dask worker cannot run Live Lab: {lease.future.exception()!r}")
        machine, idle = lease.machine, time.monotonic() - lease.idle_since
        if machine is None:
            is_needed = any(wish[:2] == (lease.gpus, lease.wanted_at) for wish in self._waiters)
            if not is_needed and idle > IDLE_SECONDS:
                self._leases.pop(key).future.release()
        elif not lease.is_taken and idle > IDLE_SECONDS and key in self._leases:
            if sum(each.machine is machine for each in self._leases.values()) > 1:
                self._leases.pop(key).future.release()
            elif not machine.waiting and (idle > LAST_IDLE_SECONDS or self._waiters):
                self.drop(machine)
