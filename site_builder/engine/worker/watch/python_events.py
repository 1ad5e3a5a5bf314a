"""Files, programs and hosts as far as Python tells of them, for where the kernel cannot be asked."""

import contextlib
import functools
import os
import shlex
import shutil
import socket
import sys
import threading
import weakref
from collections.abc import Callable
from typing import Any

from site_builder.engine.reports import FileReport
from site_builder.engine.worker.watch.events import Action, Mode
from site_builder.engine.worker.watch.file_log import FileLog
from site_builder.engine.worker.watch.sockets import LOCALHOST, SYSTEM_SOCKETS

STARTS = ("os.fork", "os.posix_spawn", "os.spawn", "_winapi.CreateProcess")
TESTS = ("exists", "lexists", "isfile", "isdir", "islink")


class PythonWatcher:
    def __init__(self, log: FileLog) -> None:
        self.log = log
        self._thread = threading.local()
        self._lock = threading.RLock()
        self._bound: weakref.WeakSet[socket.socket] = weakref.WeakSet()
        self._process = os.getpid()
        self._handlers: dict[str, Callable[..., None]] = {
            "open": lambda path, _, flags: self._handle(Action.OPEN, path, flags),
            "os.listdir": self._list,
            "os.scandir": self._list,
            "os.mkdir": functools.partial(self._change, Action.MAKE_FOLDER),
            "os.remove": functools.partial(self._change, Action.REMOVE),
            "os.rmdir": functools.partial(self._change, Action.REMOVE),
            "os.symlink": lambda _, path, folder: self._change(Action.MAKE_LINK, path, folder),
            "os.rename": self._rename,
            "sqlite3.connect": self._open_database,
            "socket.bind": self._bind,
            "socket.connect": self._connect,
            "subprocess.Popen": lambda program, command, *_: self._start(program or command),
            "os.system": self._start,
            **dict.fromkeys(STARTS, lambda *_: self._start("")),
        }

    def install(self) -> None:
        sys.addaudithook(self._audit)
        for name in ("stat", "lstat", "access", "readlink"):  # Python has no audit events for these
            self._watch(os, name, Action.READ_LINK if name == "readlink" else Action.TEST)
        for name in TESTS:  # on Windows, some skip os.stat
            if type(getattr(os.path, name, None)) is type(len):
                self._watch(os.path, name, Action.TEST)
        if sys.platform != "win32":  # nor for the way in which multiprocessing spawns
            import _posixsubprocess

            fork_exec = _posixsubprocess.fork_exec

            def watched_fork_exec(*args: Any) -> int:
                self._audit("os.fork", ())
                return fork_exec(*args)

            vars(_posixsubprocess)["fork_exec"] = watched_fork_exec

    def pass_over(self, folders: tuple[str, ...]) -> None:
        """Python's events cost too little to bother."""

    def set_mode(self, mode: Mode) -> None:
        self._thread.mode = mode

    def begin(self, journal: str, stamp: str) -> None:
        self._process = os.getpid()
        self._quietly(self.log.begin, journal, stamp)
        self.set_mode(Mode.TASK)

    def inherit(self) -> None:
        self._quietly(self.log.inherit)

    def keep_journal(self) -> None:
        self._quietly(self.log.keep_journal)

    def note(self, *words: str) -> None:
        self._quietly(self.log.note, words)

    def changes(self, since: int) -> list[tuple[str, bool]]:
        return self.log.changes[since:]

    def report(self) -> FileReport:
        self.set_mode(Mode.PAUSED)
        self._quietly(self.log.report)
        return self.log.seen

    @property
    def _mode(self) -> Mode:
        return getattr(self._thread, "mode", Mode.TASK)

    def _quietly(self, action: Callable[..., object], *args: Any) -> None:
        """What the log does itself is no event. A forked child has no way to report."""
        if os.getpid() != self._process:
            return
        self._thread.outer, self._thread.mode = self._mode, Mode.PAUSED
        outer = self._thread.outer
        try:
            with self._lock:
                action(*args)
        finally:
            self._thread.mode = outer

    def _audit(self, event: str, args: tuple[Any, ...]) -> None:
        if event in self._handlers and self._mode is not Mode.PAUSED:
            self._quietly(self._handlers[event], *args)

    def _watch(self, owner: Any, name: str, action: Action) -> None:
        original = getattr(owner, name)

        @functools.wraps(original)
        def watched(path: Any, *args: Any, **kwargs: Any) -> Any:
            if kwargs.get("dir_fd") is None and self._mode is not Mode.PAUSED:
                self._quietly(self._handle, action, path)
            return original(path, *args, **kwargs)

        setattr(owner, name, watched)
        for abilities in (os.supports_fd, os.supports_dir_fd, os.supports_follow_symlinks):
            if original in abilities:
                abilities.add(watched)

    def _handle(self, action: Action, path: Any, flags: int = 0) -> None:
        if isinstance(path, str | bytes | os.PathLike):
            self.log.handle(action, _absolute(path), flags, self._is_relative(path), self._thread.outer, 0)

    def _is_relative(self, path: Any) -> bool:
        return not os.path.isabs(path) and os.path.join(os.getcwd(), "").startswith(self.log.places.root)

    def _list(self, path: Any) -> None:
        self._handle(Action.LIST, "." if path is None else path)

    def _change(self, action: Action, path: Any, *rest: int) -> None:
        if rest[-1] in (-1, None):  # else the path starts from a folder's descriptor
            self._handle(action, path)

    def _rename(self, source: Any, target: Any, *_: object) -> None:
        self.log.rename(_absolute(source), _absolute(target), self._is_relative(target), 0)

    def _open_database(self, database: Any) -> None:
        name = os.fsdecode(database).removeprefix("file:").partition("?")[0]
        for file in (name, f"{name}-wal") if name not in ("", ":memory:") else ():
            self._handle(Action.OPEN, file)

    def _start(self, command: Any) -> None:
        self.log.seen.has_children |= self._thread.outer is Mode.TASK
        first = command[0] if isinstance(command, list | tuple) and command else command
        with contextlib.suppress(ValueError, TypeError):
            words = [os.fsdecode(first), *shlex.split(os.fsdecode(first))[:1]]
            for program in filter(None, map(shutil.which, words)):
                self._handle(Action.RUN, program)

    def _bind(self, bound: socket.socket, _: object) -> None:
        with contextlib.suppress(TypeError):  # a bare socket of `_socket`
            self._bound.add(bound)

    def _connect(self, client: socket.socket, address: Any) -> None:
        own = [each.getsockname() for each in self._bound if each.fileno() >= 0]
        if client.type != socket.SOCK_STREAM:
            return
        if isinstance(address, tuple):
            if address[1] not in [each[1] for each in own if isinstance(each, tuple)]:
                self.log.connect(str(address[0]), 0)
        elif (
            address not in own and not self.log.seen.has_children and not SYSTEM_SOCKETS.search(str(address))
        ):
            self.log.connect(LOCALHOST, 0)


def _absolute(path: Any) -> str:
    return os.path.abspath(os.fsdecode(path))
