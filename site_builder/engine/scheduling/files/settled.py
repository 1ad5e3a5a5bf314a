"""What a task's use of written files comes to, and the ways in which it can be wrong."""

from dataclasses import dataclass, field

from site_builder.engine.dependencies.dependency import Trace
from site_builder.engine.tasks import TaskId
from site_builder.errors import LabError

OR_IGNORE = "If the file changes no result, name it under `ignore_files` in mkdocs.yml."


@dataclass
class Settled:
    trace: Trace = field(default_factory=dict)
    handled: set[str] = field(default_factory=set)  # the paths that `trace` stands for
    to_remake: dict[TaskId, str] = field(default_factory=dict)  # tasks whose file it found missing or wrong
    overtaken: set[TaskId] = field(default_factory=set)  # those whose file changed after it was read
    shared: set[str] = field(default_factory=set)  # its own steps' files, of which it got another version


class OlderOutput(LabError):
    def __init__(self, label: str, path: str) -> None:
        super().__init__(
            f"{label} used {path}, which an earlier version of the code or its inputs wrote, so its result "
            "would not be that of today's code. Delete the file. To resume only from valid checkpoints, keep "
            f"them in workdir(). {OR_IGNORE}"
        )


class SharedOutput(LabError):
    def __init__(self, label: str, path: str) -> None:
        super().__init__(
            f"{label} reads {path}, which several calls of steps write, each in its own way. Steps run only "
            "once and side by side, so give each call its own file or folder, named by its arguments."
        )


class AlteredOutput(LabError):
    def __init__(self, label: str, path: str) -> None:
        super().__init__(
            f"{label} reads {path}, which one task writes and another then changes. Each runs only when it "
            f"has to, so write the changed version to a file of its own. {OR_IGNORE}"
        )
