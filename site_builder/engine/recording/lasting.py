"""The part of a trace that a record keeps: what can be checked on any machine."""

import posixpath

from site_builder.engine.dependencies.dependency import BY_CONTENT, Dependency, On, Trace
from site_builder.engine.dependencies.kinds import KINDS, Nature
from site_builder.engine.scheduling.scheduler import Scheduler
from site_builder.sources.snapshot import relative
from site_builder.sources.syntax import GRID, OPTIONS

CONTENTS = (*BY_CONTENT, On.EXISTS, On.SIZE, On.LINK)
LISTINGS = (On.LIST, On.OTHERS, On.DATA)


class Lasting:
    def __init__(self, scheduler: Scheduler) -> None:
        self.scheduler, self.records, self.present = scheduler, scheduler.records, scheduler.present
        settings = scheduler.settings
        self._docs = f"{relative(settings.docs_dir, settings.root)}/" if settings.docs_dir else "docs/"

    def of(self, trace: Trace, address: str, is_grid: bool = False) -> Trace:
        """Versions and variables stay in it, since they tell which files are far away."""
        lasting: Trace = {}
        for dependency, seen in trace.items():
            nature = KINDS[dependency.kind].nature
            if nature is Nature.CODE:
                lasting |= self._code(dependency, seen, is_grid)
            elif nature is Nature.DATA:
                lasting |= self._data(dependency, seen, address)
            else:
                lasting[dependency] = seen
        return lasting

    def _code(self, dependency: Dependency, seen: str | None, is_grid: bool) -> Trace:
        """An experiment's time limit and its parameters' annotations cannot contradict a record."""
        if dependency.subject.endswith(OPTIONS):
            grid = Dependency(On.BODY, dependency.subject.removesuffix(OPTIONS) + GRID)
            return {grid: self.present.current(grid)}
        return {} if is_grid and dependency.kind == On.ANNOTATIONS else {dependency: seen}

    def _data(self, dependency: Dependency, seen: str | None, address: str) -> Trace:
        kind, path = dependency.kind, dependency.subject.rpartition("|")[2]
        if path.startswith("~/"):  # of a library's settings and caches, only what was read can be data
            return {dependency: seen} if kind in (On.FILE, On.MADE) and seen else {}
        if kind in LISTINGS:
            return {Dependency(On.LIST, path): self.records.names_in(path)}
        if kind == On.GUESS:
            return self._guess(dependency, seen, address)
        if kind == On.MADE and not any(each.stands_alone for each in self.present.store.writers.of(path)):
            return {}  # its own output
        return {dependency: seen} if kind in CONTENTS else {}

    def _guess(self, dependency: Dependency, seen: str | None, address: str) -> Trace:
        """At the top of the project and among the docs, only a kind of file that the code names is data."""
        path, folder = dependency.subject, posixpath.dirname(dependency.subject)
        if folder and not path.startswith(self._docs):
            return {dependency: seen, Dependency(On.DATA, folder): self.records.names_in(folder, On.DATA)}
        strings = self.scheduler.attempts.tracer.foresee(address)[0].strings if ":" in address else ()
        return (
            {dependency: seen}
            if any((posixpath.splitext(path)[1] or path) in text for text in strings)
            else {}
        )
