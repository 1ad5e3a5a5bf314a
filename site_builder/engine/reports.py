"""What a worker sends back: a task's value, and all that the task was seen to use.

A file is named by its path from the project's root, by "~/…" within the home folder's hidden folders, and
elsewhere as the task named it.
"""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

from site_builder.engine.dependencies.dependency import Trace
from site_builder.errors import TaskFailed


class Status(NamedTuple):
    """What `stat` tells of a path."""

    sort: str  # "file", "folder" or "special"
    size: int
    mtime: int


class Output(NamedTuple):
    digest: str
    was_missing: bool  # the task looked for the file, and made it when it was not there
    is_download: bool
    was_read: bool = False  # by the task, after writing it


@dataclass
class FileReport:
    """Files, programs and hosts. None stands for what was not there."""

    read: dict[str, str | None] = field(default_factory=dict)
    tested: dict[str, Status | None] = field(default_factory=dict)
    listed: dict[str, list[str] | None] = field(default_factory=dict)
    searched: dict[str, list[str] | None] = field(default_factory=dict)  # listed by a child, for modules
    links: dict[str, str | None] = field(default_factory=dict)
    imported: set[str] = field(default_factory=set)  # those in `read` that a child imported as modules
    outputs: dict[str, Output] = field(default_factory=dict)
    changed: set[str] = field(default_factory=set)  # outputs, logs, and what was made or removed
    appended: set[str] = field(default_factory=set)  # those among them that it only added to
    programs: dict[str, str | None] = field(default_factory=dict)
    packages: set[str] = field(default_factory=set)  # whose files were opened
    hosts: set[str] = field(default_factory=set)
    notes: list[tuple[str, ...]] = field(default_factory=list)  # from forked children
    has_children: bool = False
    is_complete: bool = True  # False where native code and children cannot be watched


@dataclass
class Report:
    modules: dict[str, bool] = field(default_factory=dict)  # project modules asked for: whether each loaded
    ran: set[str] = field(default_factory=set)
    ran_on_import: set[str] = field(default_factory=set)  # while the task's own module was imported
    called_back: set[str] = field(default_factory=set)  # the functions in `ran` that a library called
    fetched: set[str] = field(default_factory=set)
    annotated: set[str] = field(default_factory=set)  # modules whose annotations a library read
    forks_imports: set[str] = field(default_factory=set)  # project modules that its forks looked for
    late_imports: list[str] = field(default_factory=list)  # parts of libraries that were loaded before it
    scripts: list[str] = field(default_factory=list)
    seen: Trace = field(default_factory=dict)  # variables, packages, steps and results, in order of use
    own_variables: set[str] = field(default_factory=set)  # those that the project's own code read
    path_variables: set[str] = field(default_factory=set)  # those that held an absolute path
    given: set[str] = field(default_factory=set)  # texts in its arguments, which may be paths
    written_on_import: set[str] = field(default_factory=set)
    makers: dict[str, str] = field(default_factory=dict)  # by file, a function that alone decides its content
    in_place: dict[str, str] = field(default_factory=dict)  # steps computed as plain calls, and why
    copied_environment: bool = False
    has_native_code: bool = False
    footprint: str = ""  # what importing its module did to the process
    files: FileReport = field(default_factory=FileReport)


class Tolerated(NamedTuple):
    """An exception that its experiment tolerates."""

    name: str
    message: str
    classes: list[str]  # its class and that class's bases, dotted


@dataclass
class Outcome:
    report: Report
    value: str = ""  # JSON
    error: TaskFailed | None = None
    failure: Tolerated | None = None
    seconds: float = 0
    content: str = ""  # for a step: a digest that equal values share
    forwarded: Any = None  # on a cluster: the variables that its process was given
    is_last: bool = False  # its worker takes no other task


@dataclass(frozen=True)
class Ended:
    """A task's process ended before the task did."""

    status: int  # an exit status, or minus a signal's number
