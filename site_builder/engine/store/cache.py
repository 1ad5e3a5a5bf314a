"""Results on disk. Files are only appended to or replaced whole, so builds share a store without locks.

The format is in the manual. Results are written in the latest format, and read in each that there has been.
"""

import contextlib
import json
import os
import re
import threading
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import TypedDict

from site_builder.engine.dependencies.dependency import Trace, trace_from_json, trace_to_json
from site_builder.engine.reports import Tolerated
from site_builder.engine.store import lines
from site_builder.engine.store.writers import Writers
from site_builder.engine.tasks import Kind, TaskId
from site_builder.sources.digests import digest, signature
from site_builder.sources.memo import Memo

FORMAT = 2
FORMATS = (2, 1)
RECORD = 0  # in the place of a format: the result comes from a record
TRACE = "trace"  # the key of the line that holds a file's trace


class Details(TypedDict, total=False):
    """What is stored beside a value."""

    seconds: float
    day: str  # when it was computed
    processor: str
    outputs: dict[str, str]  # digests by file
    failure: tuple[str, str, list[str]]
    kept: list[str]  # the reasons for which it was carried over an edit
    seeded_as: tuple[str, str]  # the name and key that it had when it ran, if it was kept under others
    in_place: list[str]  # the steps that it computed as plain calls
    versions: list[str]  # of Python and packages, where the trace no longer tells them
    packages: list[str]  # in a record: the import names of those
    uses_others: bool  # in a record: it called steps, or read other results
    content: str  # for a step: a digest that equal values share
    call: dict[str, str]  # the arguments and the label, for running it again


@dataclass(frozen=True, eq=False)
class ResultFile:
    """One file: the results of one function that share a trace."""

    path: Path
    trace: Trace
    format: int = FORMAT

    @property
    def id(self) -> str:
        return self.path.stem


@dataclass(frozen=True, slots=True)
class StoredResult:
    file: ResultFile
    line: str  # its value as JSON, and after a tab its details

    @property
    def value(self) -> str:
        return self.line.partition("\t")[0]

    @property
    def details(self) -> Details:
        details: Details = json.loads(self.line.rpartition("\t")[2]) if "\t" in self.line else {}
        if self.file.format == 1:
            outputs = {
                each.subject: found for each, found in self.file.trace.items() if each.kind == "output"
            }
            details["outputs"] = {file: found or "" for file, found in outputs.items()}
        return details

    @property
    def outputs(self) -> dict[str, str]:
        return self.details.get("outputs", {}) if '"outputs"' in self.line or self.file.format == 1 else {}

    @property
    def failure(self) -> Tolerated | None:
        failure = self.details.get("failure") if '"failure"' in self.line else None
        return Tolerated(*failure) if failure else None

    @property
    def pickle(self) -> str:
        """For a step: the file that holds its value, from the cache folder."""
        return f"v{self.file.format}/values/{json.loads(self.value)}"


def line_of(value: str, details: Details) -> str:
    return f"{value}\t{json.dumps(details, separators=(',', ':'))}" if details else value


class _Function:
    """One function's files, read newest first and only as far as needed."""

    def __init__(self, folders: dict[int, Path]) -> None:
        self.folder = folders[FORMAT]
        found = [(version, file) for version, folder in folders.items() for file in folder.glob("*.txt")]
        self.unread = sorted(
            found, key=lambda each: (each[0], mark.mtime if (mark := signature(each[1])) else 0)
        )
        self.files: dict[str, ResultFile] = {}
        self.results: dict[str, list[StoredResult]] = {}

    def read_one(self) -> None:
        version, path = self.unread.pop()
        content = lines.read(path)
        if TRACE in content:
            file = ResultFile(path, trace_from_json(json.loads(content.pop(TRACE))), version)
            file = self.files.setdefault(file.id, file)
            for key, line in content.items():
                self.results.setdefault(key, []).append(StoredResult(file, line))


class Store:
    def __init__(self, cache_dir: Path) -> None:
        self.cache_dir, self.path = cache_dir, cache_dir / f"v{FORMAT}"
        self.values, self.hashes = self.path / "values", self.path / "hashes"
        self.memo = Memo(self.path / "memo", self.prepare)
        self.writers = Writers(self.path / "outputs.txt")
        self._functions: dict[tuple[Kind, str], _Function] = {}
        self._traces: dict[str, ResultFile | None] = {}
        self._is_prepared = False
        self._lock = threading.RLock()

    def results(self, task: TaskId) -> Iterator[StoredResult]:
        """All that is stored for a task, newest first."""
        function, index = self._function(task.kind, task.address), 0
        while True:
            with self._lock:
                while len(function.results.get(task.key, ())) <= index and function.unread:
                    function.read_one()
                found = function.results.get(task.key, [])[index : index + 1]
            if not found:
                return
            yield found[0]
            index += 1

    def everything(self, kind: Kind, address: str) -> dict[str, list[StoredResult]]:
        """All that is stored for a function, by key."""
        function = self._function(kind, address)
        with self._lock:
            while function.unread:
                function.read_one()
            return dict(function.results)

    def addresses(self, kind: Kind) -> list[str]:
        """The functions that have results in the latest format."""
        notes = (lines.read(file).get("address") for file in self.path.glob(f"{kind}/*/address"))
        return sorted(json.loads(note) for note in notes if note)

    def save(self, task: TaskId, trace: Trace, line: str) -> StoredResult:
        function = self._function(task.kind, task.address)
        with self._lock:
            result = StoredResult(self._file_for(function, task.address, trace), line)
            lines.append(result.file.path, {task.key: line})
            older = [each for each in function.results.get(task.key, ()) if each.file is not result.file]
            function.results[task.key] = [result, *older]
        return result

    def mark_as_latest(self, file: ResultFile) -> None:
        """For results that are in use again, as after an edit is undone. The next build tries them first."""
        with contextlib.suppress(OSError):
            os.utime(file.path)

    def save_trace(self, trace: Trace) -> str:
        """Keeps a trace that has no result, and gives its id."""
        text = json.dumps(trace_to_json(trace), separators=(",", ":"))
        name = digest(text)
        with self._lock:
            if self.trace(name) is None:
                self.prepare()
                path = self.path / "traces" / f"{name}.txt"
                lines.append(path, {TRACE: text})
                self._traces[name] = ResultFile(path, trace)
        return name

    def trace(self, name: str) -> ResultFile | None:
        with self._lock:
            if name not in self._traces:
                text = lines.read(path := self.path / "traces" / f"{name}.txt").get(TRACE)
                self._traces[name] = ResultFile(path, trace_from_json(json.loads(text))) if text else None
            return self._traces[name]

    def workdir(self, task: TaskId) -> Path:
        return self.path / "work" / f"{_readable(task.address)}-{digest(task)}"

    def printed(self, task: TaskId) -> Path:
        return self.path / "printed" / f"{digest(task)}.log"

    def prepare(self) -> None:
        """Makes the folders. The cache ignores itself in git, but no other files in its folder."""
        if self._is_prepared:
            return
        with lines.writing():
            for name in ("values", "hashes", "memo", "traces", "journals", "printed", "scratch"):
                (self.path / name).mkdir(parents=True, exist_ok=True)
            ours = {"runtime", ".gitignore", *(f"v{version}" for version in FORMATS)}
            is_alone = {path.name for path in self.cache_dir.iterdir()} <= ours
            if not (ignore := (self.cache_dir if is_alone else self.path) / ".gitignore").exists():
                ignore.write_text("*\n")
        self._is_prepared = True

    def _file_for(self, function: _Function, address: str, trace: Trace) -> ResultFile:
        """The order of a trace counts, since steps are checked in the order of their calls."""
        text = json.dumps(trace_to_json(trace), separators=(",", ":"))
        name = digest(text)
        if name not in function.files:
            self.prepare()
            with lines.writing():
                function.folder.mkdir(parents=True, exist_ok=True)
            if not (note := function.folder / "address").exists():
                lines.append(note, {"address": json.dumps(address)})
            function.files[name] = ResultFile(function.folder / f"{name}.txt", trace)
            lines.append(function.files[name].path, {TRACE: text})
        return function.files[name]

    def _function(self, kind: Kind, address: str) -> _Function:
        with self._lock:
            if (kind, address) not in self._functions:
                name = f"{kind}/{_readable(address)}-{digest(address)[:8]}"
                folders = {version: self.cache_dir / f"v{version}" / name for version in FORMATS}
                self._functions[kind, address] = _Function(folders)
            return self._functions[kind, address]


def _readable(address: str) -> str:
    return re.sub(r"\W", "_", address, flags=re.ASCII)[-40:]
