"""Notes the files that a task reads, lists or tests for, and the processes that it starts."""

import functools
import os
import re
import sys
from collections.abc import Callable
from pathlib import Path
from types import FrameType
from typing import Any

from site_builder.engine.dependencies.surroundings import Surroundings
from site_builder.engine.tasks import UNSURE
from site_builder.engine.worker.watch.tracker import Tracker
from site_builder.sources.digests import Signature, signature
from site_builder.sources.snapshot import relative

METADATA = re.compile(r"(\w+)-[^/\\]+\.dist-info.METADATA$")
SYSTEM = ("/dev/", "/proc/", "/sys/")
STARTS = ("subprocess.Popen", "os.system", "os.fork", "os.posix_spawn", "os.spawn", "_winapi.CreateProcess")
# These call stat() but never learn a file's size.
TESTS = ("exists", "lexists", "isfile", "isdir", "islink", "is_file", "is_dir", "is_symlink", "resolve")


class Files:
    def __init__(self, tracker: Tracker, surroundings: Surroundings) -> None:
        self.tracker, self.surroundings = tracker, surroundings
        self._inside = os.path.join(surroundings.root, "")
        self._ignored = (*tracker.library_folders, *SYSTEM, os.path.join(surroundings.hashes.parent, ""))
        self._opened: dict[str, Signature | None] = {}
        self._made: set[str] = set()
        self._appended: set[str] = set()
        self._settings: set[str] = set()
        self._events: dict[str, Callable[..., None]] = {
            "open": self._open,
            "os.listdir": self._list,
            "os.scandir": self._list,
            "os.mkdir": self._make_folder,
            "os.rename": lambda _, target, *rest: self._open(target, "w", os.O_WRONLY | os.O_TRUNC),
            "sqlite3.connect": self._connect,
            **dict.fromkeys(STARTS, self._start),
        }

    def install(self) -> None:
        sys.addaudithook(self._audit)
        for name in ("stat", "lstat", "access", "readlink"):  # Python has no audit events for these
            self._watch(os, name)
        for name in TESTS:  # on Windows, some skip os.stat
            if type(getattr(os.path, name, None)) is type(len):
                self._watch(os.path, name)
        if sys.platform != "win32":  # nor for the way in which multiprocessing spawns
            import _posixsubprocess

            fork_exec = _posixsubprocess.fork_exec

            def watched_fork_exec(*args: Any) -> int:
                self._audit("os.fork", ())
                return fork_exec(*args)

            vars(_posixsubprocess)["fork_exec"] = watched_fork_exec

    def finish(self, keep_outputs: bool) -> None:
        """Hashes what was read. A file that has changed since it was opened may have been read either way."""
        report = self.tracker.report
        for subject, before in self._opened.items():
            is_same = signature(self.surroundings.root / subject) == before
            report.seen[f"file {subject}"] = self.surroundings.get("file", subject) if is_same else UNSURE
            if is_same and before:  # it was opened for writing, as a memory map is, but only read
                report.wrote.discard(subject)
        for subject in self._settings:
            report.seen.setdefault(f"file {subject}", self.surroundings.get("file", subject))
        for subject in report.wrote:
            self._finish_output(subject, keep_outputs)
        self._opened.clear()
        self._made.clear()
        self._appended.clear()

    def _finish_output(self, subject: str, keep: bool) -> None:
        """A task's own output is no input, unless it read the project's file first."""
        seen, is_outside = self.tracker.report.seen, os.path.isabs(subject)
        answers = [seen.pop(f"{kind} {subject}", "") for kind in ("exists", "size")]
        if self._opened.get(subject) is None or is_outside:
            seen.pop(f"file {subject}", None)
        if is_outside or subject in self._appended or not os.path.isfile(self.surroundings.root / subject):
            return
        was_missing = None in answers or self._opened.get(subject, True) is None
        found = self.surroundings.get("file", subject) if was_missing or keep else None
        if was_missing:
            seen[f"made {subject}"] = found  # next time it will find the file
        if keep:
            seen[f"output {subject}"] = found

    def read(self, path: Any) -> None:
        if subject := self._subject(path):
            with self.tracker.paused():
                self._opened.setdefault(subject, signature(path))
            if subject.endswith(".py"):  # code that is run from its text may use any name
                self.tracker.report.fetched.add("*")

    def _audit(self, event: str, args: tuple[Any, ...]) -> None:
        if event == "open" and (metadata := METADATA.search(str(args[0]))) and self.tracker.is_on:
            self._note_package(metadata[1])
        elif event in self._events and self.tracker.counts():
            with self.tracker.paused():
                self._events[event](*args)
        elif event == "open" and not args[2] & (os.O_WRONLY | os.O_RDWR):
            self._note_settings(args[0])

    def _note_settings(self, path: Any) -> None:
        """A library may look for settings in the working folder as it loads: once per worker."""
        if self.tracker.is_on and isinstance(path, str | os.PathLike) and not os.path.isabs(path):
            with self.tracker.paused():
                may_be_settings = not (str(path).endswith(".py") or os.path.isdir(path))
                if may_be_settings and (subject := self._subject(path)):
                    self._settings.add(subject)

    def _note_package(self, name: str) -> None:
        """For code that asks for a package's version without importing it."""
        frame: FrameType | None = sys._getframe(2)
        while frame and frame.f_globals.get("__name__", "").partition(".")[0] in sys.stdlib_module_names:
            frame = frame.f_back
        if frame and self.tracker.is_authors(frame):
            with self.tracker.paused():
                self.tracker.report.seen[f"package {name}"] = self.surroundings.get("package", name)

    def _watch(self, owner: Any, name: str) -> None:
        original = getattr(owner, name)

        @functools.wraps(original)
        def watched(path: Any, *args: Any, **kwargs: Any) -> Any:
            if kwargs.get("dir_fd") is None:
                self._test(name, path, sys._getframe(1))
            return original(path, *args, **kwargs)

        setattr(owner, name, watched)
        for abilities in (os.supports_fd, os.supports_dir_fd, os.supports_follow_symlinks):
            if original in abilities:
                abilities.add(watched)

    def _test(self, function: str, path: Any, caller: FrameType) -> None:
        if not self.tracker.counts():
            self._note_settings(path)
        elif function == "readlink":
            self._note("link", path)
        else:
            self._note("size" if "stat" in function and self._shows_size(caller) else "exists", path)

    def _shows_size(self, frame: FrameType | None) -> bool:
        while frame and not self.tracker.is_authors(frame):
            if frame.f_code.co_name in TESTS:
                return False
            frame = frame.f_back
        return True

    def _subject(self, path: Any) -> str | None:
        """From the root if the path lies in the project or is relative. None for what does not count."""
        if not isinstance(path, str | bytes | os.PathLike):
            return None
        given = os.fsdecode(path)
        full = os.path.abspath(given)
        if (full + os.sep).startswith(self._ignored) or "__pycache__" in full:
            return None
        near = (full + os.sep).startswith(self._inside) or not os.path.isabs(given)
        subject = relative(full, self.surroundings.root) if near else full
        own = self._made and self._made.intersection(map(str, (Path(subject), *Path(subject).parents)))
        return None if own else subject

    def _note(self, kind: str, path: Any) -> None:
        subject, seen = self._subject(path), self.tracker.report.seen
        above_root = subject and self._inside.startswith(os.path.join(subject, ""))
        if subject and f"{kind} {subject}" not in seen and (kind == "list" or not above_root):
            with self.tracker.paused():
                seen[f"{kind} {subject}"] = self.surroundings.get(kind, subject)

    def _open(self, path: Any, mode: str | None, flags: int) -> None:
        if not (subject := self._subject(path)):
            return
        if flags & (os.O_WRONLY | os.O_RDWR):
            self.tracker.report.wrote.add(subject)
            if flags & os.O_APPEND:
                self._appended.add(subject)
            if flags & os.O_TRUNC or (flags & os.O_CREAT and not os.path.exists(path)):
                self._made.add(str(Path(subject)))
        if not flags & os.O_WRONLY:
            self.read(path)

    def _list(self, path: Any) -> None:
        self._note("list", "." if path is None else path)

    def _make_folder(self, path: Any, *_: object) -> None:
        if not os.path.exists(path):
            self._open(path, "w", os.O_WRONLY | os.O_CREAT)

    def _connect(self, database: Any) -> None:
        name = os.fsdecode(database).removeprefix("file:").partition("?")[0]
        if name not in ("", ":memory:"):
            self.read(name)
            if os.path.exists(log := f"{name}-wal"):
                self.read(log)
            else:
                self._note("exists", log)

    def _start(self, *_: object) -> None:
        report = self.tracker.report
        report.child_environment = {
            name: self.surroundings.get("env", name) for name in self.surroundings.environment
        }
        report.spoiled = True  # the child may live on
