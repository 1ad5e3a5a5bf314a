"""The one table of the kinds of dependency: how each is read now, and how its change is worded."""

import enum
from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from site_builder.engine.dependencies.dependency import TRACKER_VERSION, On
from site_builder.engine.reports import Status
from site_builder.sources import libraries
from site_builder.sources.digests import digest

if TYPE_CHECKING:
    from site_builder.engine.dependencies.present import Present


class Nature(enum.Enum):
    CODE = enum.auto()  # of the project
    DATA = enum.auto()  # files and folders
    MACHINE = enum.auto()  # versions and variables
    WORK = enum.auto()  # it takes a worker or other results to know, so the scheduler reads it


@dataclass(frozen=True)
class DependencyKind:
    nature: Nature
    read: Callable[[Present, str], str | None] | None
    wording: str = "{} changed"


def status_digest(kind: str, status: Status | None) -> str | None:
    """What a test for a path, or a look at its size or time, has told."""
    if status is None or kind == On.EXISTS or (kind == On.SIZE and status.sort != "file"):
        return status and status.sort
    return str(status.size if kind == On.SIZE else status.mtime)


def _status(kind: On) -> Callable[[Present, str], str | None]:
    return lambda now, path: status_digest(kind, now.disk.status(path))


def _others(now: Present, subject: str) -> str | None:
    address, _, folder = subject.partition("|")
    return now.folders.others(folder, now.disk.names(folder), address)


CODE, DATA, MACHINE, WORK = Nature
FILES_CHANGED = "the files in {} changed"

KINDS: dict[str, DependencyKind] = {
    On.BODY: DependencyKind(CODE, lambda now, function: now.code.body(function)),
    On.NAME: DependencyKind(CODE, lambda now, name: now.code.name(name)),
    On.NAMES: DependencyKind(CODE, lambda now, module: now.code.names(module)),
    On.METHODS: DependencyKind(CODE, lambda now, which: now.code.methods(which), "a class's methods changed"),
    On.CLASSES: DependencyKind(
        CODE, lambda now, module: now.code.classes(module), "the classes of {} changed"
    ),
    On.ANNOTATIONS: DependencyKind(
        CODE, lambda now, module: now.code.annotations(module), "an annotation in {} changed"
    ),
    On.EFFECTS: DependencyKind(
        CODE, lambda now, module: now.code.effects(module), "what {} does on import changed"
    ),
    On.CODE: DependencyKind(CODE, lambda now, module: now.code.code(module)),
    On.TEXT: DependencyKind(CODE, lambda now, module: now.code.text(module)),
    On.FILE: DependencyKind(DATA, lambda now, path: now.disk.content(path)),
    # A file that may have been read where that cannot be seen. It is never published.
    On.GUESS: DependencyKind(DATA, lambda now, path: now.disk.content(path)),
    # A file that was made because it was missing. It may be missing again.
    On.MADE: DependencyKind(DATA, lambda now, path: now.disk.output(path)),
    On.EXISTS: DependencyKind(DATA, _status(On.EXISTS)),
    On.SIZE: DependencyKind(DATA, _status(On.SIZE)),
    On.MTIME: DependencyKind(DATA, _status(On.MTIME), "the time of {} changed"),
    On.LINK: DependencyKind(DATA, lambda now, path: now.disk.link(path), "the link {} changed"),
    On.LIST: DependencyKind(
        DATA, lambda now, path: now.folders.listing(path, now.disk.names(path)), FILES_CHANGED
    ),
    On.OTHERS: DependencyKind(DATA, _others, FILES_CHANGED),
    On.MODULES: DependencyKind(
        DATA, lambda now, path: now.folders.modules(now.disk.names(path)), "the modules in {} changed"
    ),
    On.DATA: DependencyKind(DATA, lambda now, path: now.folders.data(path), FILES_CHANGED),
    On.PROJECT_DATA: DependencyKind(
        DATA, lambda now, _: now.folders.project_data(now.folders.project_files()), "a data file came or went"
    ),
    On.LOCATION: DependencyKind(
        MACHINE, lambda now, _: digest(now.disk.root), "the project moved, and a file outside it is read"
    ),
    On.ENV: DependencyKind(
        MACHINE, lambda now, name: now.environment.named(name), "the environment variable {} changed"
    ),
    On.SETTINGS: DependencyKind(
        MACHINE, lambda now, words: now.environment.spelled(words), "a setting in the environment changed"
    ),
    On.PYTHON: DependencyKind(MACHINE, lambda now, _: libraries.PYTHON, "Python's version changed"),
    On.IMPORT: DependencyKind(
        MACHINE, lambda now, name: now.snapshot.version(name), "the package {} changed"
    ),
    On.PACKAGE: DependencyKind(
        MACHINE, lambda now, name: libraries.installed_version(name), "the package {} changed"
    ),
    On.PROGRAM: DependencyKind(MACHINE, lambda now, name: now.program(name), "the program {} changed"),
    On.TRACKER: DependencyKind(
        MACHINE, lambda now, _: TRACKER_VERSION, "Live Lab now sees more of what tasks use"
    ),
    On.LOADS: DependencyKind(WORK, None, "importing its modules no longer does the same"),
    On.DECLARED: DependencyKind(WORK, None, "a declared input of {} changed"),
    On.HOST: DependencyKind(WORK, None, "it contacted {}, which is not declared"),
    On.STEP: DependencyKind(WORK, None, "the step {} changed"),
    On.RESULTS: DependencyKind(WORK, None, "the results of {} changed"),
    On.PRODUCT: DependencyKind(WORK, None, "{}, which another task writes, changed"),
}
