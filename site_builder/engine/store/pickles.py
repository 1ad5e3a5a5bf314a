"""A step's arguments and value as bytes. Standard library only: the browser runs this too."""

import io
import os
import pickle
from pathlib import Path
from typing import IO, Any


class Pickler(pickle.Pickler):
    """Writes a path within the project from its root, so that it means the same in a copy of the project."""

    def __init__(self, file: IO[bytes], root: str) -> None:
        super().__init__(file, 5)
        self.root = root

    def persistent_id(self, value: Any) -> tuple[bool, str] | None:
        if type(value) is str or isinstance(value, Path):
            text = str(value)
            if text.startswith(self.root) and text[len(self.root) :][:1] in ("", os.sep):
                return isinstance(value, Path), text[len(self.root) :].replace(os.sep, "/")
        return None


class Unpickler(pickle.Unpickler):
    def __init__(self, file: IO[bytes], root: str) -> None:
        super().__init__(file)
        self.root = root

    def persistent_load(self, pid: tuple[bool, str]) -> str | Path:
        text = self.root + pid[1].replace("/", os.sep)
        return Path(text) if pid[0] else text


def pickled(value: object, root: str) -> bytes:
    Pickler(buffer := io.BytesIO(), root).dump(value)
    return buffer.getvalue()
