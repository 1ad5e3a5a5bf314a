"""The one kind of error that authors see."""

__lazy_modules__ = ["difflib"]  # the browser's Python lacks the keyword

from collections.abc import Iterable, Sequence
from difflib import get_close_matches


class LabError(Exception):
    """Something that the author can mend. The message says what is wrong, and what to do next.

    `file` and `line` say where, once that is known. The error prints as "file:line: message".
    """

    def __init__(self, message: str, file: str | None = None, line: int | None = None) -> None:
        super().__init__(message, file, line)
        self.message, self.file, self.line = message, file, line

    def __str__(self) -> str:
        if self.file is None:
            return self.message
        place = self.file if self.line is None else f"{self.file}:{self.line}"
        return f"{place}: {self.message}"


class TaskFailed(LabError):
    """The lab's code raised an exception. The message holds its traceback."""

    classes: Sequence[str] = ()  # the exception's class and that class's bases, dotted


def suggest(name: str, known: Iterable[str]) -> str:
    """A sentence that offers the near names, or a few of the known ones, with a space before it."""
    names = sorted(set(known))
    if near := get_close_matches(name, names):
        return f" Did you mean {' or '.join(map(repr, near))}?"
    return f" Known: {', '.join(names[:12])}{', …' if len(names) > 12 else ''}." if names else ""
