"""Turns the events of one task into what it read, what it looked for, and what it wrote.

Each event comes before the call that it stands for, so the disk is still as the task finds it.
"""

import copy
import os
import re
import shutil
import sys
from pathlib import Path, PurePosixPath

from site_builder.engine.dependencies.dependency import UNSURE, Dependency, On
from site_builder.engine.dependencies.disk import WRITE_AHEAD, Disk, database_of
from site_builder.engine.reports import FileReport, Output
from site_builder.engine.store.journal import CHANGED, JOURNALS, LISTED, TESTED, JournalWriter
from site_builder.engine.tasks import Start
from site_builder.engine.worker.watch.downloads import Downloads
from site_builder.engine.worker.watch.events import Action, Mode
from site_builder.engine.worker.watch.places import Places
from site_builder.sources.digests import Signature
from site_builder.sources.libraries import Libraries

BYTECODE = re.compile(r"(.*)__pycache__.([^.]+)\..*\.pyc")
SHARED_LIBRARY = re.compile(r"\.(so(\.\d+)*|dylib|dll)$")
DEPENDS = "depends"  # starts a note that holds a kind, a subject and a digest


class FileLog:
    def __init__(self, start: Start, libraries: Libraries, is_complete: bool) -> None:
        self.places, self.disk = Places(start, libraries), Disk(start.root, Path(start.store, "hashes"))
        self._journals = os.path.join(start.store, JOURNALS)
        self._python = os.path.realpath(sys.executable)
        self._inherited = FileReport(is_complete=is_complete)
        self._reset(FileReport(is_complete=is_complete))

    def _reset(self, report: FileReport) -> None:
        self.seen = report
        self.changes = [(name, name in report.appended) for name in report.changed]  # as `Watcher` has them
        self._opened: dict[str, Signature | None] = {}  # for reading, as they were then
        self._opened_folders: dict[str, list[str] | None] = {}  # as files are: to be listed, or to be synced
        self._written: dict[str, int] = {}  # how often each was opened to be written, logs aside
        self._own: set[str] = set()  # all that these hold comes from this task
        self._moved: dict[str, str] = {}  # where a file that is not its own came from
        self._downloads = Downloads()
        self._read_back: set[str] = set()
        self._journal: JournalWriter | None = None
        self.import_path: set[str] = set()  # of children, as far as it is known

    def inherit(self) -> None:
        self._inherited = self.report()

    def begin(self, journal: str, stamp: str) -> None:
        inherited = FileReport(**{name: copy.copy(value) for name, value in vars(self._inherited).items()})
        self._reset(inherited)
        self._own.update(name for name in inherited.outputs if name not in inherited.read)
        self._journal = JournalWriter(os.path.join(self._journals, journal), stamp) if journal else None

    def handle(
        self, action: Action, path: str, flags: int, is_relative: bool, mode: Mode, process: int
    ) -> None:
        """`path` is absolute, and `is_relative` says whether the task gave it from within the project."""
        if action is Action.RUN:
            self._run(path, is_relative, mode)
            return
        name = self.places.name(path, is_relative)
        if name is None:
            if action is Action.OPEN and (package := self.places.package(path)):
                self.seen.packages.add(package)
        elif mode is Mode.LIBRARY and not self.places.is_settings(name):
            return
        elif database := database_of(path):
            is_input = self.places.name(database, is_relative) and name[: -len(WRITE_AHEAD)] not in self._own
            if path.endswith(WRITE_AHEAD) and is_input:
                self._read(name)  # it holds the latest changes
        elif "__pycache__" in name:
            if action is Action.OPEN and (bytecode := BYTECODE.fullmatch(name)):
                self.seen.imported.add(source := f"{bytecode[1]}{bytecode[2]}.py")
                self._read(source)
        elif action is Action.OPEN:
            self._open(name, flags, process)
        elif action is Action.MAKE_LINK:
            self._write(name, process)
            self._own.discard(name)  # what it leads to may be anybody's
        elif action in (Action.MAKE_FOLDER, Action.REMOVE):
            self._change(name)
            self._own.update([name] if action is Action.REMOVE else [])
        elif action in (Action.LIST, Action.SEARCH):
            self._list(name, self.seen.listed if action is Action.LIST else self.seen.searched)
        elif name not in self._own and not self.places.is_scenery(path):
            self._look(action, name)

    def has_read(self, path: str, is_relative: bool, mark: Signature) -> None:
        """For a file that is open already. `mark` is how it was then."""
        name = self.places.name(path, is_relative)
        if name is None or "__pycache__" in name:
            self.handle(Action.OPEN, path, os.O_RDONLY, is_relative, Mode.TASK, 0)
        else:
            self._read(name, mark)

    def rename(self, source: str, target: str, is_relative: bool, process: int) -> None:
        old, new = self.places.name(source, is_relative), self.places.name(target, is_relative)
        if old:
            self._change(old)
        if not new or "__pycache__" in new:
            return
        inside = (
            [each for each in self._written if each.startswith(f"{old}/")] if os.path.isdir(source) else []
        )
        for name in (new, *(new + each[len(old or "") :] for each in inside)):
            self._write(name, process)
            self._own.add(name)
        if old and old not in self._own and not os.path.isdir(source):
            self._moved[new] = old

    def link(self, source: str, target: str, is_relative: bool, process: int) -> None:
        """A second name for a file of the task's own, as a semaphore gets, is its own too."""
        if self.places.name(source, is_relative) in self._own:
            self.rename(source, target, is_relative, process)

    def connect(self, host: str, process: int) -> None:
        self.seen.hosts.add(host)
        self._downloads.connected(process)

    def note(self, words: tuple[str, ...]) -> None:
        self.seen.notes.append(words)
        if self._journal and self._journal.is_open:
            self._journal_note(self._journal, words)

    def keep_journal(self) -> None:
        if not (journal := self._journal) or journal.is_open:
            return
        journal.open()
        for name in (*self.seen.read, *self._opened):
            journal.depends(Dependency(On.FILE, name), self.disk.content(name))
        for words in self.seen.notes:
            self._journal_note(journal, words)
        for name, names in (self.seen.listed | self._opened_folders).items():
            journal.note(LISTED, name, names)
        for name, status in self.seen.tested.items():
            journal.note(TESTED, name, status and status.sort)
        for name in self.seen.changed:
            journal.note(CHANGED, name)

    def report(self) -> FileReport:
        """Hashes what was read. A file that has changed since it was opened may have been read either way."""
        seen = self.seen
        for name, before in self._opened.items():
            is_same = self.disk.signature(name) == before
            seen.read[name] = self.disk.content(name) if is_same else UNSURE
            if not is_same and name.removesuffix(WRITE_AHEAD) in seen.changed:
                seen.changed.add(name)
            if is_same and before and name in self._written and not self.disk.link(name):
                # It was opened for writing, as a database is, but was only read.
                self._written.pop(name, None)
                seen.changed.discard(name)
        downloads = self._downloads.among(self._read_back if seen.is_complete else None)
        for name in self._written:
            found = self.disk.output(name)
            if found not in (None, "folder", "special"):
                was_missing = None in (seen.tested.get(name, ""), self._opened.get(name, ""))
                seen.outputs[name] = Output(
                    str(found), was_missing, name in downloads, name in self._read_back
                )
        written_into = {str(PurePosixPath(name).parent) for name in seen.changed}
        seen.listed |= {
            name: names for name, names in self._opened_folders.items() if name not in written_into
        }
        self._sort_searches()
        self._drop_own_traces()
        return seen

    def _sort_searches(self) -> None:
        """A child searched a folder for modules if that is on its import path, or if it found one there."""
        found_in = {str(each) for name in self.seen.imported for each in PurePosixPath(name).parents[:2]}
        for name in list(self.seen.searched):
            if name not in found_in and os.path.normpath(self.disk.absolute(name)) not in self.import_path:
                self.seen.listed.setdefault(name, self.seen.searched.pop(name))

    def _drop_own_traces(self) -> None:
        """That a task's output or its folder was there, or was not yet, is no input."""
        seen = self.seen
        around = {str(folder) for name in seen.changed for folder in PurePosixPath(name).parents}
        for name in seen.changed | around:
            seen.tested.pop(name, None)
            if name in seen.changed and self._opened.get(name, "") is None:
                del seen.read[name]
            if name in seen.listed and name in seen.changed and self.disk.status(name) is None:
                del seen.listed[name]

    def _open(self, name: str, flags: int, process: int) -> None:
        if flags & (os.O_WRONLY | os.O_RDWR):
            is_new = bool(flags & os.O_CREAT) and self.disk.status(name) is None
            if flags & os.O_APPEND and not is_new and name not in self._own:  # a log, which others add to
                self._change(name, appends=True)
            elif is_new or flags & os.O_TRUNC or name in self._own:
                self._write(name, process, appends=bool(flags & os.O_APPEND))
            else:  # SQLite opens a database so even to read it. The report will tell whether it has changed
                self._change(name)
                self._written.setdefault(name, 1)
            if is_new or flags & os.O_TRUNC:
                self._own.add(name)
        if not flags & os.O_WRONLY:
            self._read(name)

    def _read(self, name: str, of_open_file: Signature | None = None) -> None:
        if name in self._moved:
            self.seen.read[self._moved[name]] = UNSURE
        if name in self._own or name in self._opened:
            self._read_back.add(name)
            return
        if self.seen.hosts:
            self._note_after_connecting(name)
        mark = of_open_file or self.disk.signature(name)
        if mark and not of_open_file and os.path.isdir(self.disk.absolute(name)):
            self._list(name, self._opened_folders)
        elif mark or not (os.path.isabs(name) and SHARED_LIBRARY.search(name)):  # the loader tries many
            self._opened[name] = mark
            if self._journal and self._journal.is_open:
                self._journal.depends(Dependency(On.FILE, name), self.disk.content(name))

    def _note_after_connecting(self, name: str) -> None:
        real = self.places.name(os.path.realpath(self.disk.absolute(name)), not os.path.isabs(name))
        if real in self._own:  # through a link, as in the cache of Hugging Face
            self._read_back.update([name, str(real)])
        elif not os.path.isabs(name) and not name.startswith("~/") and self.disk.status(name):
            self._downloads.read_data()

    def _change(self, name: str, appends: bool = False) -> None:
        """A file is a log for as long as the task has only appended to it."""
        if appends and (name not in self.seen.changed or name in self.seen.appended):
            self.seen.appended.add(name)
        else:
            self.seen.appended.discard(name)
        self.changes.append((name, name in self.seen.appended))
        if self._journal and name not in self.seen.changed:
            self._journal.note(CHANGED, name)
        self.seen.changed.add(name)

    def _write(self, name: str, process: int, appends: bool = False) -> None:
        self._change(name, appends)
        self._written[name] = self._written.get(name, 0) + 1
        may_be_download = self._downloads.wrote(name, process, self._written[name] == 1)
        if self._journal and self._written[name] <= 2 and not may_be_download and not name.startswith("~/"):
            self.keep_journal()
            self._journal.wrote(name)

    def _look(self, action: Action, name: str) -> None:
        if action is Action.READ_LINK:
            self.seen.links.setdefault(name, self.disk.link(name))
        elif name not in self.seen.tested:
            status = self.seen.tested[name] = self.disk.status(name)
            if self._journal:
                self._journal.note(TESTED, name, status and status.sort)

    def _list(self, name: str, listings: dict[str, list[str] | None]) -> None:
        if name not in listings:
            listings[name] = self.disk.names(name)
            if self._journal and listings is not self.seen.searched:
                self._journal.note(LISTED, name, listings[name])

    def _run(self, path: str, is_relative: bool, mode: Mode) -> None:
        """A program on the PATH counts by its name, so that it may lie elsewhere on another machine."""
        if mode is Mode.LIBRARY or not os.path.isfile(path):
            return
        self.seen.has_children = True
        program, real = os.path.basename(path), os.path.realpath(path)
        if real == self._python:
            return
        if os.path.realpath(shutil.which(program) or "") == real and not path.startswith(self.places.root):
            self.seen.programs[program] = self.disk.content(path)
        else:
            self._read(self.places.name(path, is_relative) or path)

    @staticmethod
    def _journal_note(journal: JournalWriter, words: tuple[str, ...]) -> None:
        if words[0] == DEPENDS:
            journal.depends(Dependency(words[1], words[2]), words[3] or None)
