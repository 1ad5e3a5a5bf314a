"""Keeps the value of slow, pure work between builds, such as a compiled page or a coloured listing."""

import contextlib
import functools
import marshal
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import cast

from site_builder.errors import LabError
from site_builder.sources.digests import digest
from site_builder.sources.libraries import PYTHON


@dataclass(frozen=True)
class Memo:
    folder: Path
    prepare: Callable[[], None]  # makes the folder

    def get[T](self, slot: str, inputs: object, compute: Callable[[], T]) -> T:
        """A slot keeps one value, which `marshal` can write. `inputs` are all that it is computed from.

        Its file starts with a hash of both inputs and value, so one that is damaged is simply not found.
        """
        file, key = self.folder / digest(slot), digest([inputs, _release()]).encode()
        with contextlib.suppress(OSError):
            seal, _, kept = file.read_bytes().partition(b"\n")
            if seal == digest(key + kept).encode():
                return cast(T, marshal.loads(kept))
        value = compute()
        content = marshal.dumps(value)  # type: ignore[arg-type]
        with contextlib.suppress(OSError, LabError):  # a cache that cannot be written only costs time
            if not self.folder.is_dir():
                self.prepare()
            file.write_bytes(digest(key + content).encode() + b"\n" + content)
        return value


@functools.cache
def _release() -> str:
    files = sorted(Path(__file__).parents[1].rglob("*.py"))
    return digest(PYTHON.encode() + b"".join(file.read_bytes() for file in files))
