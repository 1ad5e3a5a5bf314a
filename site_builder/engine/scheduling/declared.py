"""The parts of a trace that only a worker or a server can tell: declared inputs, and what imports do."""

from collections.abc import Callable
from dataclasses import dataclass
from fnmatch import fnmatch
from typing import Any
from urllib.parse import urlsplit

from site_builder.data import values
from site_builder.engine.dependencies.dependency import Dependency, On
from site_builder.engine.dependencies.freshness import UNKNOWN, Freshness
from site_builder.engine.execution.runner import Runner
from site_builder.engine.once import Once, about_to_wait
from site_builder.engine.reports import Outcome
from site_builder.engine.scheduling import urls
from site_builder.engine.tasks import Kind, Task, TaskId
from site_builder.errors import LabError
from site_builder.sources.digests import digest


@dataclass(frozen=True)
class Inputs:
    digest: str
    files: list[Dependency]
    hosts: frozenset[str]


class Declared:
    """`run` runs a task and stores its result."""

    def __init__(self, freshness: Freshness, runner: Runner, run: Callable[[Task], Outcome]) -> None:
        self.freshness, self.runner, self.run = freshness, runner, run
        self.present, self.store, self.settings = freshness.present, freshness.store, runner.settings
        self._once = Once()

    def inputs(self, address: str) -> Inputs:
        """All that the `inputs` of an experiment or step name."""
        return self._once.get(("inputs", address), address, lambda: self._read_inputs(address))

    def is_ignored(self, host: str) -> bool:
        """A name stands for its subdomains too."""
        patterns = [pattern.lower() for pattern in self.settings.ignore_hosts]
        if any(fnmatch(host.lower(), each) or host.lower().endswith(f".{each}") for each in patterns):
            return True
        return urls.is_address_of(host, patterns)

    def footprint(self, modules: str, seen: str | None = None) -> str:
        """What importing these modules does, as a digest. `seen` is that, if they have just been imported.

        An edit to code that a result never reached can still break an import, or give it an effect.
        """
        return self._once.get(
            ("loads", modules, bool(seen)), modules, lambda: self._load(modules.split(), seen)
        )

    def _load(self, modules: list[str], seen: str | None) -> str:
        key = digest([(name, self.present.code.code_and_options(name)) for name in modules])
        task = TaskId(Kind.LOAD, "", key)
        stored = self.freshness.find(task, accepts=lambda result: result.file.format > 1)
        if stored:
            return str(values.loads(stored.value))
        if seen is None and self.settings.frozen:
            return UNKNOWN
        if seen is None:
            first = modules[0].strip("-")  # a notebook starts from no module
            load = Task(Kind.LOAD, first, key, modules[1:], timeout=self.settings.timeout)
            outcome, _ = self.runner.run(load)
            if outcome.error:
                raise outcome.error
            seen = outcome.report.footprint
        self.freshness.used[task] = self.store.save(task, {}, values.dumps(seen, ""))
        return seen

    def _read_inputs(self, address: str) -> Inputs:
        name = address.partition(":")[2]
        task = Task(Kind.INPUTS, address, label=f"An input of {name}", timeout=self.settings.timeout)
        stored = self.freshness.find(task.id, accepts=lambda result: not values.loads(result.value)["tokens"])
        outcome = None if stored else self.run(task)
        declared: dict[str, Any] = values.loads(stored.value if stored else outcome.value if outcome else "")
        links = [each for each in declared["paths"] if urls.is_url(each)]
        files = [each for path in declared["paths"] if path not in links for each in self._files(name, path)]
        if links:
            about_to_wait()
        tokens = declared["tokens"] + [urls.version(link, name) for link in links]
        hosts = {urlsplit(link).hostname or "" for link in links} | (
            outcome.report.files.hosts if outcome else set()
        )
        found = [(str(each), self.present.current(each)) for each in files]
        return Inputs(digest([tokens, found]), files, frozenset(hosts))

    def _files(self, name: str, path: str) -> list[Dependency]:
        if not (self.settings.root / path).exists():
            raise LabError(
                f"{name} declares the input {path!r}, which is no file, folder or http(s) URL. "
                "For a database, give a function that returns its version."
            )
        folders, files = self.present.folders.within(self.settings.root / path)
        found = [Dependency(On.DATA, each) for each in folders] + [
            Dependency(On.FILE, each) for each in files
        ]
        return sorted(found, key=_walking_order)


def _walking_order(dependency: Dependency) -> list[tuple[bool, str]]:
    """A folder, then its files, then the folders in it."""
    parts = dependency.subject.split("/")
    return [(dependency.kind == On.DATA or index < len(parts) - 1, part) for index, part in enumerate(parts)]
