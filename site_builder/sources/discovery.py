"""Finds the lab's experiments by reading, so that its scripts and tests never run."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from site_builder.errors import LabError, suggest
from site_builder.sources.fingerprints.purity import EXPERIMENT, LIBRARY
from site_builder.sources.origins import Decorated, Origins


@dataclass(frozen=True)
class Catalogue:
    places: dict[str, dict[str, str]]  # by name: where it is defined, and as which "module:function"
    titles: dict[str, str]  # by address, those that are written out as text
    unreadable: list[str]  # errors of modules that may hold more
    lookalikes: dict[str, str]  # by name, where a function has an `@experiment` that is not ours
    lab: Path

    @cached_property
    def addresses(self) -> set[str]:
        return {address for places in self.places.values() for address in places.values()}

    def address(self, name: str) -> str:
        if name not in self.places:
            if self.unreadable:
                raise LabError("\n".join(self.unreadable))
            raise LabError(f"There is no experiment {name!r}.{self._hint(name)}")
        if len(places := self.places[name]) > 1:
            raise LabError(f"Two experiments are named {name!r}: {' and '.join(places)}. Rename one.")
        return next(iter(places.values()))

    def _hint(self, name: str) -> str:
        if place := self.lookalikes.get(name):
            advice = "Write `from site_builder import experiment`."
            return f" The @experiment at {place} is not Live Lab's. {advice}"
        if not self.lab.is_dir():
            return f" Experiments belong in {self.lab.parent.name}/{self.lab.name}/, which does not exist."
        return suggest(name, self.places) or f" No function in {self.lab.name}/ is marked @experiment."


def discover(origins: Origins) -> Catalogue:
    snapshot = origins.snapshot
    catalogue = Catalogue({}, {}, [], {}, snapshot.lab_dir)
    for module in filter(None, map(snapshot.module, snapshot.lab_modules())):
        try:
            decorated = origins.summary(module)["decorated"] if b"experiment" in module.source else []
        except LabError as error:
            catalogue.unreadable.append(str(error))
            continue
        for function in decorated:
            name, place = function["name"], f"{module.path}:{function['line']}"
            if _is_experiment(function, origins):
                address = catalogue.places.setdefault(name, {})[place] = f"{module.name}:{name}"
                if function["title"] and origins.role(function["decorator"]) == EXPERIMENT:
                    catalogue.titles[address] = function["title"]
            elif function["decorator"].endswith(".experiment"):
                catalogue.lookalikes[name] = place
    return catalogue


def _is_experiment(function: Decorated, origins: Origins) -> bool:
    """A project may also wrap the decorator in one of its own, under the same name."""
    role = origins.role(function["decorator"])
    return role == EXPERIMENT or (role != LIBRARY and function["decorator"].endswith(".experiment"))
