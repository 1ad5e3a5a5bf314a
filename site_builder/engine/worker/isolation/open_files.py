"""Closes the files and databases that a task has left open, as Python would at its exit."""

import contextlib
import gc
import io
import sys
import weakref
from typing import Any

STANDARD_ERROR = 2
INNERMOST = (io.BufferedWriter, io.BufferedRandom)


class OpenFiles:
    def __init__(self) -> None:
        gc.freeze()  # which hides the worker's own from the search
        self._files: weakref.WeakSet[Any] = weakref.WeakSet()

    def flush(self) -> None:
        """Call it after the imports, whose objects are then hidden too."""
        for file in self._find():
            with contextlib.suppress(Exception):  # it is closed
                file.flush()

    def close(self) -> None:
        for file in self._find():
            with contextlib.suppress(Exception):  # it is closed, or is no file on a disk
                if file.writable() and file.fileno() > STANDARD_ERROR:
                    file.close()
        if sqlite := sys.modules.get("_sqlite3"):
            for database in (each for each in gc.get_objects() if issubclass(type(each), sqlite.Connection)):
                with contextlib.suppress(sqlite.Error):  # it is another thread's
                    database.close()

    def _find(self) -> list[Any]:
        """Each before any that it writes to, as text goes through gzip."""
        objects = gc.get_objects()
        kinds = {kind for kind in set(map(type, objects)) if kind is io.TextIOWrapper or _is_buffered(kind)}
        self._files.update(each for each in objects if type(each) in kinds)
        return sorted(
            self._files, key=lambda file: (type(file) is not io.TextIOWrapper, type(file) in INNERMOST)
        )


def _is_buffered(kind: type) -> bool:
    return kind in INNERMOST or io.BufferedIOBase in kind.__mro__
