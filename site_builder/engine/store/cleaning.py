"""Drops from the store what no page uses."""

import contextlib
import os
from collections.abc import Mapping
from pathlib import Path

from site_builder.engine.store import lines
from site_builder.engine.store.cache import FORMATS, TRACE, Store, StoredResult
from site_builder.engine.tasks import Kind, TaskId
from site_builder.errors import LabError

# The files that tasks wrote stay in the project, so what is known of them stays here.
KNOWS_OUTPUTS = ("outputs.txt", "traces", "journals")


def keep_only(store: Store, used: Mapping[TaskId, StoredResult]) -> int:
    """Gives the bytes freed."""
    folders = [store.cache_dir / f"v{version}" for version in FORMATS]
    if link := next((folder for folder in folders if folder.is_symlink()), None):
        raise LabError(f"{link.name} in the cache folder is a link to another place. Clean that by hand.")
    keys: dict[Path, set[str]] = {}
    kept = {store.hashes, store.path / "recorded"} if used else set()
    kept |= {store.path / name for name in KNOWS_OUTPUTS} if store.writers.files() else set()
    for task, result in used.items():
        keys.setdefault(result.file.path, {TRACE}).add(task.key)
        kept |= {result.file.path.with_name("address"), store.workdir(task), store.printed(task)}
        if task.kind == Kind.STEP:
            arguments = result.details.get("call", {}).get("arguments")
            kept |= {store.cache_dir / result.pickle, store.values / str(arguments)}
    before = sum(map(_size, folders))
    for folder in folders:
        _clean(folder, keys, kept)
    return before - sum(map(_size, folders))


def _clean(folder: Path, keys: Mapping[Path, set[str]], kept: set[Path]) -> None:
    for path in list(folder.iterdir()) if folder.is_dir() else ():
        if path in keys:
            lines.rewrite(path, {key: line for key, line in lines.read(path).items() if key in keys[path]})
        elif path in kept or path.name == ".gitignore":
            continue
        elif path.is_dir() and not path.is_symlink():
            _clean(path, keys, kept)
        else:
            path.unlink(missing_ok=True)
    with contextlib.suppress(OSError):  # not empty
        folder.rmdir()


def _size(folder: Path) -> int:
    return sum(os.lstat(Path(place, name)).st_size for place, _, names in os.walk(folder) for name in names)
