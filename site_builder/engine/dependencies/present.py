"""This build's view of everything that traces name. Each thing is looked at once."""

import os
import shutil
from collections.abc import Iterable
from functools import cached_property
from typing import TYPE_CHECKING

from site_builder.engine.dependencies.dependency import Dependency, On
from site_builder.engine.dependencies.disk import Disk
from site_builder.engine.dependencies.environment import Environment
from site_builder.engine.dependencies.folders import Folders, with_folders
from site_builder.engine.dependencies.kinds import KINDS, Nature
from site_builder.engine.settings import Settings
from site_builder.engine.store.cache import Store
from site_builder.sources.discovery import Catalogue, discover
from site_builder.sources.fingerprints.current import Fingerprints
from site_builder.sources.snapshot import Snapshot, relative

if TYPE_CHECKING:
    from site_builder.sources.fingerprints.format1 import Format1Fingerprints


class Present:
    def __init__(self, settings: Settings, snapshot: Snapshot, store: Store) -> None:
        self.settings, self.store = settings, store
        self.snapshot: Snapshot = snapshot
        self.code: Fingerprints = Fingerprints(snapshot, store.memo)
        self.disk: Disk = Disk(str(settings.root), store.hashes)
        self.folders: Folders = Folders(settings, self.disk, store.writers)
        self.environment: Environment = Environment(os.environ)
        self._view: dict[Dependency, str | None] = {}
        self._written: set[str] = set()  # by this build's tasks, with the folders around it
        self._differing: set[Dependency] = set()  # what a task found to be other than the view has it

    @cached_property
    def catalogue(self) -> Catalogue:
        return discover(self.code.origins)

    @cached_property
    def format1_code(self) -> Format1Fingerprints:
        from site_builder.sources.fingerprints.format1 import Format1Fingerprints

        return Format1Fingerprints(self.snapshot, self.store.memo)

    def current(self, dependency: Dependency) -> str | None:
        """Its digest when this build first looked. For kinds that take no work to read."""
        if dependency not in self._view or (self._written and self._is_written(dependency)):
            self._view[dependency] = self.look(dependency)
        return self._view[dependency]

    def look(self, dependency: Dependency) -> str | None:
        read = KINDS[dependency.kind].read
        assert read, f"{dependency} takes work to read"
        return read(self, dependency.subject)

    def program(self, name: str) -> str | None:
        return (path := shutil.which(name)) and self.disk.content(os.path.abspath(path))

    def saw(self, dependency: Dependency, found: str | None) -> None:
        """Takes note of what a task found."""
        if self._view.setdefault(dependency, found) != found:
            self._differing.add(dependency)

    def saw_a_change(self, dependency: Dependency) -> None:
        self._differing.add(dependency)

    def wrote(self, paths: Iterable[str]) -> None:
        for path in paths:
            name = relative(path, self.disk.root) if os.path.isabs(path) else path
            self._written.update([*with_folders(name), "."])

    @property
    def changed_meanwhile(self) -> list[Dependency]:
        """What was saved while tasks ran, so that their results may rest on two versions of it."""
        return sorted(each for each in self._differing.copy() if not self._is_written(each))

    def outdated(self) -> bool:
        """Whether a file that this build has looked at has changed since, by no task's doing."""
        files = (each for each in list(self._view) if KINDS[each.kind].nature is Nature.DATA)
        inputs = (each for each in files if not self._is_written(each))
        return any(self.look(each) != self._view[each] for each in inputs)

    def _is_written(self, dependency: Dependency) -> bool:
        if dependency.kind in (On.OTHERS, On.PROJECT_DATA):
            return bool(self._written)
        return dependency.subject in self._written and KINDS[dependency.kind].nature is Nature.DATA
