"""What a task has used and written so far, kept in case it is interrupted.

A journal is two files of JSON lines: what the task depends on or has looked at, and beside it what it wrote.
"""

import contextlib
import json
import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from site_builder.engine.dependencies.dependency import UNSURE, Dependency, On, Trace
from site_builder.engine.tasks import TaskId
from site_builder.sources.digests import digest

JOURNALS = "journals"
WRITTEN = ".wrote"
STAMP = "stamp"  # stands in for a kind: its subject names a stored trace
# So do these. Whether a look at a path counts is known only from all that tasks have changed.
LISTED, TESTED, CHANGED = "listed", "tested", "changed"


def journal_path(store: str | Path, task: TaskId) -> Path:
    return Path(store, JOURNALS, digest(task))


class JournalWriter:
    """Nothing is written until it is opened, which most tasks never need."""

    def __init__(self, path: str, stamp: str) -> None:
        self._path, self._stamp = path, stamp
        self.is_open = False

    def open(self) -> None:
        self.is_open = True
        _append(self._path, [STAMP, self._stamp, None])

    def depends(self, dependency: Dependency, found: str | None) -> None:
        _append(self._path, [*dependency, found])

    def note(self, what: str, name: str, found: object = None) -> None:
        """`what` is LISTED, TESTED or CHANGED."""
        if self.is_open:
            _append(self._path, [what, name, found])

    def wrote(self, name: str) -> None:
        _append(self._path + WRITTEN, name)


@dataclass(frozen=True)
class Journal:
    path: Path

    def exists(self) -> bool:
        return os.path.exists(self.path)

    def written(self) -> set[str]:
        return set(_read(self.path.with_suffix(WRITTEN)))

    def entries(self) -> tuple[list[str], Trace]:
        """Its stamps, and its other dependencies. One that had two values is unsure."""
        stamps, trace = [], Trace()
        written = self.written()
        for kind, subject, found in _read(self.path):
            if kind == STAMP:
                stamps.append(subject)
            elif kind not in (LISTED, TESTED, CHANGED) and not (kind == On.FILE and subject in written):
                dependency = Dependency(kind, subject)
                trace[dependency] = found if trace.get(dependency, found) == found else UNSURE
        return stamps, trace

    def notes(self, what: str) -> dict[str, Any]:
        """By path, what was found at the first look."""
        return {name: found for kind, name, found in reversed(_read(self.path)) if kind == what}

    def found_in_place(self) -> list[tuple[str, str]]:
        """The files that the task read and has since written, each with the digest that it had."""
        written = self.written()
        return [
            (name, found)
            for kind, name, found in _read(self.path)
            if kind == On.FILE and name in written and found
        ]

    def add(self, trace: Trace) -> None:
        for dependency, found in trace.items():
            _append(str(self.path), [*dependency, found])

    def delete(self) -> None:
        self.path.with_suffix(WRITTEN).unlink(missing_ok=True)
        self.path.unlink(missing_ok=True)


def _append(path: str, entry: object) -> None:
    with contextlib.suppress(OSError), open(path, "a", encoding="ascii") as file:
        file.write(f"\n{json.dumps(entry)}")


def _read(path: Path) -> list[Any]:
    entries = []
    with contextlib.suppress(OSError):
        for line in path.read_bytes().split(b"\n"):
            with contextlib.suppress(ValueError):  # cut short, before the call that it stood for went on
                entries.append(json.loads(line))
    return entries
