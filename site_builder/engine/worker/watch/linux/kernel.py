"""Files, programs and hosts as the kernel sees them, for native code and child processes too.

`KernelEvents` runs in the supervisor. `KernelWatcher` runs in the task, and talks to it by testing for
paths that start with HINT. So its words arrive in order with the calls, marked with their thread.
"""

import contextlib
import ctypes
import os
import pickle
import struct
import sys
import threading
from collections.abc import Callable
from typing import cast

from site_builder.engine.reports import FileReport
from site_builder.engine.worker.watch.events import Action, Mode
from site_builder.engine.worker.watch.file_log import FileLog
from site_builder.engine.worker.watch.linux.processes import Thread, Threads
from site_builder.engine.worker.watch.linux.quick_reads import QuickOpen, hurry_imports, told_reads
from site_builder.engine.worker.watch.linux.seccomp import Call, Listener
from site_builder.engine.worker.watch.sockets import Sockets

HINT = "/dev/null/live-lab"
SEPARATOR = "\x1f"
AT_FDCWD = -100
ACTIONS = {
    **dict.fromkeys(("open", "creat", "openat", "openat2"), Action.OPEN),
    **dict.fromkeys(
        ("stat", "lstat", "newfstatat", "statx", "access", "faccessat", "faccessat2"), Action.TEST
    ),
    **dict.fromkeys(("readlink", "readlinkat"), Action.READ_LINK),
    **dict.fromkeys(("mkdir", "mkdirat"), Action.MAKE_FOLDER),
    **dict.fromkeys(("unlink", "rmdir", "unlinkat"), Action.REMOVE),
    **dict.fromkeys(("execve", "execveat"), Action.RUN),
}
# These take a folder's descriptor before the path.
WITH_FOLDER = {name for name in ACTIONS if name.endswith(("at", "at2", "statx"))} - {"stat", "lstat", "creat"}


class KernelWatcher:
    def __init__(self, reports: int, reads: int, bell: int) -> None:
        self._reports = os.fdopen(reports, "rb")
        self._process, self._thread = 0, threading.local()
        self._lock = threading.Lock()
        QuickOpen(reads, bell, self._is_at_work).install()

    def pass_over(self, folders: tuple[str, ...]) -> None:
        hurry_imports(folders, lambda: self._process in (0, os.getpid()))

    def _is_at_work(self) -> bool:
        """A process that the task forks may have closed the pipe."""
        return getattr(self._thread, "mode", Mode.TASK) is Mode.TASK and os.getpid() == self._process

    def set_mode(self, mode: Mode) -> None:
        self._thread.mode = mode
        _hint("mode", mode)

    def begin(self, journal: str, stamp: str) -> None:
        self._process, self._thread.mode = os.getpid(), Mode.TASK
        _hint("begin", journal, stamp)

    def inherit(self) -> None:
        _hint("inherit")

    def keep_journal(self) -> None:
        _hint("journal")

    def note(self, *words: str) -> None:
        _hint("note", *words)

    def changes(self, since: int) -> list[tuple[str, bool]]:
        return cast(list[tuple[str, bool]], self._ask("changes", str(since)))

    def report(self) -> FileReport:
        self._thread.mode = Mode.PAUSED
        return cast(FileReport, self._ask("report"))

    def _ask(self, *question: str) -> object:
        with self._lock:  # a task may have threads
            _hint(*question)
            return pickle.load(self._reports)


def _hint(*words: str) -> None:
    os.access(SEPARATOR.join((HINT, *words)), os.F_OK)


class KernelEvents:
    """The task waits for its report on the descriptor `reports`, and tells of files on `reads`."""

    def __init__(self, listener: Listener, log: FileLog, reports: int, reads: int) -> None:
        self.listener, self.log, self._reads = listener, log, reads
        os.set_blocking(reads, False)
        self._reports = os.fdopen(reports, "wb")
        self._threads, self._sockets = Threads(), Sockets()
        self._own_command = Thread(os.getpid()).command()
        self._answer: Callable[[], object] | None = None  # gives what the task has just asked for

    def take_one(self) -> None:
        """Interprets the call that is waiting, and lets it go on."""
        try:
            call = self.listener.receive()
        except OSError:
            return
        self.take_reads()
        try:
            self._interpret(call, self._threads.get(call.thread))
        except PermissionError:  # the process has hidden its memory
            self.log.seen.is_complete = False
        except OSError, OverflowError, ValueError, struct.error:
            pass  # the call will fail, or its thread has gone
        with contextlib.suppress(OSError):  # its thread has gone
            self.listener.let_pass(call)
        if answer := self._answer:
            self._answer = None
            self._reports.write(pickle.dumps(answer()))
            self._reports.flush()

    def take_reads(self) -> None:
        for folder, given, mark in told_reads(self._reads):
            self.log.has_read(*self._resolve(folder and f"{folder}/", given), mark)

    def _interpret(self, call: Call, thread: Thread) -> None:
        if call.name not in ACTIONS:
            if thread.mode is not Mode.PAUSED:
                self._other_call(call, thread)
            return
        folder, address, *rest = call.arguments if call.name in WITH_FOLDER else (AT_FDCWD, *call.arguments)
        given = thread.text(address)
        if ACTIONS[call.name] is Action.RUN:
            thread.close()  # its memory is about to be another program's
        if given.startswith(HINT):
            self._take_hint(thread, *given.split(SEPARATOR)[1:])
        elif given and thread.mode is not Mode.PAUSED:
            path, is_relative = self._absolute(thread, folder, given)
            action, flags = self._action(call.name, thread, path, rest[0])
            self.log.handle(action, path, flags, is_relative, thread.mode, thread.process)
            thread.last_tested = path if action is Action.TEST else ""
        elif not given:  # as the import path names the working folder
            thread.last_tested = thread.link("cwd")

    def _other_call(self, call: Call, thread: Thread) -> None:
        first, second, third, fourth = call.arguments[:4]
        if call.name == "listen":
            self._sockets.listen(thread, first)
        elif call.name.startswith("symlink"):
            folder, address = (AT_FDCWD, second) if call.name == "symlink" else (second, third)
            path, is_relative = self._absolute(thread, folder, thread.text(address))
            self.log.handle(Action.MAKE_LINK, path, 0, is_relative, thread.mode, thread.process)
        elif call.name == "connect":
            if host := self._sockets.host(thread, first, thread.read(second, third & 0xFF)):
                self.log.connect(host, thread.process)
        else:
            if call.name in ("rename", "link"):
                first, second, third, fourth = AT_FDCWD, first, AT_FDCWD, second
            source, _ = self._absolute(thread, first, thread.text(second))
            target, is_relative = self._absolute(thread, third, thread.text(fourth))
            if thread.mode is Mode.TASK:
                move = self.log.link if call.name.startswith("link") else self.log.rename
                move(source, target, is_relative, thread.process)

    def _absolute(self, thread: Thread, folder: int, given: str) -> tuple[str, bool]:
        """Also whether the path was given from within the project."""
        start = ""
        if not given.startswith("/"):
            descriptor = ctypes.c_int(folder).value
            start = thread.link("cwd" if descriptor == AT_FDCWD else f"fd/{descriptor}") + "/"
        return self._resolve(start, given)

    def _resolve(self, start: str, given: str) -> tuple[str, bool]:
        path = start + given
        if "/../" in path and not path.startswith("/proc/"):  # what comes before may be a link
            before, _, after = path.rpartition("/../")
            path = f"{os.path.realpath(f'{before}/..')}/{after}"
        return os.path.normpath(path), start.startswith(self.log.places.root)

    def _action(self, name: str, thread: Thread, path: str, argument: int) -> tuple[Action, int]:
        """What a call does, and for `open` its flags."""
        if ACTIONS[name] is not Action.OPEN:
            return ACTIONS[name], 0
        flags = argument
        if name == "creat":
            flags = os.O_WRONLY | os.O_CREAT | os.O_TRUNC
        elif name == "openat2":
            [flags] = struct.unpack("Q", thread.read(argument, 8))
        if flags & os.O_PATH or flags & os.O_TMPFILE == os.O_TMPFILE:
            return Action.TEST, 0
        if flags & os.O_DIRECTORY:
            return (Action.SEARCH if self._is_search_for_modules(thread, path) else Action.LIST), 0
        return Action.OPEN, flags

    def _is_search_for_modules(self, thread: Thread, folder: str) -> bool:
        """Another Python lists each folder that it imports from right after testing for it."""
        if thread.last_tested != folder or "site-packages" in folder:
            return False
        is_first = folder not in thread.searched
        thread.searched.add(folder)
        command = thread.command()
        if command == self._own_command or not os.path.basename(thread.link("exe")).startswith("python"):
            return False
        here = thread.link("cwd")
        scripts = [os.path.dirname(os.path.join(here, word)) for word in command if word.endswith(".py")]
        import_path = [*sys.path, *scripts, *([here] if {"-c", "-m"} & set(command) else [])]
        if folder in map(os.path.normpath, import_path):
            self.log.import_path.add(folder)
        return is_first or folder in self.log.import_path  # there it also looks for packages' metadata

    def _take_hint(self, thread: Thread, verb: str, *words: str) -> None:
        if verb == "mode":
            thread.mode = Mode(words[0])
        elif verb == "begin":
            thread.mode = Mode.TASK
            self._threads.keep_only(thread)
            self._sockets = Sockets()
            self.log.begin(*words)
        elif verb == "inherit":
            self.log.inherit()
        elif verb == "journal":
            self.log.keep_journal()
        elif verb == "note":
            self.log.note(words)
        elif verb == "changes":
            self._answer = lambda: self.log.changes[int(words[0]) :]
        elif verb == "report":
            thread.mode, self._answer = Mode.PAUSED, self.log.report
