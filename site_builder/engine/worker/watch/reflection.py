"""Notes what libraries read of the project's code itself, and what Python knows and the kernel does not."""

import annotationlib
import inspect
import linecache
import os
import socket
import sys
import typing
from collections.abc import Callable
from pathlib import PurePath
from types import FrameType
from typing import Any

from site_builder.engine.dependencies.dependency import Dependency, On
from site_builder.engine.worker.importer import Importer
from site_builder.engine.worker.marks import MARKS
from site_builder.engine.worker.watch.events import Mode
from site_builder.engine.worker.watch.tracker import ANNOTATED, FETCHED

# These read source only to print it.
PRINTERS = ("warnings", "_py_warnings", "traceback", "logging")
WRITING = os.O_WRONLY | os.O_RDWR
FROM_SNAPSHOT = "snapshot"  # stands for a digest that the build fills in


class Reflection:
    def __init__(self, importer: Importer) -> None:
        self.importer, self.tracker = importer, importer.tracker
        self.has_opened_to_write = False
        self.host_names: dict[str, str] = {}  # by address
        self._proxies: dict[str, set[str]] = {}  # the hosts that each proxy was asked for

    def install(self) -> None:
        self._watch_source()
        self._watch_annotations(typing, "get_type_hints")
        self._watch_annotations(annotationlib, "get_annotations")
        self._watch_annotations(inspect, "get_annotations")
        self._watch_lookups()
        sys.addaudithook(self._audit)

    def finish(self) -> None:
        """Gives the hosts their names."""
        files = self.tracker.report.files
        names = {self.host_names.get(address, address) for address in files.hosts}
        files.hosts = {host for name in names for host in self._proxies.get(name, [name])}

    def _watch_source(self) -> None:
        """Gives the lines that really run, whatever has been saved since."""
        getlines = linecache.getlines

        def watched(filename: str, module_globals: Any = None) -> list[str]:
            if (module := self.importer.by_file.get(filename)) is None:
                return getlines(filename, module_globals)
            if self.tracker.mode is Mode.TASK and not self._only_prints(sys._getframe(1)):
                self.tracker.depend(Dependency(On.TEXT, module.name), FROM_SNAPSHOT)
                self.tracker.note(FETCHED, "*")  # code that is run from its text may use any name
            return [f"{line}\n" for line in module.text.removesuffix("\n").split("\n")]

        linecache.getlines = watched

    def _only_prints(self, frame: FrameType | None) -> bool:
        while frame and not self.tracker.is_authors(frame):
            if frame.f_globals.get("__name__") in PRINTERS or frame.f_code.co_name == "getframeinfo":
                return True
            frame = frame.f_back
        return False

    def _watch_annotations(self, owner: Any, name: str) -> None:
        original = getattr(owner, name)

        def watched(annotated: Any, *args: Any, **kwargs: Any) -> Any:
            module = getattr(annotated, "__module__", None)
            # Those of a class's fields count anyway, and so of the methods that a dataclass makes of them.
            code = getattr(inspect.unwrap(annotated), "__code__", None)
            if self.tracker.mode is Mode.TASK and code and code.co_filename in self.importer.by_file:
                self.tracker.note(ANNOTATED, str(module))
            return original(annotated, *args, **kwargs)

        setattr(owner, name, watched)

    def _watch_lookups(self) -> None:
        look_up: Callable[..., Any] = socket.getaddrinfo

        def watched(host: Any, *args: Any, **kwargs: Any) -> Any:
            found = look_up(host, *args, **kwargs)
            if host:
                self.host_names.update({str(each[4][0]): os.fsdecode(host) for each in found})
            return found

        socket.getaddrinfo = watched

    def _audit(self, event: str, args: tuple[Any, ...]) -> None:
        if event == "open":
            path, _, flags = args
            is_plain_read = type(path) is str and not flags & WRITING and not path.endswith(".py")
            if not is_plain_read and isinstance(path, str | os.PathLike) and self.tracker.mode is Mode.TASK:
                self._opened(os.fsdecode(path), flags)
        elif event == "sqlite3.connect":
            self.has_opened_to_write = True
        elif event == "http.client.send" and isinstance(args[1], bytes):
            self._requested(args[0].host, args[1][:300])

    def _opened(self, path: str, flags: int) -> None:
        if flags & WRITING:
            self.has_opened_to_write = True
            if not flags & os.O_APPEND:
                self._note_maker(os.path.abspath(path))
        elif path.endswith(".py") and not path.startswith(self.tracker.library_folders):
            self.tracker.note(FETCHED, "*")

    def _note_maker(self, path: str) -> None:
        """Notes the project function that writes a file, if it was told nothing but where to write."""
        frame: FrameType | None = sys._getframe(1)
        while frame and MARKS not in frame.f_globals:
            frame = frame.f_back
        if frame is None or "<" in (name := frame.f_code.co_qualname):
            return
        details = inspect.getargvalues(frame)
        given = [
            details.locals.get(each) for each in (*details.args, details.varargs, details.keywords) if each
        ]
        if all(isinstance(each, PurePath) or (isinstance(each, str) and each in path) for each in given):
            self.tracker.report.makers[path] = f"{frame.f_globals['__name__']}:{name}"

    def _requested(self, server: str, request: bytes) -> None:
        """A request to a proxy names the real host."""
        verb, _, rest = request.decode("latin-1").partition(" ")
        target = rest.partition(" ")[0]
        if verb == "CONNECT" or (verb.isalpha() and verb.isupper() and target.startswith("http://")):
            host = target.removeprefix("http://").partition("/")[0].partition(":")[0]
            self._proxies.setdefault(server, set()).add(host)
