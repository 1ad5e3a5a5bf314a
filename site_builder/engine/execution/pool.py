"""Keeps workers whose imports are done, and gives each task one that has imported what it starts from."""

import contextlib
import threading
from collections.abc import Callable, Iterator
from contextvars import ContextVar

from site_builder.engine.execution.process import Setup, Worker
from site_builder.engine.execution.seats import Closed, Seat, Seats
from site_builder.engine.once import about_to_wait, before_waiting
from site_builder.engine.tasks import Kind, Task

_is_awaited: ContextVar[bool] = ContextVar("is_awaited", default=False)


class Pool:
    def __init__(self, seats: Seats, start: Callable[[Setup], Worker]) -> None:
        self.seats, self._start = seats, start
        self._idle: list[tuple[Setup, Worker]] = []  # the one that was used last is last
        self._busy: set[Worker] = set()
        self._is_closed = False
        self._lock = threading.Lock()

    @contextlib.contextmanager
    def worker(self, task: Task, imports: str) -> Iterator[tuple[Worker, Seat]]:
        """`imports` is the same for tasks that import in the same way. A worker that lives on is kept."""
        about_to_wait()
        seat = self.seats.take(task, _is_awaited.get() or task.kind not in (Kind.TRIAL, Kind.CALL))
        try:
            setup = Setup(seat.machine, imports, task.alone, seat.devices)
            worker = self._take(setup)
            try:
                yield worker, seat
            except BaseException:
                worker.kill()
                raise
            finally:
                self._give_back(setup, worker)
        finally:
            seat.leave()

    @contextlib.contextmanager
    def lending(self, seat: Seat) -> Iterator[None]:
        """Gives a task's seat to others if the block has to wait, and takes it back afterwards."""
        lent = threading.Lock()  # held from the first wait on, by whichever thread gets there

        def lend() -> None:
            if lent.acquire(blocking=False):
                seat.lend()

        token = _is_awaited.set(True)
        try:
            with before_waiting(lend):
                yield
        finally:
            _is_awaited.reset(token)
            if lent.locked():
                seat.take_back()

    def end_idle_workers(self) -> None:
        with self._lock:
            idle, self._idle = self._idle, []
        for _, worker in idle:
            worker.kill()

    def close(self) -> None:
        with self._lock:
            self._is_closed = True
            busy = list(self._busy)
        self.seats.close()
        self.end_idle_workers()
        for worker in busy:
            worker.kill()

    def _take(self, setup: Setup) -> Worker:
        with self._lock:
            fitting = [each for each in self._idle if each[0] == setup and each[1].is_alive()]
            for each in fitting[-1:]:
                self._idle.remove(each)
        worker = fitting[-1][1] if fitting else self._start(setup)
        with self._lock:
            self._busy.add(worker)
            if not self._is_closed:
                return worker
        worker.kill()
        raise Closed

    def _give_back(self, setup: Setup, worker: Worker) -> None:
        """In the place of a worker that has ended, the next is started ahead of time."""
        if worker.has_finished and not self._is_closed and not setup.machine:
            spare: Worker | None = self._start(setup)
        else:
            spare = worker if worker.is_alive() else None
        if spare is not worker:
            worker.kill()
        with self._lock:
            self._busy.discard(worker)
            self._idle += [(setup, spare)] if spare else []
            surplus = len(self._idle) if self._is_closed else len(self._idle) - 2 * self.seats.size - 2
            ending, self._idle = self._idle[: max(surplus, 0)], self._idle[max(surplus, 0) :]
        for _, each in ending:
            each.kill()
