"""The MkDocs plugin: renders the whole site first, then hands MkDocs each page as it asks."""

import logging
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

import click
from jinja2 import Environment
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.exceptions import PluginError
from mkdocs.plugins import BasePlugin, CombinedEvent, event_priority
from mkdocs.structure.files import Files
from mkdocs.structure.pages import Page
lazy from mkdocs.livereload import LiveReloadServer

from site_builder.engine.session import Session
from site_builder.errors import LabError
from site_builder.hosts.console import Console, report_of
from site_builder.hosts.mkdocs import internals, languages, notebook_page
from site_builder.hosts.mkdocs.adapter import (
    collecting_new_files,
    project_of,
    read_sources,
    site_of,
    with_body,
)
from site_builder.hosts.mkdocs.compiled_theme import CompiledTheme
from site_builder.hosts.mkdocs.finishing import finish_html, finish_page
from site_builder.hosts.mkdocs.next_site import NextSite
from site_builder.hosts.notebooks import adoption
from site_builder.hosts.notebooks.rendering import RenderedNotebook
from site_builder.hosts.options import PluginOptions
from site_builder.hosts.publishing import publish
from site_builder.hosts.rendered_site import RenderedSite
from site_builder.renderers.html import assets, search
from site_builder.templating.rendered_page import RenderedPage
lazy from site_builder.hosts.mkdocs.preview.server import Preview

log = logging.getLogger("mkdocs.plugins.live_lab")

FIRST, LAST = 1000, -1000  # priorities beyond those of other plugins, which keep within 100 of zero


class LiveLabPlugin(BasePlugin):  # type: ignore[type-arg, no-untyped-call]
    """One instance lasts through all the builds of `mkdocs serve`, and keeps their session."""

    def __init__(self) -> None:
        self._dirty = False
        self._console = Console(log.info)
        self._rendered_site: RenderedSite | None = None
        self._next_site: NextSite | None = None
        self._depth = 0  # how many builds are under way, one inside the other
        self._preview: Preview | None = None  # under `serve`

    def load_config(self, options: dict[str, Any], config_file_path: str | None = None) -> Any:
        self._options = options
        self._depth = 0  # a new build begins, however the last one ended
        try:
            PluginOptions.parse(options)
        except LabError as error:
            raise click.ClickException(f"{Path(config_file_path or 'mkdocs.yml').name}: {error}") from None
        return super().load_config({}, config_file_path)

    def on_startup(self, *, command: str, dirty: bool) -> None:
        self._dirty = dirty
        # With --no-livereload nothing would ever replace a placeholder, so that waits as a build does.
        if command == "serve" and internals.has_live_reload():
            self._preview = _new_preview(whole_builds=dirty)

    @event_priority(FIRST)  # before other plugins note where the site goes
    def on_config(self, config: MkDocsConfig) -> None:
        self._depth += 1
        if self._depth > 1:
            return
        try:
            self._project = project_of(config, self._options)
        except LabError as error:
            raise PluginError(f"{Path(config.config_file_path).name}: {error}") from None
        config.extra_css[:0] = assets.STYLES  # first, so that the site's own styles win
        self._preview_scripts = self._preview.join(config) if self._preview else {}
        config.extra_javascript += [*assets.SCRIPTS, *self._preview_scripts]
        if not self._preview:
            self._next_site = NextSite(Path(config.site_dir), dirty=self._dirty)
            config.site_dir = str(self._next_site.folder)

    @event_priority(-10)  # after mkdocs-jupyter has claimed its notebooks
    def _adopt_notebooks(self, files: Files, /, *, config: MkDocsConfig) -> None:
        adoption.adopt(files, config, self._project.options)
        self._notebooks = {file.src_uri for file in files if isinstance(file, adoption.NotebookFile)}

    @event_priority(LAST)
    def _restore_notebooks(self, files: Files, /, *, config: MkDocsConfig) -> None:
        languages.restore_notebooks(files, config, self._notebooks)

    on_files = CombinedEvent(_adopt_notebooks, _restore_notebooks)

    @event_priority(LAST)  # by now, other plugins have added and dropped their pages
    def on_nav(self, nav: object, /, *, config: MkDocsConfig, files: Files) -> None:
        rendered_site = self._open_site()
        is_preview = self._preview is not None
        site = site_of(self._project, config, files, preview=is_preview)
        sources, self._unreadable = read_sources(self._project, config, files, drafts=is_preview)
        self._edition = rendered_site.read(site, sources, languages.untranslated(config, files))
        self._complete(rendered_site, files, config)
        for path, entry in self._edition.entries.items():
            if entry.rendered.changed:
                internals.mark_modified(files.src_uris[path])

    @event_priority(-50)  # after mkdocs-jupyter, whose `render` would run the notebook again
    def on_pre_page(self, page: Page, /, *, config: MkDocsConfig, files: Files) -> None:
        if isinstance(notebook := self._rendered(page), RenderedNotebook):
            internals.replace_conversion(page, lambda: notebook_page.fill_page(page, notebook, files, config))

    @event_priority(50)  # before other template engines, after plugins that paste files in
    def on_page_markdown(self, markdown: str, /, *, page: Page, config: MkDocsConfig, files: Files) -> str:
        assert self._rendered_site
        path = page.file.src_uri
        entry = self._edition.entries.get(path)
        if not (entry and isinstance(entry.source, str)):
            return markdown
        if (text := with_body(entry.source, markdown)) != entry.source:
            self._edition.render(path, text, self._rendered_site.session)
            self._complete(self._rendered_site, files, config)
        rendered = self._edition.page(path)
        assert rendered
        if rendered.title is not None:
            page.meta["title"] = rendered.title
        return rendered.markdown if rendered.changed else markdown

    @event_priority(100)  # so that other plugins see no token
    def on_page_content(self, html: str, /, *, page: Page, config: MkDocsConfig, files: Files) -> str:
        rendered = self._edition.page(page.file.src_uri)
        return finish_page(page, html, rendered, self._edition.references) if rendered else html

    @event_priority(100)
    def on_env(self, env: Environment, /, *, config: MkDocsConfig, files: Files) -> None:
        assert self._rendered_site
        if env.bytecode_cache is None:
            env.bytecode_cache = CompiledTheme(self._rendered_site.session.memo, config.theme.custom_dir)
        errors = [*self._unreadable, *self._rendered_site.errors]
        if self._preview:
            self._preview.log_errors(errors)
        elif errors:
            raise PluginError(report_of(errors))

    @event_priority(50)  # MkDocs' own search reads the page next, and knows no `data-search-exclude`
    def _hide_figures(self, context: Any, /, *, page: Page, **_: Any) -> None:
        whole = page.content or ""
        self._hidden = whole if (searchable := search.searchable(whole)) != whole else None
        page.content = searchable

    @event_priority(-50)
    def _show_figures(self, context: Any, /, *, page: Page, **_: Any) -> None:
        page.content = self._hidden or page.content

    @event_priority(-110)  # Material's blog converts each post's Markdown again, for its excerpt
    def _finish_excerpts(self, context: Any, /, **_: Any) -> None:
        for post in context.get("posts", ()):
            if isinstance(post, Page) and (rendered := self._edition.page(post.file.src_uri)):
                post.content = finish_html(post.content or "", rendered, self._edition.references)

    on_page_context = CombinedEvent(_hide_figures, _show_figures, _finish_excerpts)

    @event_priority(100)
    def _publish(self, *, config: MkDocsConfig) -> None:
        assert self._rendered_site
        pages = [entry.rendered.page for entry in self._rendered_site.entries]
        publish(Path(config.site_dir), assets.files() | self._preview_scripts, pages)

    @event_priority(LAST)  # after the builds of other languages
    def _end_build(self, *, config: MkDocsConfig) -> None:
        assert self._rendered_site
        self._depth -= 1
        if self._depth:
            return
        if self._preview:
            self._preview.keep(self._rendered_site, self)
        if self._next_site:
            for notice in self._rendered_site.notices:
                log.info(notice)
            for warning in self._rendered_site.warnings:
                log.warning(warning)
            self._close()
            config.site_dir = str(self._next_site.site_dir)
            self._next_site.commit()
            self._next_site = None

    on_post_build = CombinedEvent(_publish, _end_build)

    def on_serve(
        self, server: LiveReloadServer, /, *, config: MkDocsConfig, builder: Callable[[], None]
    ) -> LiveReloadServer:
        self._preview = self._preview or _new_preview(whole_builds=True)  # with --clean, there is none yet
        self._preview.attach(server)
        return server

    def on_build_error(self, *, error: Exception) -> None:
        self._depth = 0
        if not self._preview:
            self.on_shutdown()

    def on_shutdown(self) -> None:
        if self._preview:
            self._preview.stop()
        self._close()
        if self._next_site:
            self._next_site.discard()

    def _open_site(self) -> RenderedSite:
        settings = self._project.settings
        if self._preview is not None:
            settings = replace(settings, low_priority=True, mark_outdated=True)
        if self._rendered_site is None or self._rendered_site.session.settings != settings:
            self._close()
            self._rendered_site = RenderedSite(lambda: Session(settings, report=self._console.report))
        elif self._depth == 1 and self._rendered_site.outdated():
            self._rendered_site.renew_session()
        return self._rendered_site

    def _complete(self, rendered_site: RenderedSite, files: Files, config: MkDocsConfig) -> None:
        """A build waits for all results. The preview does not, and sees new files as it sees a save."""
        if self._preview or not rendered_site.pending:
            return
        with collecting_new_files(self._project, files, config):
            rendered_site.complete(self._console)

    def _rendered(self, page: Page) -> RenderedPage | RenderedNotebook | None:
        entry = self._edition.entries.get(page.file.src_uri)
        return entry.rendered if entry else None

    def _close(self) -> None:
        if self._rendered_site:
            self._rendered_site.close()
        self._rendered_site = None


def _new_preview(*, whole_builds: bool) -> Preview:
    return Preview(whole_builds=whole_builds)
