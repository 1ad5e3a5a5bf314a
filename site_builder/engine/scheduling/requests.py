"""Answers a request at once where that takes no waiting, and else works on it in one of a few threads."""

import threading
from collections import deque
from collections.abc import Callable, Hashable
from concurrent.futures import Future
from typing import Any

from site_builder.engine.once import WouldWait, before_waiting
from site_builder.errors import LabError


class NotRun(LabError):
    """A dry run found something missing."""


class Requests:
    """The threads are daemons, unlike an executor's, so that Ctrl-C never waits for them."""

    def __init__(self, most_threads: int) -> None:
        self.settled = 0  # how many requests have stopped being pending
        self._most_threads, self._threads = most_threads, 0
        self._futures: dict[Hashable, Future[Any]] = {}
        self._queue: deque[tuple[Future[Any], Callable[[], Any]]] = deque()
        self._changed = threading.Condition()

    def get[T](self, key: Hashable, compute: Callable[[], T]) -> Future[T]:
        with self._changed:
            if key in self._futures:
                return self._futures[key]
            future = self._futures[key] = Future[T]()
        try:
            with before_waiting(_refuse_to_wait):
                future.set_result(compute())
        except WouldWait:
            self._put_off(future, compute)
        except Exception as error:
            future.set_exception(error)
        return future

    def has_failures(self) -> bool:
        return any(future.done() and future.exception() for future in self._futures.copy().values())

    def wait(self, timeout: float | None) -> bool:
        """Whether all the work has ended."""
        with self._changed:
            return self._changed.wait_for(lambda: not self._threads, timeout)

    def _put_off[T](self, future: Future[T], compute: Callable[[], T]) -> None:
        with self._changed:
            self._queue.append((future, compute))
            if self._threads < self._most_threads:
                self._threads += 1
                threading.Thread(target=self._work, daemon=True).start()

    def _work(self) -> None:
        while True:
            with self._changed:
                if not self._queue:
                    self._threads -= 1
                    self._changed.notify_all()
                    return
                future, compute = self._queue.popleft()
            try:
                future.set_result(compute())
            except BaseException as error:
                future.set_exception(error)
            with self._changed:
                self.settled += not isinstance(future.exception(), NotRun)


def _refuse_to_wait() -> None:
    raise WouldWait
