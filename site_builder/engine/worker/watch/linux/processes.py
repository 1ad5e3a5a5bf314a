"""Reads the memory and the state of a watched thread, through /proc."""

import contextlib
import os
import re
from pathlib import Path

from site_builder.engine.worker.watch.events import Mode

LONGEST_PATH = 4096
USUAL_PATH = 256
MOST_OPEN = 200  # threads whose memory is kept open
PROCESS_AND_PARENT = re.compile(rb"\n(?:Tgid|PPid):\s*(\d+)")  # in this order, within the first lines


class Thread:
    """One thread of a task, or of a process that the task started."""

    def __init__(self, id: int) -> None:
        self.id, self.mode = id, Mode.TASK
        with open(f"/proc/{id}/status", "rb", buffering=0) as status:
            self.process, self.parent = map(int, PROCESS_AND_PARENT.findall(status.read(1024)))
        self.last_tested = ""
        self.searched: set[str] = set()
        self._memory: int | None = None

    def read(self, address: int, size: int) -> bytes:
        if self._memory is not None and (found := os.pread(self._memory, size, address)):
            return found
        self.close()  # it shows the memory of a program that has ended
        self._memory = os.open(f"/proc/{self.id}/mem", os.O_RDONLY)
        return os.pread(self._memory, size, address)

    def text(self, address: int) -> str:
        found = self.read(address, USUAL_PATH)
        if b"\0" not in found:
            found = self.read(address, LONGEST_PATH)
        return os.fsdecode(found[: found.find(b"\0")])

    def link(self, name: str) -> str:
        return os.readlink(f"/proc/{self.id}/{name}")

    def command(self) -> list[str]:
        return os.fsdecode(Path(f"/proc/{self.id}/cmdline").read_bytes()).split("\0")

    def close(self) -> None:
        if self._memory is not None:
            os.close(self._memory)
            self._memory = None


class Threads:
    def __init__(self) -> None:
        self._known: dict[int, Thread] = {}

    def get(self, id: int) -> Thread:
        if id not in self._known:
            if len(self._known) % MOST_OPEN == MOST_OPEN - 1:
                self._tidy()
            thread = self._known[id] = Thread(id)
            parent = self._known.get(thread.parent) if thread.process == id else None
            if parent and parent.mode is not Mode.TASK:  # a program that a library starts as it is imported
                thread.mode = parent.mode
        return self._known[id]

    def keep_only(self, thread: Thread) -> None:
        for other in self._known.values():
            if other is not thread:
                other.close()
        self._known = {thread.id: thread}

    def _tidy(self) -> None:
        for thread in self._known.values():
            thread.close()
        self._known = {id: thread for id, thread in self._known.items() if os.path.exists(f"/proc/{id}")}


def children_of(parent: int) -> list[int]:
    found = []
    for entry in filter(str.isdigit, os.listdir("/proc")):
        with contextlib.suppress(OSError):
            fields = Path(f"/proc/{entry}/stat").read_bytes().rpartition(b")")[2].split()
            found += [int(entry)] if int(fields[1]) == parent else []
    return found
