"""Lets threads share work, and lets each give up what it holds before it waits."""

import contextlib
import threading
from collections.abc import Callable, Hashable, Iterator
from concurrent.futures import Future
from contextvars import ContextVar
from typing import Any, TypeVar

from site_builder.errors import LabError

T = TypeVar("T")

MAX_DEPTH = 50  # steps within steps: each keeps a process waiting

_before_waiting: ContextVar[Callable[[], None]] = ContextVar("before_waiting")
_within: ContextVar[tuple[Hashable, ...]] = ContextVar("within", default=())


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

    def get(self, key: Hashable, label: str, compute: Callable[[], T]) -> T:
        with self._lock:
            is_mine = key not in self._futures
            future: Future[T] = self._futures.setdefault(key, Future())
            if not future.done():
                self._labels[key] = label
                self._link(key)
        if is_mine:
            self._settle(future, key, compute)
        elif not future.done():
            about_to_wait()
        return future.result()

    def _settle(self, future: Future[T], key: Hashable, compute: Callable[[], T]) -> None:
        token = _within.set((*_within.get(), key))
        try:
            if len(_within.get()) > MAX_DEPTH:
                raise LabError(
                    f"Steps are nested more than {MAX_DEPTH} deep at {self._labels[key]}. Use a loop."
                )
            future.set_result(compute())
        except BaseException as error:
            future.set_exception(error)
        finally:
            _within.reset(token)

    def _link(self, key: Hashable) -> None:
        if not (within := _within.get()):
            return
        if cycle := self._path(key, within[-1]):
            names = " → ".join(self._labels[each] for each in (*cycle, key))
            raise LabError(f"These need each other in a cycle: {names}.")
        self._needs.setdefault(within[-1], set()).add(key)

    def _path(self, start: Hashable, goal: Hashable) -> list[Hashable]:
        if start == goal:
            return [start]
        open_needs = (each for each in self._needs.get(start, ()) if not self._futures[each].done())
        return next(([start, *rest] for each in open_needs if (rest := self._path(each, goal))), [])
