"""All the pages of a site, rendered against one lab so that their missing trials run together."""

from __future__ import annotations

import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path

from site_builder.engine.session import Session
from site_builder.hosts.console import Console
from site_builder.hosts.notebooks.reading import Notebook
from site_builder.hosts.notebooks.rendering import RenderedNotebook, render_notebook
from site_builder.sources.digests import Signature, signature
from site_builder.templating.page import Site
from site_builder.templating.pipeline import Pipeline
from site_builder.templating.rendered_page import RenderedPage

Source = str | Notebook  # a Markdown page is its text, as saved

IDLE_SHARE = 4  # while trials run, rendering rests this many times as long as it works


@dataclass(frozen=True)
class Entry:
    source: Source
    rendered: RenderedPage | RenderedNotebook
    settled: int  # the lab's count when rendering began
    included: dict[Path, Signature | None]

    def outdated(self) -> bool:
        return any(signature(path) != before for path, before in self.included.items())


class RenderedSite:
    def __init__(
        self, site: Site, open_session: Callable[[], Session], *, convert_notebooks: bool = True
    ) -> None:
        self.site, self.session = site, open_session()
        self.entries: dict[str, Entry] = {}
        self._open_session, self._convert_notebooks = open_session, convert_notebooks
        self._renderer = Pipeline(site)
        self._rest_until, self._has_read, self._is_second_try = 0.0, False, False

    @property
    def pages(self) -> dict[str, RenderedPage]:
        parts = self._parts()
        return {
            path: RenderedPage(entry.rendered.page, "") if path in parts else entry.rendered
            for path, entry in self.entries.items()
            if isinstance(entry.rendered, RenderedPage)
        }

    @property
    def pending(self) -> list[str]:
        return [path for path, entry in self.entries.items() if entry.rendered.pending]

    @property
    def errors(self) -> list[str]:
        """A faulty file that several pages include is reported once."""
        parts = self._parts()
        found = (entry.rendered.errors for path, entry in self.entries.items() if path not in parts)
        return list(dict.fromkeys(error for errors in found for error in errors))

    def move_to(self, site: Site) -> None:
        """Forgets all renderings, but keeps the lab and the trials that it runs."""
        self.site, self._renderer, self.entries = site, Pipeline(site), {}

    def read(self, sources: Mapping[str, Source]) -> None:
        """Takes these as the site's pages. Renders those that are new, changed or faulty."""
        if self._has_read and self.outdated():
            self._renew_session()
        known, self.entries, self._has_read = self.entries, {}, True
        for path, source in sources.items():
            old = known.get(path)
            if old and old.source == source and not (old.rendered.errors or old.outdated()):
                self.entries[path] = old
            else:
                self.render(path, source)
        self.catch_up()

    def render(self, path: str, source: Source) -> None:
        settled = self.session.settled
        rendered: RenderedPage | RenderedNotebook
        if isinstance(source, Notebook):
            rendered = render_notebook(source, self.session, self.site, convert=self._convert_notebooks)
        else:
            rendered = self._renderer.render(path, source, self.session)
        self.entries[path] = Entry(
            source, rendered, settled, {file: signature(file) for file in rendered.included}
        )

    def outdated(self) -> bool:
        """Whether the lab on disk is no longer the one that the pages show."""
        return self.session.outdated() or (
            self.session.mixes_versions and not self._is_second_try and self.session.wait(0)
        )

    def behind(self) -> list[str]:
        """The pages that wait for results, of which some may have landed since."""
        return [path for path in self.pending if self.entries[path].settled != self.session.settled]

    def catch_up(self) -> bool:
        for path in (paths := self.behind()):
            self.render(path, self.entries[path].source)
        return bool(paths)

    def complete(self, console: Console) -> None:
        """Waits for all results. A page may ask for more once it has the first, so it renders on the way."""
        self._settle(console)
        if self.session.mixes_versions:
            console.report("A file was saved while trials ran. Checking the results once more.")
            sources = {path: entry.source for path, entry in self.entries.items()}
            self._renew_session()
            self.read(sources)
            self._settle(console)

    def _parts(self) -> set[str]:
        """Pages that work only where another includes them, which reports their faults. They stay as is."""
        if not any(entry.rendered.errors for entry in self.entries.values()):
            return set()
        files = {path: (self.site.docs_dir / path).resolve() for path in self.entries}
        uses = {path: {file.resolve() for file in entry.included} for path, entry in self.entries.items()}
        included = set().union(*uses.values())
        parts = set().union(*(uses[path] for path in uses if files[path] not in included))
        return {
            path for path, entry in self.entries.items() if entry.rendered.errors and files[path] in parts
        }

    def _settle(self, console: Console) -> None:
        console.wait(self.session, self._catch_up_gently)
        while self.catch_up():
            console.wait(self.session, self._catch_up_gently)

    def _catch_up_gently(self) -> None:
        if (start := time.monotonic()) > self._rest_until and self.catch_up():
            self._rest_until = time.monotonic() + IDLE_SHARE * (time.monotonic() - start)

    def _renew_session(self) -> None:
        self.session.close()
        self._is_second_try = not self.session.outdated()  # trials that write into the lab are always torn
        self.session, self.entries, self._has_read = self._open_session(), {}, False
