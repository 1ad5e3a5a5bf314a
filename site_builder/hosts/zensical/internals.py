"""All use of the private interfaces of Zensical. The bounds of the `zensical` extra guard this file."""

import atexit
import functools
import json
import sys
import threading
import time
from collections.abc import Mapping
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from typing import Any

from markdown import Markdown

EMPTY_CACHE_EVERY = 0.05  # seconds


@dataclass(frozen=True)
class Conversion:
    """The page that Zensical is converting."""

    config: Mapping[str, Any]
    _page: Any

    @classmethod
    def of(cls, md: Markdown) -> Conversion | None:
        """None under another host."""
        if "rendering_context" not in md.preprocessors:
            return None
        context: Any = md.preprocessors["rendering_context"]
        return cls(context.config, context.page)

    @property
    def path(self) -> str:
        return str(self._page.path)

    def set_title(self, title: str) -> None:
        self._page.meta["title"] = self._page.rendered_metadata_title = title


def is_serving() -> bool:
    return sys.argv[1:2] == ["serve"]


def notebook_options(config: Mapping[str, Any]) -> dict[str, Any] | None:
    """mkdocs-jupyter's options, if that plugin is listed. Zensical then draws notebooks itself."""
    plugin = config["plugins"].get("jupyter")
    return dict(plugin["config"]) if plugin and plugin["config"]["enabled"] else None


def draws_as_notebook(file: Path, options: Mapping[str, Any]) -> bool:
    return bool(import_module("zensical.compat.jupyter").matches(str(file), json.dumps(options)))


@functools.cache
def keep_cache_empty(root: Path) -> None:
    """Zensical would reuse its cached pages without asking any extension, whatever became of the code.

    They go as they are written, and not only at exit, which a server that is stopped never reaches.
    """

    def empty() -> None:
        for file in (root / ".cache").glob("[0-9]*"):
            if file.name.isdigit() and file.is_file():
                file.unlink(missing_ok=True)

    def keep_emptying() -> None:
        while True:
            empty()
            time.sleep(EMPTY_CACHE_EVERY)

    threading.Thread(target=keep_emptying, daemon=True).start()
    atexit.register(empty)
