"""Lets threads share work, and lets each give up what it holds before it waits."""

import contextlib
import threading
from collections.abc import Callable, Hashable, Iterator
from concurrent.futures import Future
from contextvars import ContextVar
from typing import Any

from site_builder.errors import LabError

MAX_DEPTH = 50  # steps within steps: each keeps a process waiting

_before_waiting: ContextVar[Callable[[], None]] = ContextVar("before_waiting")
_within: ContextVar[tuple[Hashable, ...]] = ContextVar("within", default=())


class WouldWait(BaseException):
    """Ends a try at some work by a thread that must not wait. Another thread starts the work over."""


@contextlib.contextmanager
def before_waiting(action: Callable[[], None]) -> Iterator[None]:
    token = _before_waiting.set(action)
    try:
        yield
    finally:
        _before_waiting.reset(token)


def about_to_wait() -> None:
    if action := _before_waiting.get(None):
        action()


class Once:
    """Computes each key once, failures included, and refuses work that needs itself."""

    def __init__(self) -> None:
        self._futures: dict[Hashable, Future[Any]] = {}
        self._needs: dict[Hashable, set[Hashable]] = {}
        self._labels: dict[Hashable, str] = {}
        self._lock = threading.Lock()

    def get[T](self, key: Hashable, label: str, compute: Callable[[], T]) -> T:
        while True:
            with self._lock:
                is_mine = key not in self._futures
                future: Future[T] = Future() if is_mine else self._futures[key]
                if not future.done():
                    self._labels[key] = label
                    self._link(key)
                self._futures[key] = future
            if is_mine:
                self._settle(future, key, compute)
            elif not future.done():
                about_to_wait()
            if is_mine or not isinstance(future.exception(), WouldWait):
                return future.result()

    def _settle[T](self, future: Future[T], key: Hashable, compute: Callable[[], T]) -> None:
        token = _within.set((*_within.get(), key))
        try:
            if len(_within.get()) > MAX_DEPTH:
                raise LabError(
                    f"Steps are nested more than {MAX_DEPTH} deep at {self._labels[key]}. Use a loop."
                )
            future.set_result(compute())
        except BaseException as error:
            if isinstance(error, WouldWait):
                with self._lock:
                    del self._futures[key]
            future.set_exception(error)
        finally:
            _within.reset(token)

    def _link(self, key: Hashable) -> None:
        """Notes that the work under way in this thread needs `key`."""
        if not (within := _within.get()):
            return
        if cycle := self._path(key, within[-1]):
            names = " → ".join(self._labels[each] for each in (*cycle, key))
            raise LabError(f"These need each other in a cycle: {names}.")
        self._needs.setdefault(within[-1], set()).add(key)

    def _path(self, start: Hashable, goal: Hashable) -> list[Hashable]:
        if start == goal:
            return [start]
        for need in self._needs.get(start, ()):
            is_open = need in self._futures and not self._futures[need].done()
            if is_open and (rest := self._path(need, goal)):
                return [start, *rest]
        return []
