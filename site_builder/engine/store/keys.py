"""Digests that equal values share, on every Python and in the browser. Standard library only.

A pickle will not do: it tells apart one object used twice from two equal ones, and varies between versions.
"""

import enum
import hashlib
import inspect
import os
import pickle
import sys
from annotationlib import Format
from collections.abc import Callable
from pathlib import PurePath
from types import BuiltinFunctionType, FunctionType, ModuleType
from typing import Any

LENGTH = 24
ATOMS = (bool, int, float, complex, type(None))


def signature_of(function: Callable[..., Any]) -> inspect.Signature:
    """With annotations as text, since they may name what only a type checker imports."""
    return inspect.signature(function, annotation_format=Format.STRING)


def step_key(function: Callable[..., Any], args: tuple[Any, ...], kwargs: dict[str, Any], root: str) -> str:
    """The same for `teacher()`, `teacher(0)` and `teacher(seed=0)`."""
    signature = signature_of(function)
    parts = [function.__module__, function.__qualname__]
    for name, value in signature.bind(*args, **kwargs).arguments.items():
        default, given = signature.parameters[name].default, _argument_digest(value, root)
        if type(value) is not type(default) or given != _argument_digest(default, root):
            parts.append(f"{name}={given}")
    return hashlib.sha256(" ".join(parts).encode()).hexdigest()[:LENGTH]


def _argument_digest(value: Any, root: str) -> str:
    return (
        hashlib.sha256(repr(value).encode()).hexdigest() if _is_plain(value, root) else content(value, root)
    )


def _is_plain(value: Any, root: str) -> bool:
    """Whether its repr says all about it, wherever the project lies."""
    if type(value) in (dict, list, tuple):
        return all(_is_plain(item, root) for item in (value.items() if type(value) is dict else value))
    if type(value) is str:
        return not value.startswith(root)
    return value is None or type(value) in (bool, int, float)


def content(value: Any, root: str, other: Callable[[Any], Any] | None = None) -> str:
    """`other` gives what stands for a function, a class, a module, or an object that pickle cannot save."""
    hasher = _Hasher(root, other or _by_name)
    hasher.add(value)
    return hasher.hashed.hexdigest()[:LENGTH]


def _by_name(value: Any) -> str:
    pickle.dumps(value)  # raises if no other process could find it
    return f"{getattr(value, '__module__', '')}.{getattr(value, '__qualname__', value)}"


class _Hasher:
    def __init__(self, root: str, other: Callable[[Any], Any]) -> None:
        self.root, self.other, self.hashed = root, other, hashlib.sha256()
        self._within: dict[int, int] = {}  # the depth of each object that is being added

    def add(self, value: Any) -> None:
        if type(value) in ATOMS:
            self._write(type(value).__name__, (hex(value) if type(value) is int else repr(value)).encode())
        elif type(value) is str or isinstance(value, PurePath):
            self._add_text(value)
        elif type(value) in (bytes, bytearray):
            self._write(type(value).__name__, value)
        elif id(value) in self._within:
            self._write("cycle", b"%d" % self._within[id(value)])
        else:
            self._within[id(value)] = len(self._within)
            self._add_parts(value)
            del self._within[id(value)]

    def _write(self, sort: str, data: Any) -> None:
        self.hashed.update(f"{sort} {len(data)}:".encode())
        self.hashed.update(data)

    def _add_text(self, value: str | PurePath) -> None:
        sort, text = "text" if type(value) is str else "path", str(value)
        if text == self.root or text.startswith(self.root + os.sep):
            sort, text = f"project {sort}", text[len(self.root) :]
        self._write(
            sort, (text if sort == "text" else text.replace(os.sep, "/")).encode(errors="surrogatepass")
        )

    def _add_all(self, sort: str, items: Any) -> None:
        self._write(sort, b"%d" % len(items))
        for item in items:
            self.add(item)

    def _add_parts(self, value: Any) -> None:
        kind = type(value)
        if kind in (list, tuple):
            self._add_all(kind.__name__, value)
        elif kind is dict:
            self._add_all("dict", list(value.items()))
        elif kind in (set, frozenset):
            self._add_all(kind.__name__, sorted(content(item, self.root, self.other) for item in value))
        elif isinstance(value, enum.Enum):
            self._add_all("member", [kind, value.name])
        elif isinstance(value, type | FunctionType | BuiltinFunctionType | ModuleType):
            self._add_all("named", [self.other(value)])
        elif kind.__module__ == "numpy" and kind.__name__ == "ndarray" and not value.dtype.hasobject:
            self._write(f"array {value.dtype.descr} {value.shape}", value.tobytes())
        elif kind.__module__.startswith("torch") and kind.__name__.endswith("Storage"):
            self._add_all("storage", [_bytes_of_storage(value)])  # its pickle holds its address
        else:
            self._add_all("object", self._reduced(value))

    def _reduced(self, value: Any) -> list[Any]:
        """How pickle would put it together again."""
        try:
            parts = value.__reduce_ex__(4)
        except Exception:
            return [self.other(value)]
        if isinstance(parts, str):
            return [parts]
        return [*parts[:3], *(list(items or ()) for items in parts[3:5])]


def _bytes_of_storage(storage: Any) -> Any:
    torch, untyped = sys.modules["torch"], getattr(storage, "_untyped_storage", storage)
    as_bytes = torch.empty(0, dtype=torch.uint8, device=untyped.device).set_(untyped)
    return [str(getattr(storage, "dtype", "")), as_bytes.cpu().numpy()]
