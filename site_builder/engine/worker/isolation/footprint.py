"""What importing a module did to the process, beyond giving names their values.

An import, an object or a class that a task never reaches counts for it only through this.
"""

import abc
import enum
import sys
from collections.abc import Callable, Iterable
from types import ModuleType
from typing import Any

from site_builder.sources.digests import digest

QUIET_METACLASSES = (type, abc.ABCMeta, enum.EnumType)
QUIET_HOOKS = ("builtins", "typing")


class Footprint:
    def __init__(self) -> None:
        self._patched: set[str] = set()

    def watch_import(self, load: Callable[[], Any]) -> Any:
        """Imports a library, and notes the public names of other modules to which that gives new values."""
        modules = [(name, each) for name, each in list(sys.modules.items()) if type(each) is ModuleType]
        before = [(name, vars(module), dict(vars(module))) for name, module in modules]
        loaded = load()
        for module, now, names in before:
            for name, value in names.items():
                if now.get(name, value) is not value and not name.startswith("_") and _is_behaviour(value):
                    self._patched.add(f"{module}.{name}")
        return loaded

    def digest(
        self, generators: dict[str, str], classes: list[str], outputs: Iterable[str], code: str
    ) -> str:
        """A patch to one of Python's own modules counts only if the project's `code` names it."""
        parts = (each.split(".") for each in self._patched)
        patched = [each for each in parts if each[0] not in sys.stdlib_module_names or each[-1] in code]
        return digest([sorted(patched), generators, classes, sorted(outputs)])


def hooked_classes(modules: Iterable[str]) -> list[str]:
    """The classes of these modules whose definition ran a hook, which may have put them in a registry."""
    return [
        f"{module}.{name}"
        for module in modules
        if module in sys.modules
        for name, value in vars(sys.modules[module]).items()
        if issubclass(type(value), type) and value.__module__ == module and _runs_hook(value)
    ]


def _runs_hook(cls: type) -> bool:
    hooks = (base for base in cls.__mro__[1:] if "__init_subclass__" in vars(base))
    is_quiet = type(cls) in QUIET_METACLASSES or type(cls).__module__ in QUIET_HOOKS
    return not is_quiet or any(base.__module__ not in QUIET_HOOKS for base in hooks)


def _is_behaviour(value: object) -> bool:
    return callable(value) or type(value) in (bool, int, float, str)
