"""The present digest of what lies outside the code: files, folders and environment variables."""

import contextlib
import hashlib
import os
import stat
import time
from collections.abc import Mapping
from pathlib import Path

from site_builder.sources.digests import LENGTH, Signature, digest, signature
from site_builder.sources.snapshot import relative, walk

FILE_KINDS = ("file", "exists", "size", "list", "data", "link", "made")
# The build sets these for its workers, so they say nothing about the author's environment.
THREAD_VARIABLES = (
    *(f"{name}_NUM_THREADS" for name in ("OMP", "OPENBLAS", "MKL", "NUMEXPR", "NUMBA")),
    "VECLIB_MAXIMUM_THREADS",
)
OWN_VARIABLES = (*THREAD_VARIABLES, "PYTHONHASHSEED", "NUMBA_CACHE_DIR", "PYTHONDONTWRITEBYTECODE")
LARGE = 1_000_000  # bytes: from here on, a file's hash is kept between builds
CLOCK_TICK = 20_000_000  # ns: two saves this close may get the same timestamps


class Surroundings:
    def __init__(self, root: Path, environment: Mapping[str, str], hashes: Path) -> None:
        self.root, self.hashes = root, hashes
        self.environment = {name: value for name, value in environment.items() if name not in OWN_VARIABLES}
        self._known: dict[Signature, str] = {}

    def get(self, kind: str, subject: str) -> str | None:
        """None if it is not there. Paths start from the root."""
        if kind == "env":
            return self._variables(subject)
        if kind == "package":
            from importlib.metadata import distributions

            return next((found.version for found in distributions(name=subject)), None)
        if kind == "location":
            return digest(str(self.root))
        path = os.path.join(self.root, subject)
        try:
            if kind == "link":
                return digest(os.readlink(path).replace(str(self.root), ""))
            status = os.stat(path)
            if kind == "list":
                return digest(
                    sorted((e.name, e.is_dir()) for e in os.scandir(path) if e.name != "__pycache__")
                )
            if kind == "data":  # a listing without code
                return digest(sorted(name for name in os.listdir(path) if _is_data(name)))
            if not stat.S_ISREG(status.st_mode):
                return "folder" if stat.S_ISDIR(status.st_mode) else "special"
            if kind in ("file", "made"):
                return self._content(path)
            return str(status.st_size) if kind == "size" else "file"
        except (OSError, ValueError):
            return None

    def within(self, path: Path, skip: tuple[Path, ...] = (), code: bool = False) -> list[str]:
        """The "kind subject" of a data file, or of a folder and all the data in it."""
        if not path.is_dir():
            return [f"file {relative(path, self.root)}"]
        found = []
        for folder, names in walk(path, skip):
            found.append(f"data {relative(folder, self.root)}")
            found += [
                f"file {relative(folder / name, self.root)}" for name in names if code or _is_data(name)
            ]
        return found

    def _variables(self, name: str) -> str | None:
        """A name that ends in * stands for all that start so."""
        value: object = self.environment.get(name)
        if name.endswith("*"):
            value = {key: each for key, each in self.environment.items() if key.startswith(name[:-1])} or None
        return None if value is None else digest([name, value])

    def _content(self, path: str) -> str:
        """A file is read again only if its signature moved. Windows has no ctime, so there it always is."""
        mark = signature(path)
        if mark is None or os.name == "nt" or not _has_settled(mark):
            return _hash(path)
        if mark not in self._known:
            self._known[mark] = self._remembered(path, mark) if mark.size >= LARGE else _hash(path)
        return self._known[mark]

    def _remembered(self, path: str, mark: Signature) -> str:
        note = self.hashes / digest(mark)
        with contextlib.suppress(OSError, ValueError):
            found, check = note.read_text("ascii").split()
            if check == digest([mark, found]):
                return found
        found = _hash(path)
        with contextlib.suppress(OSError):  # only a short cut
            note.write_text(f"{found} {digest([mark, found])}")
        return found


def _is_data(name: str) -> bool:
    return not name.startswith(".") and not name.endswith((".py", "__pycache__", "~"))


def _has_settled(mark: Signature) -> bool:
    ctime = mark.ctime
    return time.time_ns() - ctime > (CLOCK_TICK if ctime % 10**9 else 2 * 10**9)  # some disks count seconds


def _hash(path: str) -> str:
    with open(path, "rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()[:LENGTH]
