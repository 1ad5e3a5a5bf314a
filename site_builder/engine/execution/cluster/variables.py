"""The environment variables that a Dask worker takes from the build: those that the lab's own code reads."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from site_builder.engine.dependencies.dependency import Dependency, On
from site_builder.engine.dependencies.environment import DEVICES, Environment


@dataclass(frozen=True)
class Forwarded:
    names: frozenset[str] = frozenset()  # a name that ends in * stands for all that start so
    words: frozenset[str] = frozenset()  # hashed: a variable that they spell is a setting
    values: Mapping[str, str] = field(default_factory=dict)

    def covers(self, dependency: Dependency) -> bool:
        if dependency.kind == On.SETTINGS:
            return set(dependency.subject.split()) <= self.words
        return dependency.subject in self.names or dependency.subject == DEVICES

    def extended(self, dependencies: Iterable[Dependency], here: Environment) -> Forwarded:
        new = [each for each in dependencies if not self.covers(each)]
        names = self.names | {each.subject for each in new if each.kind == On.ENV}
        words = self.words | {
            word for each in new if each.kind == On.SETTINGS for word in each.subject.split()
        }
        chosen = Forwarded(names, words)._chosen(here)
        return Forwarded(names, words, {name: here.variables[name] for name in chosen}) if new else self

    def applied_to(self, environment: Mapping[str, str]) -> dict[str, str]:
        """A variable that the build lacks is taken away."""
        chosen = self._chosen(Environment(environment))
        return {name: value for name, value in environment.items() if name not in chosen} | dict(self.values)

    def _chosen(self, environment: Environment) -> set[str]:
        named = {each for name in self.names for each in environment.names_of(name)}
        spelled = environment.spelled_names(" ".join(self.words))
        return {*named, *spelled} & environment.variables.keys() - {DEVICES}
