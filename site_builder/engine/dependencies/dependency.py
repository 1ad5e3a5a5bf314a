"""One thing that a result depends on, and a trace of them all."""

import enum
from collections.abc import Mapping
from typing import NamedTuple


class On(enum.StrEnum):
    """What a dependency is on. `kinds.py` says how each is read, and how its change is worded."""

    BODY = "body"
    NAME = "name"
    NAMES = "names"
    METHODS = "methods"
    CLASSES = "classes"
    ANNOTATIONS = "annotations"
    EFFECTS = "effects"
    CODE = "code"
    TEXT = "text"
    FILE = "file"
    GUESS = "guess"
    MADE = "made"
    EXISTS = "exists"
    SIZE = "size"
    MTIME = "mtime"
    LINK = "link"
    LIST = "list"
    OTHERS = "others"
    MODULES = "modules"
    DATA = "data"
    PROJECT_DATA = "project-data"
    LOCATION = "location"
    ENV = "env"
    SETTINGS = "settings"
    PYTHON = "python"
    IMPORT = "import"
    PACKAGE = "package"
    PROGRAM = "program"
    HOST = "host"
    TRACKER = "tracker"
    LOADS = "loads"
    DECLARED = "declared"
    STEP = "step"
    RESULTS = "results"
    PRODUCT = "product"


BY_CONTENT = (On.FILE, On.GUESS, On.MADE)  # the kinds whose digest is that of a file


class Dependency(NamedTuple):
    kind: str  # one of `On`, unless another release stored it
    subject: str = ""

    def __str__(self) -> str:
        return f"{self.kind} {self.subject}"


# Each dependency's digest, in order of use. None stands for a thing that was not there.
Trace = dict[Dependency, str | None]

UNSURE = "?"  # a digest that nothing matches, so that the result is used once and not again
DECLARED_HOST = "declared"
TRACKER_VERSION = "3"  # raise it when a fix must reach the results that are stored


def trace_to_json(trace: Trace) -> dict[str, str | None]:
    return {str(dependency): found for dependency, found in trace.items()}


def trace_from_json(entries: Mapping[str, str | None]) -> Trace:
    return {Dependency(*name.split(" ", 1)): found for name, found in entries.items()}


def subjects(trace: Trace, kind: On) -> list[str]:
    return [dependency.subject for dependency in trace if dependency.kind == kind]
