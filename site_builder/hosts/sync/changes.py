"""Changes several files together: all of them, or none."""

import contextlib
import os
import shutil
import uuid
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from site_builder.errors import LabError


@dataclass(frozen=True)
class Change:
    file: Path
    content: bytes | None  # None removes the file


def apply(changes: Sequence[Change]) -> None:
    """Every new file is written beside its place first. Only then does each take its place, by a rename."""
    with contextlib.ExitStack() as undo, contextlib.ExitStack() as drafts:
        try:
            staged = [_stage(change, undo, drafts) for change in changes]
            for file, draft, backup in staged:
                _swap(file, draft)
                undo.callback(_swap, file, backup)
        except OSError as error:
            undo.close()  # while the backups are still there
            raise LabError(f"Cannot write: {error}. No file was changed.") from None
        except BaseException:
            undo.close()
            raise
        undo.pop_all()


def _stage(
    change: Change, undo: contextlib.ExitStack, drafts: contextlib.ExitStack
) -> tuple[Path, Path | None, Path | None]:
    """The file behind any link, a draft of its new content, and a copy of its old."""
    file = change.file if change.content is None else change.file.resolve()
    for folder in reversed([folder for folder in file.parents if not folder.exists()]):
        folder.mkdir()
        undo.callback(shutil.rmtree, folder, ignore_errors=True)
    draft = backup = None
    if file.exists():
        if not os.access(file, os.W_OK):
            raise PermissionError(f"{change.file} is read-only")
        backup = Path(shutil.copy2(file, _beside(file, drafts)))
    if change.content is not None:
        draft = _beside(file, drafts)
        draft.write_bytes(change.content)
        if backup:
            shutil.copymode(file, draft)
    return file, draft, backup


def _beside(file: Path, drafts: contextlib.ExitStack) -> Path:
    path = file.with_name(f".live-lab-{uuid.uuid4().hex}")
    drafts.callback(path.unlink, missing_ok=True)
    return path


def _swap(file: Path, replacement: Path | None) -> None:
    if replacement:
        replacement.replace(file)
    else:
        file.unlink()
