"""A step's arguments and value as bytes. Standard library only: the browser runs this too."""

import hashlib
import inspect
import io
import os
import pickle
from collections.abc import Callable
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


def step_key(function: Callable[..., Any], args: tuple[Any, ...], kwargs: dict[str, Any], root: str) -> str:
    """The same for `teacher()`, `teacher(0)` and `teacher(seed=0)`."""
    signature = inspect.signature(function)
    parts = [function.__module__, function.__qualname__]
    for name, value in signature.bind(*args, **kwargs).arguments.items():
        default = signature.parameters[name].default
        is_plain = _is_plain(value, root)
        if value is not default and not (
            is_plain and _is_plain(default, root) and repr(value) == repr(default)
        ):
            content = repr(value).encode() if is_plain else pickled(value, root)
            parts.append(f"{name}={hashlib.sha256(content).hexdigest()}")
    return hashlib.sha256(" ".join(parts).encode()).hexdigest()[:24]


def _is_plain(value: Any, root: str) -> bool:
    """Whether its repr says all about it, wherever the project lies. Equal values can differ as pickles."""
    if type(value) in (dict, list, tuple):
        return all(_is_plain(item, root) for item in (value.items() if type(value) is dict else value))
    if type(value) is str:
        return not value.startswith(root)
    return value is None or type(value) in (bool, int, float)
