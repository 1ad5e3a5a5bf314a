"""Shares the cores among tasks. A task that waits for a step keeps its process and lends out its core."""

import contextlib
import threading
from collections.abc import Callable, Iterator

from site_builder.engine.execution.process import Worker
from site_builder.engine.once import about_to_wait, before_waiting
from site_builder.engine.tasks import Kind, Task
from site_builder.errors import LabError


class Closed(LabError):
    def __init__(self) -> None:
        super().__init__("The run was stopped.")


class Pool:
    def __init__(self, size: int, start: Callable[[bool], Worker]) -> None:
        self.size, self._start = size, start
        self.reach = 2 * size  # tasks under way at once, the waiting ones included
        self._changed = threading.Condition()
        self._running = self._lent = self._ahead = 0
        self._exclusive = self._closed = False
        self._idle: dict[bool, list[Worker]] = {False: [], True: []}
        self._workers: set[Worker] = set()

    @contextlib.contextmanager
    def worker(self, task: Task) -> Iterator[Worker]:
        """A worker that is not killed by the end of the block serves later tasks."""
        about_to_wait()
        self._enter(task.alone, ahead=task.kind not in (Kind.TRIAL, Kind.CALL))
        worker = None
        try:
            yield (worker := self._take(task.alone))
        except BaseException:
            if worker:
                worker.kill()
            raise
        finally:
            with self._changed:
                if worker:
                    self._idle[task.alone].append(worker)
                self._leave()

    @contextlib.contextmanager
    def lending(self, task: Task) -> Iterator[None]:
        """Gives the task's core to others if the block has to wait, and takes it back afterwards."""
        lent = False

        def lend() -> None:
            nonlocal lent
            with self._changed:
                if not lent:
                    lent, self._lent = True, self._lent + 1
                    self._leave()

        try:
            with before_waiting(lend):
                yield
        finally:
            if lent:
                self._enter(task.alone, ahead=True)
                with self._changed:
                    self._lent -= 1

    def close(self) -> None:
        with self._changed:
            self._closed = True
            self._changed.notify_all()
            workers = list(self._workers)
        for worker in workers:
            worker.kill()

    def _enter(self, alone: bool, ahead: bool) -> None:
        """What others wait for goes ahead of new trials, and so does a task that needs every core."""
        ahead = ahead or alone

        def has_room() -> bool:
            fits = not self._exclusive and self._running < (1 if alone else self.size)
            may_start = not self._ahead and (self._running + self._lent < self.reach or not self._running)
            return self._closed or (fits and (ahead or may_start))

        with self._changed:
            self._ahead += ahead
            self._changed.wait_for(has_room)
            self._ahead -= ahead
            self._running, self._exclusive = self._running + 1, alone
            if ahead:
                self._changed.notify_all()

    def _leave(self) -> None:
        self._running, self._exclusive = self._running - 1, False
        self._changed.notify_all()

    def _take(self, alone: bool) -> Worker:
        with self._changed:
            if self._closed:
                raise Closed
            while self._idle[alone]:
                if (worker := self._idle[alone].pop()).is_alive():
                    return worker
                self._workers.discard(worker)
        worker = self._start(alone)
        with self._changed:
            self._workers.add(worker)
            if not self._closed:
                return worker
        worker.kill()
        raise Closed
