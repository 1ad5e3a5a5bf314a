"""A worker's questions about steps, and the build's answers."""

from typing import NamedTuple

from site_builder.engine.dependencies.dependency import Dependency
from site_builder.engine.tasks import Task


class StepCall(NamedTuple):
    """A call of a step, with what its caller has done to files so far."""

    task: Task
    changed: dict[str, bool]  # by the caller itself since its last such call, and whether only appended to
    named: set[str]  # texts in the arguments, which native code may have written to unseen
    writers: list[Dependency]  # the steps with outputs that it has called, the latest last
    is_repeat: bool


class Supplied(NamedTuple):
    """The value of one call of a step."""

    identity: str
    file: str  # from the cache folder
    variables: frozenset[str]  # those that it read
    writes: bool  # it has outputs, or one of its own steps has
    other_file: str  # one that it read, and that is different for this caller
    watched: dict[str, bool]  # those of `changed` that it has used, which the next call must name again


class Reads(NamedTuple):
    """What a step's code mentions."""

    globals: list[str]  # as "module:name"
    words: frozenset[str]  # in its strings, where the names of variables are
