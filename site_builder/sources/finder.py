"""Lets Python import the project's modules from their text, never from the disk or a .pyc file.

Standard library only: the browser runs this too.
"""

import os
from collections.abc import Callable, Sequence
from importlib.machinery import ModuleSpec, SourceFileLoader
from importlib.util import spec_from_file_location
from types import ModuleType
from typing import Any


def module_spec(
    name: str, root: str, path: str, folders: Sequence[str] | None, execute: Callable[[ModuleType], None]
) -> ModuleSpec | None:
    """`path` and a package's `folders` start from the root. `execute` fills the new module."""
    file = os.path.normpath(os.path.join(root, path))
    places = [os.path.normpath(os.path.join(root, folder)) for folder in folders or ()]
    if file in places:  # a package with no __init__.py
        spec = ModuleSpec(name, None, is_package=True)
        spec.submodule_search_locations = places
        return spec
    loader: Any = _Loader(name, file, execute)  # the stubs ask for `load_module`, which Python has dropped
    return spec_from_file_location(name, file, loader=loader, submodule_search_locations=places or None)


class _Loader(SourceFileLoader):
    """A file loader still, so that a package's resources can be read."""

    def __init__(self, name: str, path: str, execute: Callable[[ModuleType], None]) -> None:
        super().__init__(name, path)
        self._execute = execute

    def exec_module(self, module: ModuleType) -> None:
        self._execute(module)
