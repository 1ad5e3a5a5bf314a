"""Writes out what a task has left in open files, as Python would at its exit. A worker ends more abruptly."""

import contextlib
import gc
import io
import weakref

BUFFERED = (io.TextIOWrapper, io.BufferedWriter, io.BufferedRandom)


class OpenFiles:
    def __init__(self) -> None:
        self._files: weakref.WeakSet[io.IOBase] = weakref.WeakSet()

    def flush(self) -> None:
        """Call it after the imports too: their objects are then frozen, and can no longer be found."""
        self._files.update(each for each in gc.get_objects() if type(each) in BUFFERED)
        for file in list(self._files):
            with contextlib.suppress(OSError, ValueError):  # it is closed
                if file.writable():
                    file.flush()
