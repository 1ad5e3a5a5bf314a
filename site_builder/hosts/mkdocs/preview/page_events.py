"""What the preview adds to each page as it is built, and what it notes about it."""

import re
from typing import Any

from jinja2 import Environment
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.plugins import BasePlugin, CombinedEvent, event_priority
from mkdocs.structure.files import Files
from mkdocs.structure.nav import Navigation
from mkdocs.structure.pages import Page

from site_builder.hosts.mkdocs import internals
from site_builder.hosts.mkdocs.preview.opened_files import OpenedFiles
from site_builder.renderers.html.markup import markup
from site_builder.sources.digests import digest

STATE_URL = "/live-lab/state"
VERSION_SLOT = "live-lab-version-slot"
PROGRESS = re.compile(r'<progress[^>]*>[^<]*|<span class="ll-count">[^<]*')  # which moves with no reload


class PageEvents(BasePlugin):  # type: ignore[type-arg, no-untyped-call]
    """A second plugin, which joins each build of the preview."""

    def __init__(self) -> None:
        self.steps: internals.BuildSteps | None = None  # of the last build that came far enough
        self.versions: dict[str, str] = {}  # a hash of each page, by its path in the built site
        self.files_read: dict[str, set[str]] = {}  # while converting each page, by its path in docs
        self.search_entries: dict[str, dict[str, list[Any]]] = {}  # by plugin, then by page
        self._opened = OpenedFiles()
        self._entry_counts: dict[str, int] = {}

    def join(self, config: MkDocsConfig) -> None:
        self.files_read, self.search_entries = {}, {}
        config.plugins["live-lab-preview"] = self

    def on_nav(self, nav: Navigation, /, **_: Any) -> None:
        self._nav = nav

    def on_env(self, env: Environment, /, *, config: MkDocsConfig, files: Files) -> None:
        self.steps = internals.BuildSteps(config, files, self._nav, env)

    @event_priority(-100)
    def on_page_markdown(self, markdown: str, /, **_: Any) -> None:
        self._opened.start()

    @event_priority(200)
    def _note_files_read(self, html: str, /, *, page: Page, **_: Any) -> None:
        self.files_read[page.file.src_uri] = self._opened.stop()

    def _add_updater(self, html: str, /, *, page: Page, **_: Any) -> str:
        """In the content, which is all that instant navigation replaces."""
        return html + _updater(page)

    on_page_content = CombinedEvent(_note_files_read, _add_updater)

    @event_priority(100)
    def _count_search_entries(self, context: Any, /, *, config: MkDocsConfig, **_: Any) -> None:
        self._entry_counts = {
            name: len(internals.search_entries(plugin))
            for name, plugin in config.plugins.items()
            if internals.is_search(plugin)
        }

    @event_priority(-100)
    def _note_search_entries(self, context: Any, /, *, page: Page, config: MkDocsConfig, **_: Any) -> None:
        for name, count in self._entry_counts.items():
            added = internals.search_entries(config.plugins[name])[count:]
            self.search_entries.setdefault(name, {})[page.file.src_uri] = added

    on_page_context = CombinedEvent(_count_search_entries, _note_search_entries)

    @event_priority(100)
    def on_post_page(self, output: str, /, *, page: Page, config: MkDocsConfig) -> str:
        if VERSION_SLOT not in output:  # its template does not show its content
            output = output.replace("</body>", f"{_updater(page)}</body>", 1)
        version = digest(PROGRESS.sub("", output).encode(errors="replace"))
        self.versions[page.file.dest_uri] = version
        return output.replace(VERSION_SLOT, version)


def _updater(page: Page) -> str:
    """The element that keeps an open page up to date; see preview.js."""
    return markup("status/preview.html", page=page.file.dest_uri, version=VERSION_SLOT, state=STATE_URL)
