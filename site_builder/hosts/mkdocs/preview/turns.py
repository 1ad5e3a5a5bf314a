"""A lock for which background work waits longer than an author does."""

import contextlib
import threading
from collections.abc import Iterator


class Turns:
    def __init__(self) -> None:
        self._changed = threading.Condition()
        self._is_taken = False
        self._urgent = 0  # how many threads wait for an urgent turn

    @contextlib.contextmanager
    def urgent(self) -> Iterator[None]:
        with self._changed:
            self._urgent += 1
            self._changed.wait_for(lambda: not self._is_taken)
            self._urgent -= 1
            self._is_taken = True
        with self._ending():
            yield

    @contextlib.contextmanager
    def patient(self) -> Iterator[None]:
        with self._changed:
            self._changed.wait_for(lambda: not (self._is_taken or self._urgent))
            self._is_taken = True
        with self._ending():
            yield

    @contextlib.contextmanager
    def _ending(self) -> Iterator[None]:
        try:
            yield
        finally:
            with self._changed:
                self._is_taken = False
                self._changed.notify_all()
