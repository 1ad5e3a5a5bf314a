"""What makes two calls of a step the same call. Standard library only: the browser runs it too."""

import hashlib
import inspect
import pickle
from collections.abc import Callable
from typing import Any


def step_key(function: Callable[..., Any], args: tuple[Any, ...], kwargs: dict[str, Any]) -> str:
    """The same for `teacher()`, `teacher(0)` and `teacher(seed=0)`."""
    signature = inspect.signature(function)
    parts = [function.__module__, function.__qualname__]
    for name, value in signature.bind(*args, **kwargs).arguments.items():
        default = signature.parameters[name].default
        if value is not default and not (
            _is_plain(value) and _is_plain(default) and repr(value) == repr(default)
        ):
            content = repr(value).encode() if _is_plain(value) else pickle.dumps(value, 5)
            parts.append(f"{name}={hashlib.sha256(content).hexdigest()}")
    return hashlib.sha256(" ".join(parts).encode()).hexdigest()[:24]


def _is_plain(value: Any) -> bool:
    """Whether its repr says all about it. Equal values can have different pickles."""
    if type(value) is dict:
        return all(map(_is_plain, value.items()))
    if type(value) in (list, tuple):
        return all(map(_is_plain, value))
    return value is None or type(value) in (bool, int, float, str)
