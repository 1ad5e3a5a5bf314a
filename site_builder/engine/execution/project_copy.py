"""The far end of a cluster: a copy of the project on a Dask worker, and a worker process beside it."""

import os
import pickle
import queue
import tempfile
import threading
import weakref
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from site_builder.engine.execution.process import Died, Process
from site_builder.engine.settings import Settings
from site_builder.engine.tasks import Start
from site_builder.errors import LabError
from site_builder.sources.snapshot import relative, walk

MAX_BYTES = 4 * 10**9  # of a project's files
CHUNK = 32 * 2**20
POLL_SECONDS = 0.5

Part = tuple[str, int, bytes, int]  # path (a folder's ends in "/"), offset, content, mode


def project_files(settings: Settings) -> list[tuple[str, Path | None]]:
    """What is left out goes as an empty file or folder, so that listings agree."""
    files: list[tuple[str, Path | None]] = []
    for folder, names in walk(settings.root, (settings.cache_dir, *settings.outputs)):
        for path in folder.iterdir():
            name = f"project/{relative(path, settings.root)}" + "/" * path.is_dir()
            files.append((name, path if path.name in names and path.is_file() else None))
    if (size := sum(path.stat().st_size for _, path in files if path)) > MAX_BYTES:
        raise LabError(
            f"The project's folder holds {size / 10**9:.1f} GB. A cluster is sent at most "
            f"{MAX_BYTES // 10**9} GB: move large data to a path that every machine shares."
        )
    return files


def batches(files: Iterable[tuple[str, Path | None]]) -> Iterator[bytes]:
    batch: list[Part] = []
    size = 0
    for part in (part for name, path in files for part in _parts(name, path)):
        batch.append(part)
        if (size := size + len(part[2])) >= CHUNK:
            yield pickle.dumps(batch)
            batch, size = [], 0
    yield pickle.dumps(batch)


def _parts(name: str, path: Path | None) -> Iterator[Part]:
    mode = path.stat().st_mode if path else 0o600
    yield name, 0, b"", mode
    with open(path or os.devnull, "rb") as file:
        while chunk := file.read(CHUNK):
            yield name, file.tell() - len(chunk), chunk, mode


class ProjectCopy:
    """Lives in a Dask worker's memory. Its folder goes when the build lets go of it."""

    def __init__(self) -> None:
        self._folder = tempfile.TemporaryDirectory(prefix="live-lab-")
        self.path = Path(self._folder.name).resolve()
        for name in ("project", "store/values", "store/hashes"):
            (self.path / name).mkdir(parents=True)

    def write(self, batch: bytes) -> None:
        for name, offset, content, mode in pickle.loads(batch):
            path = self.path / name
            (path if name.endswith("/") else path.parent).mkdir(parents=True, exist_ok=True)
            if not name.endswith("/"):
                with open(
                    os.open(path, os.O_CREAT | os.O_WRONLY | getattr(os, "O_BINARY", 0), mode | 0o600), "wb"
                ) as file:
                    file.seek(offset)
                    file.write(content)

    def read(self, value: str, offset: int) -> bytes:
        with (self.path / "store/values" / value).open("rb") as file:
            file.seek(offset)
            return file.read(CHUNK)


class Relay:
    """Passes messages to a worker process and back. The process ends when the build lets go of this."""

    def __init__(self, mirror: ProjectCopy, start: bytes, alone: bool) -> None:
        self._mirror = mirror
        theirs: Start = pickle.loads(start)
        root = mirror.path / "project"
        path = [os.path.normpath(root / relative(entry, theirs.root)) for entry in theirs.project_path]
        ours = replace(
            theirs, root=str(root), project_path=path, store=str(mirror.path / "store"), remote=True
        )
        self._process = Process(ours, os.environ, alone)
        self._replies: queue.SimpleQueue[object] = queue.SimpleQueue()
        threading.Thread(target=_listen, args=(self._process, self._replies), daemon=True).start()
        weakref.finalize(self, self._process.kill)

    def exchange(self, message: bytes | None) -> bytes | None:
        """Returns soon, reply or not, so that a build that has gone holds no Dask thread."""
        if message:
            self._process.send(pickle.loads(message))
        try:
            return pickle.dumps(self._replies.get(timeout=POLL_SECONDS))
        except queue.Empty:
            return None


def _listen(process: Process, replies: queue.SimpleQueue[object]) -> None:
    try:
        while True:
            replies.put(process.receive(None))
    except Died as death:
        replies.put(death)
