"""Why a build failed. MkDocs logs the cause, and then raises an error that only says that it gave up."""

import contextlib
import logging
from collections.abc import Iterator

import click

LOGGERS = ("mkdocs", "properdocs")


class _Collector(logging.Handler):
    def __init__(self) -> None:
        super().__init__(logging.WARNING)
        self.messages: list[str] = []

    def emit(self, record: logging.LogRecord) -> None:
        self.messages.append(record.getMessage())


@contextlib.contextmanager
def complaints() -> Iterator[list[str]]:
    """Collects the warnings and errors that are logged meanwhile."""
    collector = _Collector()
    for name in LOGGERS:
        logging.getLogger(name).addHandler(collector)
    try:
        yield collector.messages
    finally:
        for name in LOGGERS:
            logging.getLogger(name).removeHandler(collector)


def explanation(error: BaseException, logged: list[str]) -> str:
    is_worded_for_authors = isinstance(error, click.ClickException)
    last_line = str(error) if is_worded_for_authors else f"{type(error).__name__}: {error}"
    return "\n\n".join([*logged, last_line])
