"""Does once, before the forks, what libraries put off until their first use."""

import contextlib
import importlib
import sys
from typing import Any

# Stands among the names of modules for the search for plugins, which reads a file of each installed package.
ENTRY_POINTS = "entry points"


def preload(name: str) -> None:
    with contextlib.suppress(Exception):  # the task will meet the same fault, if it needs this
        if name == ENTRY_POINTS:
            _remember_entry_points()
        else:
            importlib.import_module(name)


def _remember_entry_points() -> None:
    metadata = vars(importlib.import_module("importlib.metadata"))
    search, path = metadata["entry_points"], list(sys.path)
    found = search()

    def entry_points(**selection: Any) -> Any:
        return found.select(**selection) if sys.path == path else search(**selection)

    metadata["entry_points"] = entry_points
