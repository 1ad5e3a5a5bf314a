"""A quick way for the commonest event: Python opening a file to read it.

To stop a process at a call costs half as much as decoding a small image. So `open` marks such a call, which
the filter then lets pass, and tells the supervisor itself, through a pipe that nobody has to wait on.
"""

import builtins
import contextlib
import functools
import importlib.machinery
import io
import marshal
import os
import select
import stat
from collections.abc import Callable, Iterator
from typing import Any

from site_builder.engine.worker.watch.linux.seccomp import NO_FOLDER, TOLD_OF
from site_builder.sources.digests import Signature, fields_of

READING = ("r", "rb", "rt")
MOST_UNREAD = 30_000  # bytes: half of what a pipe holds


class QuickOpen:
    """Stands in for `open`. Like that, and unlike a function, it takes no `self` when a class holds it.

    `applies` says whether the task's own process is at work. `bell` has the supervisor empty the pipe.
    """

    def __init__(self, pipe: int, bell: int, applies: Callable[[], bool]) -> None:
        self._pipe, self._bell, self._applies = pipe, bell, applies
        self._open, self._unread = io.open, 0
        functools.update_wrapper(self, io.open)
        self.__module__ = "io"

    def install(self) -> None:
        vars(builtins)["open"] = vars(io)["open"] = self

    def __reduce__(self) -> str:
        return "open"

    def __call__(self, file: Any, mode: str = "r", *args: Any, **kwargs: Any) -> Any:
        is_plain = mode in READING and len(args) < 6 and kwargs.get("opener") is None
        if is_plain and isinstance(file, (str, os.PathLike)) and self._applies():
            kwargs["opener"] = self._open_descriptor
        return self._open(file, mode, *args, **kwargs)

    def _open_descriptor(self, path: str | bytes, flags: int) -> int:
        """Whatever is out of the ordinary, such as a missing file or a device, takes the usual way."""
        if type(path) is str and not path.startswith(("/dev/", "/proc/")):
            try:
                status = os.fstat(descriptor := os.open(path, flags | TOLD_OF))
            except OSError:
                return os.open(path, flags)
            folder = "" if path.startswith("/") else os.getcwd()
            message = marshal.dumps((folder, path, fields_of(status)))
            if stat.S_ISREG(status.st_mode) and len(message) <= select.PIPE_BUF:
                self._tell(message)
                return descriptor
            if stat.S_ISFIFO(status.st_mode):  # to open it twice would lose what it holds
                return descriptor
            os.close(descriptor)
        return os.open(path, flags)

    def _tell(self, message: bytes) -> None:
        self._unread += os.write(self._pipe, message)
        if self._unread > MOST_UNREAD:
            self._unread = 0
            os.eventfd_write(self._bell, 1)


def hurry_imports(folders: tuple[str, ...], applies: Callable[[], bool]) -> None:
    """Lets Python find and read the modules in these folders unseen. Packages count by their versions."""
    machinery, loader = vars(importlib)["_bootstrap_external"], vars(importlib.machinery)["SourceFileLoader"]
    usual_stat, usual_read, raw_stat = machinery._path_stat, loader.get_data, os.stat

    def path_stat(path: str) -> Any:
        return (
            raw_stat(path, dir_fd=NO_FOLDER) if path.startswith(folders) and applies() else usual_stat(path)
        )

    def get_data(self: Any, path: Any) -> Any:
        if not (str(path).startswith(folders) and applies()):
            return usual_read(self, path)
        with io.FileIO(path, opener=lambda name, flags: os.open(name, flags | TOLD_OF)) as file:
            return file.read()

    machinery._path_stat, loader.get_data = path_stat, get_data


def told_reads(pipe: int) -> Iterator[tuple[str, str, Signature]]:
    """For the supervisor: the working folder, the path and the file of each read since the last time."""
    data = b""
    with contextlib.suppress(BlockingIOError):
        data = os.read(pipe, 2**20)  # all that the pipe holds, and each message went in whole
    stream = io.BytesIO(data)
    while stream.tell() < len(data):
        folder, path, mark = marshal.load(stream)
        yield folder, path, Signature(*mark)
