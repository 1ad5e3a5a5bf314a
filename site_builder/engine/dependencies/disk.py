"""Files and folders as they are now."""

import contextlib
import os
import stat
import time
from pathlib import Path

from site_builder.engine.reports import Status
from site_builder.sources.digests import Signature, digest, file_digest, signature

LARGE = 1_000_000  # bytes: from here on, a file's hash is kept between builds
LARGEST_IN_GIT = 100 * 2**20  # bytes: the most that GitHub takes
CLOCK_TICK = 20_000_000  # ns: two saves this close may get the same timestamps
WRITE_AHEAD, SHARED_MEMORY = "-wal", "-shm"


def database_of(path: str) -> str | None:
    """For one of the two files that SQLite keeps beside a database while anyone has it open, even to read."""
    database = path[: -len(WRITE_AHEAD)]
    return database if path.endswith((WRITE_AHEAD, SHARED_MEMORY)) and os.path.isfile(database) else None


class Disk:
    """Each method takes a path as reports name it, and gives None for what is not there.

    An empty log beside a database is as good as none.
    """

    def __init__(self, root: str, hashes: Path) -> None:
        self.root, self.hashes = root, hashes
        self.home = os.path.expanduser("~")
        self._known: dict[Signature, str] = {}

    def absolute(self, path: str) -> str:
        return self.home + path[1:] if path.startswith("~/") else os.path.join(self.root, path)

    def status(self, path: str) -> Status | None:
        try:
            found = os.stat(self.absolute(path))
        except OSError, ValueError:
            return None
        sort = (
            "file" if stat.S_ISREG(found.st_mode) else "folder" if stat.S_ISDIR(found.st_mode) else "special"
        )
        return Status(sort, found.st_size, found.st_mtime_ns)

    def content(self, path: str) -> str | None:
        """A file's digest, or "folder" or "special"."""
        full = self.absolute(path)
        try:
            found = os.stat(full)
            if not stat.S_ISREG(found.st_mode):
                return "folder" if stat.S_ISDIR(found.st_mode) else "special"
            return self._digest(full, Signature.of(found)) if found.st_size or not database_of(full) else None
        except OSError, ValueError:
            return None

    def with_other_line_ends(self, path: str) -> list[str]:
        """The digests that a text file has where git checks it out with LF, and with CRLF."""
        status = self.status(path)
        with contextlib.suppress(OSError):
            if status and status.sort == "file" and status.size <= LARGEST_IN_GIT:
                text = Path(self.absolute(path)).read_bytes().replace(b"\r\n", b"\n")
                return [] if b"\0" in text else [digest(text), digest(text.replace(b"\n", b"\r\n"))]
        return []

    def names(self, path: str) -> list[str] | None:
        """A folder's entries. The name of a folder ends in a slash."""
        try:
            with os.scandir(self.absolute(path)) as entries:
                lasting = (
                    each for each in entries if each.name != "__pycache__" and not database_of(each.path)
                )
                return sorted(each.name + "/" * each.is_dir() for each in lasting)
        except OSError, ValueError:
            return None

    def link(self, path: str) -> str | None:
        try:
            return digest(os.readlink(self.absolute(path)).replace(self.root, ""))
        except OSError, ValueError:
            return None

    def output(self, path: str) -> str | None:
        """What a task has put there: a link counts by where it leads."""
        return self.link(path) or self.content(path)

    def signature(self, path: str) -> Signature | None:
        mark = signature(full := self.absolute(path))
        return mark if mark and (mark.size or not database_of(full)) else None

    def _digest(self, path: str, mark: Signature) -> str:
        """A file is read again only if its signature moved. Windows has no ctime, so there it always is."""
        if os.name == "nt" or not _has_settled(mark):
            return file_digest(path)
        if mark not in self._known:
            self._known[mark] = self._remembered(path, mark) if mark.size >= LARGE else file_digest(path)
        return self._known[mark]

    def _remembered(self, path: str, mark: Signature) -> str:
        note = self.hashes / digest(mark)
        with contextlib.suppress(OSError, ValueError):
            found, check = note.read_text("ascii").split()
            if check == digest([mark, found]):
                return found
        found = file_digest(path)
        with contextlib.suppress(OSError):  # only a short cut
            note.write_text(f"{found} {digest([mark, found])}")
        return found


def _has_settled(mark: Signature) -> bool:
    counts_seconds = mark.ctime % 10**9 == 0  # as some disks do
    return time.time_ns() - mark.ctime > (2 * 10**9 if counts_seconds else CLOCK_TICK)
