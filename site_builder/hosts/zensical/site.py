"""A whole site under Zensical, which hands over one page at a time and tells nothing of its builds."""

from __future__ import annotations

import atexit
import functools
import json
import posixpath
import sys
import threading
import time
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any
from urllib.parse import quote

from site_builder.engine.session import Session
from site_builder.errors import LabError
from site_builder.hosts.console import Console, report_of
from site_builder.hosts.edition import Entry
from site_builder.hosts.project import Project
from site_builder.hosts.publishing import publish
from site_builder.hosts.rendered_site import RenderedSite
from site_builder.renderers.html import assets
from site_builder.templating.document import Document
from site_builder.templating.page import Site
from site_builder.templating.references import References
from site_builder.templating.rendered_page import RenderedPage

FORGET_EVERY = 0.05  # seconds
_SETTINGS = ("root_dir", "docs_dir", "site_dir", "repo_url", "edit_uri", "exclude_docs")


def site_of(config: Mapping[str, Any], options: dict[str, Any]) -> ZensicalSite:
    """Zensical makes a new extension for each page. Those of one configuration share a site."""
    return _site(
        json.dumps({name: config.get(name) for name in _SETTINGS} | {"options": options}, default=str)
    )


@functools.lru_cache(maxsize=1)
def _site(config: str) -> ZensicalSite:
    return ZensicalSite(json.loads(config))


class ZensicalSite:
    def __init__(self, config: dict[str, Any]) -> None:
        self.project, self.pages, self.references = _project(config), dict[str, RenderedPage](), References()
        self._site_dir = self.project.settings.root / config["site_dir"]
        self._serving = "serve" in sys.argv[1:2]
        self._console = Console(lambda line: print(line, file=sys.stderr))
        self._rendered_site: RenderedSite | None = None
        self._entries: dict[str, Entry] = {}
        self._lock = threading.Lock()
        _keep_uncached(self.project.settings.root / ".cache")

    def page(self, path: str, markdown: str) -> RenderedPage | None:
        """None for a page that is not ours, and for other Markdown on its behalf, such as a docstring."""
        text = self._read(path)
        if text is None or not _is_body(markdown, text):
            return None
        with self._lock:
            entry = self._entries.get(path)
            is_old = (
                self._serving
                and entry
                and self._rendered_site
                and (entry.includes_changed() or self._rendered_site.outdated())
            )
            if not (self._rendered_site and entry and entry.source == text) or is_old:
                self._rendered_site = self._render_all({path: text})
            errors = self._rendered_site.errors
        # Raising would end the server.
        if not self._serving and set(errors) & set(map(str, self.pages[path].errors)):
            raise LabError(report_of(errors))
        return self.pages[path]

    def _render_all(self, known: dict[str, str]) -> RenderedSite:
        """All at once, so that trials run together and a reference finds a listing on a later page."""
        project = self.project
        paths = (file.relative_to(project.docs_dir).as_posix() for file in project.docs_dir.rglob("*.md"))
        sources = {path: text for path in sorted(paths) if (text := self._read(path)) is not None}
        site = Site(
            docs_dir=project.docs_dir,
            cache_dir=project.settings.cache_dir,
            link=_link,
            source_url=project.source_url,
            colors=project.options.colors,
            maths=project.options.maths,
        )
        rendered_site = RenderedSite(lambda: Session(project.settings, report=self._console.report))
        try:
            edition = rendered_site.read(site, sources | known)
            rendered_site.complete(self._console)
        finally:
            rendered_site.session.close()
        self.pages = edition.pages
        self._entries, self.references = edition.entries, edition.references
        publish(self._site_dir, assets.files(), [rendered.page for rendered in self.pages.values()])
        if self._serving and rendered_site.errors:
            self._console.report(report_of(rendered_site.errors))
        for notice in rendered_site.notices:
            self._console.report(notice)
        return rendered_site

    def _read(self, path: str) -> str | None:
        """Zensical itself reports a page that cannot be read."""
        try:
            selected = self.project.options.selects(path)
            return (self.project.docs_dir / path).read_text("utf-8-sig") if selected else None
        except (OSError, UnicodeError):
            return None


def _project(config: dict[str, Any]) -> Project:
    """Zensical drops the plugin's options, so an extension without its own reads them from mkdocs.yml."""
    root = Path(config["root_dir"])
    folders = {name: config[name] for name in ("docs_dir", "site_dir", "repo_url", "edit_uri")}
    if not config["options"] and (root / "mkdocs.yml").is_file():
        project = Project.load(root / "mkdocs.yml")
    else:
        project = Project.of(root, config["options"], **folders)
    hidden = (".*", *(config["exclude_docs"] or "").splitlines())
    return replace(project, options=replace(project.options, exclude=(*project.options.exclude, *hidden)))


def _link(page: str, target: str) -> str:
    """From file to file, as an author would write it. Zensical turns such links into URLs in HTML too."""
    return quote(posixpath.relpath(target, posixpath.dirname(page) or "."))


def _is_body(markdown: str, text: str) -> bool:
    """Zensical and MkDocs differ in what they take for front matter."""
    markdown = markdown.replace("\r\n", "\n").removeprefix("\ufeff").strip()
    return text.strip().endswith(markdown) and markdown.endswith(Document.parse(text).body.strip())


@functools.cache
def _keep_uncached(cache: Path) -> None:
    """Zensical would reuse its cached pages without asking any extension, whatever became of the code.

    They go as they are written, and not only at exit, which a server that is stopped never reaches.
    """

    def forget() -> None:
        for file in cache.glob("[0-9]*"):
            if file.name.isdigit() and file.is_file():
                file.unlink(missing_ok=True)

    def forget_always() -> None:
        while True:
            forget()
            time.sleep(FORGET_EVERY)

    threading.Thread(target=forget_always, daemon=True).start()
    atexit.register(forget)
