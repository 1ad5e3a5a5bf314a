"""Shares one machine's cores and GPUs among tasks. A task that waits for another lends out its seat."""

import threading
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Protocol

from site_builder.engine.tasks import Task
from site_builder.errors import LabError


class Closed(LabError):
    def __init__(self) -> None:
        super().__init__("The run was stopped.")


class Seat(Protocol):
    """A place for one task to run."""

    machine: str  # a Dask worker's address, or empty for this machine
    devices: tuple[str, ...]

    def lend(self) -> None: ...

    def take_back(self) -> None:
        """Waits until the task can go on."""

    def leave(self) -> None: ...


class Seats(Protocol):
    @property
    def size(self) -> int:
        """How many tasks can run at once, as far as is known."""

    def take(self, task: Task, is_awaited: bool) -> Seat:
        """Waits for a seat. A task that `is_awaited` by another goes first."""

    def close(self) -> None: ...


@dataclass(eq=False)
class LocalSeat:
    seats: MachineSeats
    alone: bool
    devices: tuple[str, ...] = ()
    machine: str = ""
    is_lent: bool = field(default=False, init=False)

    def lend(self) -> None:
        self.seats.lend(self)

    def take_back(self) -> None:
        self.seats.take_back(self)

    def leave(self) -> None:
        self.seats.leave(self)


class MachineSeats:
    def __init__(self, size: int, find_devices: Callable[[], list[str]]) -> None:
        self.size, self._find_devices = size, find_devices
        self._devices: list[str] | None = None
        self._taken: list[LocalSeat] = []
        self._queues: dict[tuple[str, bool], list[object]] = {}  # one function's tasks keep their order
        self._going_first = 0  # how many of those that wait go before new trials
        self._is_closed = False
        self._changed = threading.Condition()

    def take(self, task: Task, is_awaited: bool) -> LocalSeat:
        self._check_devices(task)
        goes_first = is_awaited or task.alone
        # One that waits for a GPU leaves the cores to others.
        holds_others_back = goes_first and not task.gpus

        def has_room() -> bool:
            is_its_turn = goes_first or (not self._going_first and len(self._taken) < 2 * self.size)
            is_its_turn = is_its_turn and queue[0] is ticket
            return is_its_turn and self._fits(task.alone) and len(self._free_devices(is_awaited)) >= task.gpus

        with self._changed:
            queue = self._queues.setdefault((task.address, is_awaited), [])
            queue.append(ticket := object())
            try:
                self._wait(has_room, holds_others_back)
            finally:
                queue.remove(ticket)
                self._changed.notify_all()
            seat = LocalSeat(self, task.alone, tuple(self._free_devices(is_awaited)[: task.gpus]))
            self._taken.append(seat)
        return seat

    def lend(self, seat: LocalSeat) -> None:
        with self._changed:
            seat.is_lent = True
            self._changed.notify_all()

    def take_back(self, seat: LocalSeat) -> None:
        def has_room() -> bool:
            return self._fits(seat.alone) and set(seat.devices) <= set(self._free_devices(True))

        with self._changed:
            self._wait(has_room, holds_others_back=not seat.devices)
            seat.is_lent = False

    def leave(self, seat: LocalSeat) -> None:
        with self._changed:
            self._taken.remove(seat)
            self._changed.notify_all()

    def close(self) -> None:
        with self._changed:
            self._is_closed = True
            self._changed.notify_all()

    def _wait(self, has_room: Callable[[], bool], holds_others_back: bool) -> None:
        self._going_first += holds_others_back
        self._changed.wait_for(lambda: self._is_closed or has_room())
        self._going_first -= holds_others_back
        if holds_others_back:
            self._changed.notify_all()
        if self._is_closed:
            raise Closed

    def _fits(self, alone: bool) -> bool:
        running = [seat for seat in self._taken if not seat.is_lent]
        return not any(seat.alone for seat in running) and len(running) < (1 if alone else self.size)

    def _free_devices(self, may_borrow: bool) -> list[str]:
        """Those that nobody holds come first. A waiting task's go only to a task that is waited for."""
        held = {device for seat in self._taken for device in seat.devices}
        in_use = {device for seat in self._taken if not seat.is_lent for device in seat.devices}
        free = [device for device in self._devices or () if device not in (in_use if may_borrow else held)]
        return sorted(free, key=held.__contains__)

    def _check_devices(self, task: Task) -> None:
        if not task.gpus:
            return
        if self._devices is None:
            self._devices = self._find_devices()
        if task.gpus > len(self._devices):
            raise LabError(
                f"{task.label} needs {task.gpus} GPU{'s' * (task.gpus > 1)}, and this machine has "
                f"{len(self._devices)}. Name its devices in CUDA_VISIBLE_DEVICES, or drop `gpus`."
            )
