"""Results on disk. Files are only appended to or replaced whole, and every line has a checksum.

So builds share a store without locks, and damage costs only the results that it touches.
The format is in the manual.
"""

import contextlib
import json
import os
import re
import shutil
import threading
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from site_builder.engine.tasks import Kind, Trace
from site_builder.errors import LabError
from site_builder.sources.digests import digest, signature
from site_builder.sources.memo import Memo

FORMAT = "v1"
TRACE = "trace"  # the key of the line that holds a file's trace


@dataclass(frozen=True, eq=False)
class ResultFile:
    """One file: the results of one function that share a trace."""

    path: Path
    trace: Trace

    @property
    def id(self) -> str:
        return self.path.stem


@dataclass(frozen=True, slots=True)
class StoredResult:
    result_file: ResultFile
    value: str  # JSON

    @property
    def file(self) -> str:
        """For a step: the name of its value among the store's values."""
        return self.value.strip('"')


class _Folder:
    """One function's shelves, read newest first and only as far as needed."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.unread = sorted(
            path.glob("*.txt"), key=lambda file: mark.mtime if (mark := signature(file)) else 0
        )
        self.result_files: dict[str, ResultFile] = {}
        self.records: dict[str, list[StoredResult]] = {}

    def read_one(self) -> None:
        path = self.unread.pop()
        lines = _read(path)
        if TRACE in lines:
            result_file = self.result_files[path.stem] = ResultFile(path, json.loads(lines.pop(TRACE)))
            for key, value in lines.items():
                self.records.setdefault(key, []).append(StoredResult(result_file, value))


class Store:
    def __init__(self, cache_dir: Path) -> None:
        self.cache_dir, self.path = cache_dir, cache_dir / FORMAT
        self.values, self.hashes = self.path / "values", self.path / "hashes"
        self.memo = Memo(self.path / "memo", self.prepare)
        self._folders: dict[tuple[Kind, str], _Folder] = {}
        self._lock = threading.Lock()

    def records(self, kind: Kind, address: str, key: str) -> Iterator[StoredResult]:
        """All that is stored for a task, newest first."""
        folder, index = self._folder(kind, address), 0
        while True:
            with self._lock:
                while len(folder.records.get(key, ())) <= index and folder.unread:
                    folder.read_one()
                found = folder.records.get(key, [])[index : index + 1]
            if not found:
                return
            yield found[0]
            index += 1

    def result_file(self, kind: Kind, address: str, trace: Trace) -> ResultFile:
        """Where results with this trace go."""
        folder, name = self._folder(kind, address), digest(trace)
        with self._lock, self._writing():
            if name not in folder.result_files:
                result_file = ResultFile(folder.path / f"{name}.txt", trace)
                self.prepare()
                folder.path.mkdir(parents=True, exist_ok=True)
                _append(result_file.path, {TRACE: json.dumps(trace, sort_keys=True, separators=(",", ":"))})
                folder.result_files[name] = result_file
            return folder.result_files[name]

    def save(self, result_file: ResultFile, key: str, value: str) -> StoredResult:
        with self._writing():
            _append(result_file.path, {key: value})
        return StoredResult(result_file, value)

    def prepare(self) -> None:
        """Makes the folders. The cache ignores itself in git, but no other files in its folder."""
        with self._writing():
            for folder in (self.values, self.hashes, self.memo.folder):
                folder.mkdir(parents=True, exist_ok=True)
            alone = {path.name for path in self.cache_dir.iterdir()} <= {FORMAT, "runtime", ".gitignore"}
            if not (ignore := (self.cache_dir if alone else self.path) / ".gitignore").exists():
                ignore.write_text("*\n")

    def keep_only(self, records: dict[Path, set[str]], values: set[str]) -> int:
        """Drops all but these keys of these shelves, and these values. Gives the bytes freed."""
        if self.path.is_symlink():
            raise LabError(f"{FORMAT} in the cache folder is a link to another place. Clean that by hand.")
        before = self._size()
        for place, _, names in os.walk(self.path, topdown=False):  # does not follow links
            for file in (Path(place, name) for name in names if name != ".gitignore"):
                if file in records:
                    self._rewrite(file, records[file])
                elif file.name not in values and not (records and file.parent == self.hashes):
                    file.unlink(missing_ok=True)
            with contextlib.suppress(OSError):  # not empty
                os.rmdir(place)
        return before - self._size()

    def _rewrite(self, file: Path, keys: set[str]) -> None:
        draft = file.with_suffix(".draft")
        draft.unlink(missing_ok=True)
        with self._writing():
            _append(draft, {key: value for key, value in _read(file).items() if key in keys or key == TRACE})
            shutil.copystat(file, draft)
            draft.replace(file)

    def _size(self) -> int:
        return sum(
            os.lstat(Path(place, name)).st_size for place, _, names in os.walk(self.path) for name in names
        )

    def _folder(self, kind: Kind, address: str) -> _Folder:
        with self._lock:
            if (kind, address) not in self._folders:
                name = re.sub(r"\W", "_", address, flags=re.ASCII)[-40:]
                self._folders[kind, address] = _Folder(self.path / kind / f"{name}-{digest(address)[:8]}")
            return self._folders[kind, address]

    @contextlib.contextmanager
    def _writing(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise cannot_write(error) from None


def cannot_write(error: OSError) -> LabError:
    return LabError(f"The cache folder cannot be written: {error.strerror}. Finished trials are kept.")


def _checksum(name: bytes, content: bytes) -> bytes:
    return b"%08x" % zlib.crc32(name + content)


def _append(path: Path, lines: dict[str, str]) -> None:
    """A line starts with its line break, so one that was cut short cannot swallow the next."""
    rendered_site = (f"{key} {value}".encode() for key, value in lines.items())
    with path.open("ab") as file:
        file.write(
            b"".join(b"\n%s %s" % (_checksum(path.stem.encode(), each), each) for each in rendered_site)
        )


def _read(path: Path) -> dict[str, str]:
    lines, name = {}, path.stem.encode()
    with contextlib.suppress(OSError):
        for line in path.read_bytes().splitlines():
            if line[:8] == _checksum(name, line[9:]):
                key, _, value = line[9:].decode().partition(" ")
                lines[key] = value
    return lines
