"""Which of an unfinished task's listings, and tests for a path, its checkpoints rest on."""

import os
import posixpath
from collections.abc import Iterable

from site_builder.engine.dependencies.dependency import UNSURE, Dependency, On, Trace, subjects
from site_builder.engine.dependencies.folders import with_folders
from site_builder.engine.dependencies.present import Present
from site_builder.engine.store.journal import CHANGED, LISTED, TESTED, Journal


def made_by_tasks(unfinished: Iterable[Journal], present: Present) -> set[str]:
    """All that tasks have changed, finished or not, and the folders around it."""
    changed = {path for each in unfinished for path in each.notes(CHANGED)}
    return present.folders.written_paths().union(*map(with_folders, changed))


def trace_of_looks(journal: Journal, entries: Trace, made: set[str], present: Present) -> Trace:
    """What tasks have `made` does not count. Outside the project, only the folders of files read do."""
    folders, disk = present.folders, present.disk
    read = {posixpath.dirname(path) for path in subjects(entries, On.FILE)}
    around_data = set().union(*map(with_folders, read))

    def counts(path: str) -> bool:
        if os.path.normpath(disk.absolute(path)).startswith(str(present.store.path)) or path.startswith("~/"):
            return False
        return not os.path.isabs(path) or path in around_data

    trace: Trace = {}
    for path, sort in journal.notes(TESTED).items():
        if path not in made and not os.path.isabs(path) and counts(path):
            trace[Dependency(On.EXISTS, path)] = sort
    for path, names in journal.notes(LISTED).items():
        if not counts(path):
            continue
        if path not in made and path != ".":
            trace[Dependency(On.LIST, path)] = folders.listing(path, names)
        elif folders.listing(path, names or [], made) != folders.listing(path, disk.names(path) or [], made):
            trace[Dependency(On.LIST, path)] = UNSURE
    return trace
