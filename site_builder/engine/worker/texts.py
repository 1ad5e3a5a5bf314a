"""Finds what may be a path among a call's arguments."""

import dataclasses
from collections.abc import Iterator
from pathlib import PurePath
from typing import Any

from site_builder.sources.syntax import LONGEST_STRING


def texts_in(value: Any, depth: int = 5) -> Iterator[str]:
    """The short texts and paths in some arguments, also within containers and dataclasses."""
    if isinstance(value, str | PurePath):
        if len(str(value)) <= LONGEST_STRING:
            yield str(value)
    elif depth and isinstance(value, dict | list | tuple | set | frozenset):
        for item in value.values() if isinstance(value, dict) else value:
            yield from texts_in(item, depth - 1)
    elif dataclasses.is_dataclass(value):
        yield from texts_in(getattr(value, "__dict__", None), depth)
