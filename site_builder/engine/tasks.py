"""What the build asks of a worker, and what comes back."""

import enum
from dataclasses import dataclass, field
from typing import Any

from site_builder.sources.digests import digest
from site_builder.sources.module import Module

Trace = dict[str, str | None]  # all that a result depended on: digests by "kind subject"
UNSURE = "?"  # a digest that nothing matches, so that the result is used once and not again


class Kind(enum.StrEnum):
    TRIAL = "trial"
    STEP = "step"
    CALL = "call"
    NOTEBOOK = "notebook"
    # The rest only import the lab and look at it.
    DESCRIBE = "describe"
    CONSTANT = "constant"
    INPUTS = "inputs"
    LOAD = "load"

    @property
    def computes(self) -> bool:
        return self in (Kind.TRIAL, Kind.STEP, Kind.CALL, Kind.NOTEBOOK)


@dataclass(frozen=True)
class Task:
    kind: Kind
    address: str  # "module:name", or a notebook's path
    key: str = "-"  # stands for the arguments
    arguments: Any = None
    label: str = ""  # for messages
    alone: bool = False
    timeout: float | None = None
    has_inputs: bool = False

    @property
    def seed(self) -> int:
        return int(digest([self.address.rpartition(":")[2], self.key])[:8], 16)


@dataclass(frozen=True)
class Start:
    """All that a new worker is told."""

    root: str
    project_path: list[str]  # goes first on the import path
    store: str
    modules: dict[str, Module]  # the lab; a worker asks for the rest
    low_priority: bool = False
    remote: bool = False


@dataclass
class Report:
    """What one task touched."""

    modules: dict[str, bool] = field(default_factory=dict)  # project modules asked for: whether each loaded
    ran: set[str] = field(default_factory=set)
    fetched: set[str] = field(default_factory=set)
    scripts: list[str] = field(default_factory=list)
    seen: Trace = field(default_factory=dict)  # files, variables, packages, steps, results
    given: set[str] = field(default_factory=set)  # texts in its arguments, which may be paths
    wrote: set[str] = field(default_factory=set)
    compiled: set[str] = field(default_factory=set)  # libraries with native code
    child_environment: Trace | None = None  # set if it started a process
    native: bool = False  # it loaded native code of the project's own
    spoiled: bool = False  # the worker cannot be made clean again


@dataclass(frozen=True)
class Outcome:
    value: str  # JSON
    error: str | None
    report: Report
