"""What the build asks of a worker."""

import enum
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from site_builder.sources.digests import digest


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


class TaskId(NamedTuple):
    kind: Kind
    address: str  # "module:name", or a notebook's path
    key: str  # stands for the arguments


@dataclass(frozen=True)
class Task:
    kind: Kind
    address: str
    key: str = "-"
    arguments: Any = None
    label: str = ""  # for messages
    alone: bool = False
    timeout: float | None = None
    has_inputs: bool = False
    gpus: int = 0
    tolerate: tuple[str, ...] = ()  # dotted names of exception classes
    preload: tuple[str, ...] = ()  # parts of libraries that a task like it has imported as it ran
    seed: int = 0
    journal: str = ""
    stamp: str = ""  # names the stored trace of the code that it may reach, in case it is interrupted
    seeded_as: tuple[str, str] | None = (
        None  # the name and key that it had, if it is checked after a renaming
    )

    @property
    def id(self) -> TaskId:
        return TaskId(self.kind, self.address, self.key)

    @property
    def module(self) -> str:
        """The project module that is imported before the task starts. A notebook has none."""
        return "" if self.kind == Kind.NOTEBOOK else self.address.partition(":")[0]

    def prepared(self, **fields: Any) -> Task:
        """With its seed and its journal's name, which the build works out more cheaply than a fork can."""
        seed = seed_from(self.seeded_as or [self.address.rpartition(":")[2], self.key])
        return replace(self, seed=seed, journal=digest(self.id), **fields)


@dataclass(frozen=True)
class Start:
    """All that a new worker is told."""

    root: str
    project_path: list[str]  # goes first on the import path
    store: str
    own_folders: tuple[str, ...]
    ignore_files: tuple[str, ...]
    low_priority: bool = False


def seed_from(names: object) -> int:
    return int(digest(names)[:8], 16)
