"""The project's files as they are sent to a Dask worker, and the folder that they go into there."""

import os
import pickle
import tempfile
from collections.abc import Iterable, Iterator
from pathlib import Path

from site_builder.engine.settings import Settings
from site_builder.engine.store.cache import FORMAT
from site_builder.errors import LabError
from site_builder.sources.snapshot import relative, walk

MAX_BYTES = 4 * 10**9  # of a project's files
CHUNK = 32 * 2**20
CACHE = "cache"  # beside "project", in a copy
STORE = f"{CACHE}/v{FORMAT}"

Part = tuple[str, int, bytes, int]  # path (a folder's ends in "/"), offset, content, mode


def project_files(settings: Settings) -> list[tuple[str, Path | None]]:
    """What is left out goes as an empty file or folder, so that listings agree."""
    files: list[tuple[str, Path | None]] = []
    for folder, names in walk(settings.root, settings.own_folders):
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
    def __init__(self) -> None:
        self.folder = tempfile.TemporaryDirectory(prefix="live-lab-", ignore_cleanup_errors=True)
        self.path = Path(self.folder.name).resolve()
        for name in ("project", *(f"{STORE}/{each}" for each in ("values", "hashes", "journals"))):
            (self.path / name).mkdir(parents=True)

    def write(self, batch: bytes) -> None:
        for name, offset, content, mode in pickle.loads(batch):
            path = self.path / name
            (path if name.endswith("/") else path.parent).mkdir(parents=True, exist_ok=True)
            if not name.endswith("/"):
                with path.open("ab" if offset else "wb") as file:
                    file.write(content)
                path.chmod(mode | 0o600)

    def read(self, name: str, offset: int) -> bytes:
        with (self.path / name).open("rb") as file:
            file.seek(offset)
            return file.read(CHUNK)
