"""The stream of events that both watchers feed, and what a worker asks of either."""

import enum
from typing import Protocol

from site_builder.engine.reports import FileReport


class Action(enum.Enum):
    """What is about to be done to a path."""

    OPEN = enum.auto()
    TEST = enum.auto()
    LIST = enum.auto()
    SEARCH = enum.auto()  # listed by a child's Python, as it seems in search of modules
    READ_LINK = enum.auto()
    MAKE_FOLDER = enum.auto()
    MAKE_LINK = enum.auto()
    REMOVE = enum.auto()
    RUN = enum.auto()


class Mode(enum.StrEnum):
    """On whose behalf a thread acts."""

    TASK = "task"
    LIBRARY = "library"  # a library is being imported
    PAUSED = "paused"  # the worker itself, or Python in search of a module


class Watcher(Protocol):
    def pass_over(self, folders: tuple[str, ...]) -> None:
        """Says that imports from these folders need not be seen."""

    def set_mode(self, mode: Mode) -> None:
        """For the calling thread."""

    def begin(self, journal: str, stamp: str) -> None:
        """Starts a task. It has used all that was inherited."""

    def inherit(self) -> None:
        """Makes what has been seen so far count for every task."""

    def keep_journal(self) -> None:
        """From now on, writes what the task uses to its journal."""

    def note(self, *words: str) -> None:
        """Adds a line to the report's notes. It works in a forked child too."""

    def changes(self, since: int) -> list[tuple[str, bool]]:
        """From this place on, the list of what the task has written, made or removed. True marks a log."""

    def report(self) -> FileReport:
        """Also pauses the calling thread."""
