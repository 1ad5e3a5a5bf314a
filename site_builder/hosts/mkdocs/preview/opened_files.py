"""Sees which files a Markdown extension reads for a page, as `pymdownx.snippets` does."""

import os
import sys
import threading
from typing import Any


class OpenedFiles:
    """Make only one: Python cannot remove an audit hook."""

    def __init__(self) -> None:
        self._thread = threading.local()
        sys.addaudithook(self._audit)

    def start(self) -> None:
        self._thread.opened = set()

    def stop(self) -> set[str]:
        """The absolute paths of the files that this thread has opened since `start`, but for imports."""
        opened: set[str] = vars(self._thread).pop("opened", set())
        return opened

    def _audit(self, event: str, args: tuple[Any, ...]) -> None:
        if event == "open" and hasattr(self._thread, "opened") and not isinstance(args[0], int):
            is_import = sys._getframe(1).f_code.co_filename.startswith("<frozen importlib")
            if not is_import:
                self._thread.opened.add(os.path.abspath(os.fsdecode(args[0])))
