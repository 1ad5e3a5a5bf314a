"""Tells the files that a task has downloaded from those that it has computed."""

import os
from collections.abc import Iterable

ARCHIVES = (".zip", ".tar", ".tgz", ".gz", ".bz2", ".xz", ".zst", ".7z")


class Downloads:
    """A download is written once, by a process that has just contacted a host, and is then read.

    What comes with it, in its folder or out of an archive, need not be read. A checkpoint differs: it is
    written after the project's data has been read, and is not read back.
    """

    def __init__(self) -> None:
        self._online: set[int] = set()
        self._candidates: set[str] = set()

    def connected(self, process: int) -> None:
        self._online.add(process)

    def read_data(self) -> None:
        """For a file of the project that the task has not written itself."""
        self._online.clear()

    def wrote(self, name: str, process: int, is_first_time: bool) -> bool:
        """Whether it may be a download."""
        if process in self._online and is_first_time:
            self._candidates.add(name)
        else:
            self._candidates.discard(name)
        return name in self._candidates

    def among(self, read: Iterable[str] | None) -> set[str]:
        """`read` are the task's own files that it has read. None if reading cannot be seen."""
        found = self._candidates if read is None else self._candidates.intersection(read)
        if any(name.endswith(ARCHIVES) and "/" not in name for name in found):
            return self._candidates
        places = {_place(name) for name in found}
        return {name for name in self._candidates if _place(name) in places}


def _place(name: str) -> str:
    """The outermost folder of a path in the project. Outside it, the folder above the file's own."""
    is_outside = os.path.isabs(name) or name.startswith(("../", "~/"))
    return os.path.dirname(os.path.dirname(name)) if is_outside else name.partition("/")[0]
