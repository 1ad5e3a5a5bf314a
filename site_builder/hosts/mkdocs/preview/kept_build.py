"""The last whole build, brought up to date a page at a time.

A page takes three steps: its template is rendered, its Markdown is converted, and it is written in the theme.
An edit renders the pages that it touches. The other two steps wait until somebody asks for the page, or for
what it gives to others: its title, which the navigation shows, and its entries in the search index.
"""

import re
from collections import deque
from collections.abc import Iterable
from pathlib import Path

from mkdocs.structure.files import InclusionLevel

from site_builder.hosts import diff
from site_builder.hosts.edition import Edition
from site_builder.hosts.mkdocs import internals
from site_builder.hosts.mkdocs.adapter import source_of
from site_builder.hosts.mkdocs.preview.edits import Edits, edits_of
from site_builder.hosts.mkdocs.preview.page_events import PageEvents
from site_builder.hosts.publishing import Publisher
from site_builder.hosts.rendered_site import RenderedSite
from site_builder.templating.document import Document

SUMMARIES = ("search/search_index.json", diff.NUMBERS)  # the files that every page adds to
# A heading with no tag, which only assignments precede. No result can change the title that it gives.
FIXED_HEADING = re.compile(r"(?:\s*\{%-? *set [^=%]*=[^%]*%\})*\s*# [^{\n]*(?:\n|$)")


class KeptBuild:
    def __init__(self, steps: internals.BuildSteps, events: PageEvents, rendered_site: RenderedSite) -> None:
        self._steps, self._events, self._site = steps, events, rendered_site
        self._config = steps.config
        self._edition: Edition = next(iter(rendered_site.editions.values()))
        self._page_files = list(steps.files.documentation_pages(inclusion=InclusionLevel.is_in_serve))
        self._pages = {file.src_uri: file.page for file in self._page_files if file.page}
        self._page_at = {file.dest_uri: file.src_uri for file in self._page_files}
        self._templates = {*self._config.theme.static_templates, *self._config.extra_templates}
        self._publisher = Publisher(Path(self._config.site_dir))
        self._live_titles = set(filter(self._has_live_title, self._pages))
        self._doubtful_titles: set[str] = set()  # the pages to convert before the navigation is shown
        self._backlog: deque[str] = deque()  # the pages to render next
        self._unindexed: set[str] = set()  # the pages whose entries in the search index are old
        self._current = {*self._page_at, *self._templates, *SUMMARIES}  # the built files that are up to date

    # Changes

    def edits_of(self, changed: set[str]) -> Edits | None:
        return edits_of(changed, self._steps, self._events.files_read, self._site.session.settings.lab_dir)

    def follow(self, edits: Edits) -> None:
        """Takes in these edits, and any to the lab or to an included file."""
        lab_changed = self._site.outdated()
        including = self._edition.with_changed_includes()
        if not (edits.any_file or lab_changed or including):
            return
        if lab_changed:
            self._site.renew_session()
        for file in edits.static_files:
            file.copy_file()
        for path in edits.pages:
            self._read(path)
        reading_host = [path for path, entry in self._edition.entries.items() if entry.rendered.reads_host]
        for path in including + (reading_host if edits.pages else []):  # `page` leads to other pages too
            self._render(path)
        for path in edits.readers:
            self._invalidate(path)
        self._invalidate_all()
        for path in edits.pages:  # now, so that a broken link is reported as it is saved
            self._update_page(path)
            self._check_anchors(path)

    def render_next(self) -> bool:
        """Renders one page that is behind the lab, which starts its trials. False if there is none."""
        self._backlog = self._backlog or deque(self._behind(self._edition.entries))
        if not self._backlog:
            return False
        for path in self._behind([self._backlog.popleft()]):
            self._render(path)
        if not self._backlog:  # links to listings, and the numbers of figures, may have changed
            self._invalidate_all()
        return True

    # Requests

    def advance(self, built_file: str) -> bool:
        """Takes a step towards an up-to-date file of the built site, and says whether it is reached."""
        if built_file in self._page_at:
            self._update_page(self._page_at[built_file])
        elif built_file in SUMMARIES:
            return self._advance_summaries()
        elif (name := built_file.removesuffix(".gz")) in self._templates:
            self._update_template(name)
        elif "404.html" in self._templates and not Path(self._config.site_dir, built_file).exists():
            self.advance("404.html")
        return True

    def _update_page(self, path: str) -> None:
        page = self._pages[path]
        if self._behind([path]):
            self._render(path)
        self._update_titles(except_for=path)
        if page.file.dest_uri in self._current:
            return
        self._convert(path)
        self._steps.write(page, self._page_files)
        if entry := self._edition.entries.get(path):
            self._publisher.write(entry.rendered.page.files)
        self._unindexed.discard(path)
        self._current.add(page.file.dest_uri)

    def _update_template(self, name: str) -> None:
        self._update_titles()
        if name not in self._current:
            self._steps.write_template(name)
            self._current.add(name)

    def _advance_summaries(self) -> bool:
        if self._unindexed:
            self._index(self._unindexed.pop())
            return False
        if self.render_next():
            return False
        if not self._current.issuperset(SUMMARIES):
            self._write_search_index()
            self._publisher.write_numbers([entry.rendered.page for entry in self._site.entries])
            self._current.update(SUMMARIES)
        return True

    def _index(self, path: str) -> None:
        if self._behind([path]):
            self._render(path)
        self._convert(path)
        self._steps.index(self._pages[path])
        self._unindexed.discard(path)

    def _write_search_index(self) -> None:
        for name, by_page in self._events.search_entries.items():
            plugin = self._config.plugins[name]
            internals.search_entries(plugin)[:] = [entry for path in self._pages for entry in by_page[path]]
            plugin.on_post_build(config=self._config)

    def _update_titles(self, except_for: str | None = None) -> None:
        for path in self._behind(self._live_titles):
            self._render(path)
        for path in self._doubtful_titles - {except_for}:
            self._convert(path)

    # The steps of one page

    def _read(self, path: str) -> None:
        if path in self._edition.entries:
            source = source_of(self._pages[path].file, self._config)
            self._edition.render(path, source, self._site.session)
        self._invalidate(path)
        self._doubtful_titles.add(path)

    def _render(self, path: str) -> None:
        self._edition.render(path, self._edition.entries[path].source, self._site.session)
        self._invalidate(path)

    def _convert(self, path: str) -> None:
        page = self._pages[path]
        before = page.title, page.meta
        self._steps.convert(page)
        if (page.title, page.meta) != before:  # the navigation may show the front matter too, as an icon
            self._current.clear()
        self._doubtful_titles.discard(path)
        self._live_titles.discard(path)
        if self._has_live_title(path):
            self._live_titles.add(path)

    def _invalidate(self, path: str) -> None:
        self._current -= {self._pages[path].file.dest_uri, *SUMMARIES}
        self._unindexed.add(path)
        if path in self._live_titles:
            self._doubtful_titles.add(path)

    def _invalidate_all(self) -> None:
        """Any page is written again when it is asked for, as a theme may show anything of any other."""
        self._current.clear()
        for path, entry in self._edition.entries.items():
            if entry.depends_on_other_pages:
                self._invalidate(path)

    def _check_anchors(self, path: str) -> None:
        """Warns of the broken links to a heading that this page holds, or that lead to it."""
        edited = self._pages[path]
        for page in self._pages.values():
            if page is edited or edited.file in (page.links_to_anchors or ()):
                level = self._config.validation.links.anchors
                page.validate_anchor_links(files=self._steps.files, log_level=level)

    # Questions

    def _behind(self, paths: Iterable[str]) -> list[str]:
        entries, session = self._edition.entries, self._site.session
        return [path for path in paths if path in entries and entries[path].is_behind(session)]

    def _has_live_title(self, path: str) -> bool:
        """Whether anything but an edit to the page itself may change its title."""
        entry = self._edition.entries.get(path)
        if internals.has_title_from_nav(self._pages[path]):
            return False
        if entry is None:  # it is no template, but an extension may paste a heading in
            return True
        if not isinstance(entry.source, str):  # a notebook
            return False
        document = Document.parse(entry.source)
        if "title" in document.meta:
            return "{" in str(document.meta["title"])
        return not FIXED_HEADING.match(document.body)
