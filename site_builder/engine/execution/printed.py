"""What a worker prints: passed on to standard error as it comes, and kept for its task."""

import contextlib
import os
import threading
import time
from collections.abc import Callable
from pathlib import Path
from typing import BinaryIO

MOST_KEPT = 1_000_000  # bytes per task: the last ones
TICK = 0.1  # seconds


class Printed:
    """It goes through a file, so that all of it is there by the time that the worker says it is done.

    The thread that passes it on also sounds the worker's `alarm`: a time, and what to call once that is past.
    """

    def __init__(self, path: Path) -> None:
        self.alarm: tuple[float, Callable[[], None]] | None = None
        self._path, self._kept = path, bytearray()
        path.touch()
        self._file = path.open("rb", buffering=0)
        self._lock, self._closed = threading.Lock(), threading.Event()
        threading.Thread(target=self._follow, daemon=True).start()

    def open_for_worker(self) -> BinaryIO:
        return self._path.open("ab")

    def take(self) -> str:
        self._pass_on()
        with self._lock:
            kept, self._kept = self._kept, bytearray()
        return kept.decode(errors="replace")

    def close(self) -> None:
        self._pass_on()
        self._closed.set()
        with self._lock:
            self._file.close()

    def _follow(self) -> None:
        while not self._closed.wait(TICK):
            self._pass_on()
            if (alarm := self.alarm) and time.monotonic() > alarm[0]:
                alarm[1]()

    def _pass_on(self) -> None:
        with self._lock:
            while not self._file.closed and (part := self._file.read(2**16)):
                self._kept += part
                del self._kept[:-MOST_KEPT]
                with contextlib.suppress(OSError):
                    os.write(2, part)
