"""The pages that a site has in one language, each as it was last rendered."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from site_builder.engine.session import Session
from site_builder.hosts.notebooks.reading import Notebook
from site_builder.hosts.notebooks.rendering import RenderedNotebook, render_notebook
from site_builder.sources.digests import Signature, signature
from site_builder.templating.page import Site
from site_builder.templating.pipeline import Pipeline
from site_builder.templating.references import References
from site_builder.templating.rendered_page import RenderedPage

Source = str | Notebook  # a Markdown page is its text, as saved


@dataclass(frozen=True)
class PageEntry:
    """One rendering of a page, and what it was made from."""

    source: Source
    rendered: RenderedPage | RenderedNotebook
    session: Session
    settled: int  # how many of the session's requests had been answered when rendering began
    included: dict[Path, Signature | None]

    @property
    def depends_on_other_pages(self) -> bool:
        """Whether its words may: it cites a figure's number, or has a fault that an including page mends."""
        return bool(self.rendered.errors or self.rendered.page.ids.references)

    def includes_changed(self) -> bool:
        return any(signature(path) != before for path, before in self.included.items())

    def is_behind(self, session: Session) -> bool:
        """Whether it shows an older version of the lab, or waits for results that may have landed since."""
        if self.session is not session:
            return self.rendered.changed
        return self.rendered.pending and self.settled != session.settled


class Edition:
    """`languages` names the pages whose prose is not in the site's language, such as untranslated ones."""

    def __init__(self, site: Site, languages: Mapping[str, str], *, convert_notebooks: bool) -> None:
        self.site, self.languages = site, languages
        self.entries: dict[str, PageEntry] = {}
        self._convert_notebooks = convert_notebooks
        self._pipelines: dict[str, Pipeline] = {}  # by language
        self._references: References | None = None
        self._fragments: set[str] | None = None

    @property
    def pages(self) -> dict[str, RenderedPage]:
        """The Markdown pages, without the notebooks."""
        return {path: page for path in self.entries if (page := self.page(path))}

    @property
    def references(self) -> References:
        if self._references is None:
            self._references = References(rendered.page for rendered in self.pages.values())
        return self._references

    @property
    def errors(self) -> list[str]:
        shown = (entry for path, entry in self.entries.items() if not self._is_fragment(path))
        errors = [error for entry in shown for error in entry.rendered.errors]
        is_whole = not any(entry.rendered.pending for entry in self.entries.values())
        return [str(error) for error in errors + (self.references.errors if is_whole else [])]

    def page(self, path: str) -> RenderedPage | None:
        """None for a notebook, and for a page that is not ours."""
        entry = self.entries.get(path)
        if entry is None or not isinstance(entry.rendered, RenderedPage):
            return None
        if self._is_fragment(path):
            return RenderedPage(entry.rendered.page, "")  # which the host leaves as it is saved
        return entry.rendered

    def read(self, site: Site, sources: Mapping[str, Source], session: Session) -> None:
        """Takes these as the pages, and renders those that are new, changed or faulty.

        `site` equals the last one, but brings this build's `config` and `page`.
        """
        self.site = site
        for language, pipeline in self._pipelines.items():
            pipeline.site = replace(site, language=language)
        known, self.entries = self.entries, {}
        self._references = self._fragments = None
        for path, source in sources.items():
            old = known.get(path)
            if old and old.source == source and _still_holds(old, session):
                self.entries[path] = old
            else:
                self.render(path, source, session)

    def render(self, path: str, source: Source, session: Session) -> None:
        settled = session.settled
        pipeline = self._pipeline(self.languages.get(path, self.site.language))
        rendered: RenderedPage | RenderedNotebook
        if isinstance(source, Notebook):
            rendered = render_notebook(source, session, pipeline.site, convert=self._convert_notebooks)
        else:
            rendered = pipeline.render(path, source, session)
        included = {file: signature(file) for file in rendered.included}
        self.entries[path] = PageEntry(source, rendered, session, settled, included)
        self._references = self._fragments = None

    def behind(self, session: Session) -> list[str]:
        """The pages to render again. A trial may have written a file that one of them includes."""
        entries = self.entries.items()
        return [path for path, entry in entries if entry.is_behind(session) or entry.includes_changed()]

    def with_changed_includes(self) -> list[str]:
        return [path for path, entry in self.entries.items() if entry.includes_changed()]

    def _pipeline(self, language: str) -> Pipeline:
        if language not in self._pipelines:
            self._pipelines[language] = Pipeline(replace(self.site, language=language))
        return self._pipelines[language]

    def _is_fragment(self, path: str) -> bool:
        """Whether the page fails on its own, but is included by another page, which gives it its names.

        Any real fault in a fragment is reported by the page that includes it.
        """
        if not self.entries[path].rendered.errors:
            return False
        if self._fragments is None:
            self._fragments = self._included_pages()
        return path in self._fragments

    def _included_pages(self) -> set[str]:
        """The pages that a top page includes. A top page is one that no page includes, so is in no cycle."""
        page_at = {self.site.docs_dir / path: path for path in self.entries}
        includes = {
            path: {page_at[file] for file in entry.included if file in page_at}
            for path, entry in self.entries.items()
        }
        included_anywhere = set().union(*includes.values())
        top_pages = includes.keys() - included_anywhere
        return set().union(*(includes[path] for path in top_pages))


def _still_holds(entry: PageEntry, session: Session) -> bool:
    if entry.rendered.errors or entry.rendered.reads_host:
        return False
    return not (entry.is_behind(session) or entry.includes_changed())
