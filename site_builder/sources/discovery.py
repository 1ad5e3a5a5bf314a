"""Finds the lab's experiments by reading, so that its scripts and tests never run."""

import ast
from dataclasses import dataclass
from functools import cached_property

from site_builder.errors import LabError, suggest
from site_builder.sources.module import Module
from site_builder.sources.snapshot import Snapshot
from site_builder.sources.syntax import Names, functions


@dataclass(frozen=True)
class Catalogue:
    places: dict[str, dict[str, str]]  # by name: where it is defined, and as which "module:function"
    unreadable: list[str]  # errors of modules that may hold more
    lab: str

    @cached_property
    def addresses(self) -> set[str]:
        return {address for places in self.places.values() for address in places.values()}

    def function(self, name: str) -> str:
        if name not in self.places:
            if self.unreadable:
                raise LabError("\n".join(self.unreadable))
            hint = suggest(name, self.places) or f" No function in {self.lab}/ is marked @experiment."
            raise LabError(f"There is no experiment {name!r}.{hint}")
        if len(places := self.places[name]) > 1:
            raise LabError(f"Two experiments are named {name!r}: {' and '.join(places)}. Rename one.")
        return next(iter(places.values()))


def discover(snapshot: Snapshot) -> Catalogue:
    catalogue = Catalogue({}, [], snapshot.lab_dir.name)
    for module in filter(None, map(snapshot.module, snapshot.lab_modules())):
        try:
            for name, line in _experiments(module) if "experiment" in module.text else ():
                catalogue.places.setdefault(name, {})[f"{module.path}:{line}"] = f"{module.name}:{name}"
        except LabError as error:
            catalogue.unreadable.append(str(error))
    return catalogue


def _experiments(module: Module) -> list[tuple[str, int]]:
    names = Names(module.tree, module.package)
    return [
        (name, function.lineno)
        for name, function in functions(module.tree)
        for decorator in function.decorator_list
        if names.full(decorator.func if isinstance(decorator, ast.Call) else decorator).endswith(
            ".experiment"
        )
    ]
