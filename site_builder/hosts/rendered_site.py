"""All the pages of a site, rendered against one session so that their missing trials run together."""

import time
from collections.abc import Callable, Mapping

from site_builder.engine.session import Session
from site_builder.hosts.console import Console
from site_builder.hosts.edition import Edition, PageEntry, Source
from site_builder.templating.option_keys import unused_keys
from site_builder.templating.page import Site

MOST_TRIES = 4
IDLE_SHARE = 4  # while trials run, rendering rests this many times as long as it works


class RenderedSite:
    def __init__(self, open_session: Callable[[], Session], *, convert_notebooks: bool = True) -> None:
        self.session = open_session()
        self.editions: dict[str, Edition] = {}  # by language, the site's main one first
        self._open_session, self._convert_notebooks = open_session, convert_notebooks
        self._rest_until = 0.0
        self._tries = 1  # sessions in a row whose results may have mixed two versions of a file

    @property
    def entries(self) -> list[PageEntry]:
        """Of all languages."""
        return [entry for edition in self.editions.values() for entry in edition.entries.values()]

    @property
    def pending(self) -> list[str]:
        """The paths of the pages that wait for results."""
        return [entry.rendered.page.path for entry in self.entries if entry.rendered.pending]

    @property
    def errors(self) -> list[str]:
        """A fault that several pages or languages share is reported once."""
        errors = list(dict.fromkeys(error for edition in self.editions.values() for error in edition.errors))
        if self._tries >= MOST_TRIES and (cause := self.session.mixes_versions):
            errors.append(
                f"In each of {MOST_TRIES} tries, {cause} while trials ran, so results may mix two versions. "
                "Build again once it is at rest, or name it under `ignore_files` if it changes no result."
            )
        return errors

    @property
    def warnings(self) -> list[str]:
        """Slips that leave the pages true. They can be told only once every page is whole."""
        if self.errors or self.pending:
            return self.session.warnings
        colors = {name for edition in self.editions.values() for name in edition.site.colors}
        pages = [entry.rendered.page.keys for entry in self.entries]
        return [*self.session.warnings, *map(str, unused_keys(pages, sorted(colors)))]

    @property
    def notices(self) -> list[str]:
        """Lines for the log of a finished build."""
        pages = [entry.rendered.page for entry in self.entries]
        return list(dict.fromkeys(notice for page in pages for notice in page.notices))

    def read(
        self, site: Site, sources: Mapping[str, Source], languages: Mapping[str, str] | None = None
    ) -> Edition:
        """Takes these as the pages in the site's language, and renders those that need it."""
        languages = languages or {}
        edition = self.editions.get(site.language)
        if edition is None or (edition.site, edition.languages) != (site, languages):
            edition = Edition(site, languages, convert_notebooks=self._convert_notebooks)
            self.editions[site.language] = edition
        edition.read(site, sources, self.session)
        return edition

    def outdated(self) -> bool:
        """Whether the lab on disk is no longer the one that the session shows."""
        if self.session.outdated():
            return True
        return bool(self.session.mixes_versions) and self._tries < MOST_TRIES and self.session.wait(0)

    def renew_session(self) -> None:
        """Ends the running trials, and reads the lab anew. Every page that uses it is then behind."""
        self.session.close()
        self._tries = self._tries + 1 if self.session.mixes_versions else 1
        self.session = self._open_session()

    def is_behind(self) -> bool:
        return any(entry.is_behind(self.session) for entry in self.entries)

    def includes_changed(self) -> bool:
        return any(entry.includes_changed() for entry in self.entries)

    def catch_up(self) -> bool:
        """Renders the pages that are behind, and says whether there were any."""
        behind = [(each, path) for each in self.editions.values() for path in each.behind(self.session)]
        for edition, path in behind:
            edition.render(path, edition.entries[path].source, self.session)
        return bool(behind)

    def complete(self, console: Console) -> None:
        """Waits for all results. A page may ask for more once it has the first, so it renders on the way."""
        self._wait_for_results(console)
        while (cause := self.session.mixes_versions) and self._tries < MOST_TRIES:
            console.report(f"While trials ran, {cause}. Checking the results once more.")
            self.renew_session()
            self._wait_for_results(console)

    def close(self) -> None:
        self.session.close()

    def _wait_for_results(self, console: Console) -> None:
        console.wait(self.session, self._catch_up_when_rested)
        while self.catch_up():
            console.wait(self.session, self._catch_up_when_rested)

    def _catch_up_when_rested(self) -> None:
        start = time.monotonic()
        if start > self._rest_until and self.catch_up():
            end = time.monotonic()
            self._rest_until = end + IDLE_SHARE * (end - start)
