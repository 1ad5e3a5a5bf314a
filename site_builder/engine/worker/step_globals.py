"""Finds out whether a step's caller has changed what the step would read.

A step's own process starts from fresh imports, so there it would miss the change.
"""

import os
import sys
from collections.abc import Callable
from types import CellType, FunctionType, LazyImportType
from typing import Any

from site_builder.engine.answers import Reads
from site_builder.engine.store.keys import content
from site_builder.engine.worker.marks import MARKS

LAZY = "lazy"  # for an import that has yet to happen. What it names counts in its own module


class StepGlobals:
    """`reads_of` asks the build about a step, by its address."""

    def __init__(self, root: str, reads_of: Callable[[str], Reads]) -> None:
        self.root, self.reads_of = root, reads_of
        self._reads: dict[str, Reads] = {}
        self._values: dict[str, dict[str, str]] = {}  # by step, the digest of each global after the imports
        self._variables: dict[str, dict[str, str]] = {}
        self._folders: dict[str, str] = {}

    def remember(self, modules: list[str]) -> None:
        """Call it whenever a module has run, with all that have."""
        for step in (address for module in modules[-1:] for address in _steps_in(module)):
            if step not in self._reads:
                self._reads[step], self._values[step] = self.reads_of(step), {}
                self._variables[step], self._folders[step] = dict(os.environ), os.getcwd()
        digests: dict[str, str] = {}
        for step, known in self._values.items():
            for name in self._reads[step].globals:
                if name not in known and name.partition(":")[0] in modules:
                    known[name] = digests[name] = digests.get(name) or self._digest(name)

    def changed(self, step: str) -> str | None:
        """Names something that the step mentions and that has changed since it was imported."""
        if step not in self._reads:
            return None
        if os.getcwd() != self._folders[step]:
            return "the working folder"
        if variable := self.changed_variable(step, self._reads[step].words):
            return variable
        differing = (
            name for name, before in self._values[step].items() if before not in (LAZY, self._digest(name))
        )
        return next((name.replace(":", ".") for name in differing), None)

    def changed_variable(self, step: str, names: frozenset[str]) -> str | None:
        before = self._variables.get(step, os.environ)
        differing = (name for name in sorted(names) if os.environ.get(name) != before.get(name))
        return next((f"the environment variable {name}" for name in differing), None)

    def _digest(self, name: str) -> str:
        module, _, attribute = name.partition(":")
        value = getattr(sys.modules.get(module), "__dict__", {}).get(attribute)
        if value is sys.modules.get(
            f"{module}.{attribute}"
        ):  # Python sets a package's attribute after the import
            value = None
        if type(value) is LazyImportType:
            return LAZY
        try:
            return content(value, self.root, _state)
        except RecursionError:
            return os.urandom(8).hex()  # so that it seems changed


def _steps_in(module: str) -> list[str]:
    functions = (each for each in list(vars(sys.modules[module]).values()) if isinstance(each, FunctionType))
    bodies = (vars(each)["live_lab_body"] for each in functions if "live_lab_body" in vars(each))
    return [f"{body.__module__}:{body.__qualname__}" for body in bodies]


def _state(value: Any) -> Any:
    """What can change in one of the project's functions or classes. Anything else counts by its identity."""
    if isinstance(value, FunctionType) and ("__wrapped__" in vars(value) or MARKS in value.__globals__):
        cells = [cell.cell_contents for cell in value.__closure__ or () if not _is_empty(cell)]
        attributes = {name: each for name, each in vars(value).items() if name != "live_lab"}
        return [id(value), value.__defaults__, value.__kwdefaults__, attributes, cells]
    if isinstance(value, type) and hasattr(sys.modules.get(value.__module__), MARKS):
        return [id(value), {name: each for name, each in vars(value).items() if not _is_pythons(name)}]
    return id(value)


def _is_empty(cell: CellType) -> bool:
    try:
        return cell.cell_contents is None
    except ValueError:
        return True


def _is_pythons(name: str) -> bool:
    """Python keeps caches in a class under such names."""
    return name.startswith("_abc_") or (name.startswith("_") and name.endswith("_"))
