"""A whole site under Zensical, which hands over one page at a time and tells nothing of its builds."""

import functools
import json
import posixpath
import sys
import threading
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any
from urllib.parse import quote

from mkdocs.structure.files import File

from site_builder.engine.session import Session
from site_builder.errors import LabError
from site_builder.hosts.console import Console, report_of
from site_builder.hosts.docs_folder import listing
from site_builder.hosts.edition import Edition
from site_builder.hosts.options import PluginOptions
from site_builder.hosts.page_variable import PageVariables
from site_builder.hosts.project import Project
from site_builder.hosts.publishing import publish
from site_builder.hosts.rendered_site import RenderedSite
from site_builder.hosts.zensical import internals
from site_builder.hosts.zensical.stale_notebooks import stale_notebooks
from site_builder.renderers.html import assets
from site_builder.templating.document import Document
from site_builder.templating.page import Site
from site_builder.templating.references import References
from site_builder.templating.rendered_page import RenderedPage


@dataclass(frozen=True)
class _Setup:
    """Equal for all the pages of one build. Each load of the configuration makes a new dict."""

    config_id: int
    options_as_json: str
    config: Mapping[str, Any] = field(compare=False)


def site_of(config: Mapping[str, Any], options: dict[str, Any]) -> ZensicalSite:
    """Zensical makes a new extension for each page. Those of one configuration share a site."""
    return _shared_site(_Setup(id(config), json.dumps(options, default=str), config))


@functools.lru_cache(maxsize=1)
def _shared_site(setup: _Setup) -> ZensicalSite:
    return ZensicalSite(setup.config, json.loads(setup.options_as_json))


class ZensicalSite:
    def __init__(self, config: Mapping[str, Any], options: dict[str, Any]) -> None:
        self.project = _project(config, options)
        self._config = config
        self._console = Console(lambda line: print(line, file=sys.stderr))
        self._rendered_site: RenderedSite | None = None
        self._lock = threading.Lock()
        internals.keep_cache_empty(self.project.settings.root)
        self._notebook_errors = stale_notebooks(self.project, config)

    def page(self, path: str, markdown: str) -> tuple[RenderedPage, References] | None:
        """None for a page that is not ours, and for other Markdown on its behalf, such as a docstring."""
        is_serving = internals.is_serving()  # then errors stand in the pages: raising would end the server
        if self._notebook_errors and not is_serving:
            raise LabError(report_of(self._notebook_errors))
        text = self._read(path)
        if text is None or not _is_body(markdown, text):
            return None
        with self._lock:
            if self._rendered_site is None or not _shows(self._rendered_site, path, text):
                self._rendered_site = self._render_all({path: text})
            edition, errors = _edition(self._rendered_site), self._rendered_site.errors
            rendered, references = edition.page(path), edition.references
        assert rendered
        if not is_serving and _must_report(rendered, edition, errors):
            raise LabError(report_of(errors))
        return rendered, references

    def _render_all(self, known: dict[str, str]) -> RenderedSite:
        """All at once, so that trials run together and a reference finds a listing on a later page."""
        project = self.project
        files_before = listing(project.docs_dir)
        paths = sorted(path for path in files_before if path.endswith(".md"))
        sources = {path: text for path in paths if (text := self._read(path)) is not None} | known
        rendered_site = RenderedSite(lambda: Session(project.settings, report=self._console.report))
        try:
            edition = rendered_site.read(self._site(list(sources)), sources)
            rendered_site.complete(self._console)
        finally:
            rendered_site.close()
        pages = [rendered.page for rendered in edition.pages.values()]
        site_dir = project.settings.root / self._config["site_dir"]
        publish(site_dir, assets.files() | self._saved_by_trials(files_before), pages)
        if internals.is_serving() and (errors := [*self._notebook_errors, *rendered_site.errors]):
            self._console.report(report_of(errors))
        for notice in rendered_site.notices + rendered_site.warnings:
            self._console.report(notice)
        return rendered_site

    def _site(self, paths: list[str]) -> Site:
        project, config = self.project, self._config
        folders = str(project.docs_dir), config["site_dir"]
        files = {path: File(path, *folders, config["use_directory_urls"]) for path in paths}
        return Site(
            docs_dir=project.docs_dir,
            cache_dir=project.settings.cache_dir,
            link=_link,
            source_url=project.source_url,
            colors=project.options.colors,
            maths=project.options.maths,
            language=str(config["theme"].get("language") or "en").replace("-", "_"),
            config=config,
            pages=PageVariables(files, config),
        )

    def _saved_by_trials(self, files_before: set[str]) -> dict[str, Path]:
        """The pictures and other files that have come since Zensical listed the docs folder."""
        new = listing(self.project.docs_dir) - files_before
        is_copied = PluginOptions(exclude=(*_hidden(self._config), "*.md")).selects
        return {path: self.project.docs_dir / path for path in new if is_copied(path)}

    def _read(self, path: str) -> str | None:
        """Zensical itself reports a page that cannot be read."""
        try:
            selected = self.project.options.selects(path)
            return (self.project.docs_dir / path).read_text("utf-8-sig") if selected else None
        except OSError, UnicodeError:
            return None


def _edition(rendered_site: RenderedSite) -> Edition:
    (only,) = rendered_site.editions.values()
    return only


def _shows(rendered_site: RenderedSite, path: str, text: str) -> bool:
    """Whether the site was rendered from this text, and from the lab as it is now."""
    entry = _edition(rendered_site).entries.get(path)
    if entry is None or entry.source != text:
        return False
    return not (internals.is_serving() and (entry.includes_changed() or rendered_site.outdated()))


def _must_report(rendered: RenderedPage, edition: Edition, errors: list[str]) -> bool:
    """A faulty page reports all errors. If they belong to no one page, any page does."""
    if rendered.errors:
        return True
    return bool(errors) and not any(page.errors for page in edition.pages.values())


def _project(config: Mapping[str, Any], options: dict[str, Any]) -> Project:
    """Zensical drops the plugin's options, so an extension without its own reads them from mkdocs.yml."""
    root = Path(config["root_dir"])
    if not options and (root / "mkdocs.yml").is_file():
        project = Project.load(root / "mkdocs.yml")
    else:
        shared: dict[str, Any] = {
            name: config.get(name) for name in ("docs_dir", "site_dir", "repo_url", "edit_uri")
        }
        project = Project.of(root, options, **shared)
    exclude = (*project.options.exclude, *_hidden(config))
    return replace(project, options=replace(project.options, exclude=exclude))


def _hidden(config: Mapping[str, Any]) -> list[str]:
    """The patterns of the files that Zensical does not publish."""
    return [".*", *(config.get("exclude_docs") or "").splitlines()]


def _link(page: str, target: str) -> str:
    """From file to file, as an author would write it. Zensical turns such links into URLs in HTML too."""
    return quote(posixpath.relpath(target, posixpath.dirname(page) or "."))


def _is_body(markdown: str, text: str) -> bool:
    """Zensical and MkDocs differ in what they take for front matter."""
    markdown = markdown.replace("\r\n", "\n").removeprefix("\ufeff").strip()
    return text.strip().endswith(markdown) and markdown.endswith(Document.parse(text).body.strip())
