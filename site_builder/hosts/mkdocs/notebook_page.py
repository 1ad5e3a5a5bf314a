"""Makes an MkDocs page of a rendered notebook."""

import posixpath
from urllib.parse import unquote, urlsplit

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import Files
from mkdocs.structure.pages import Page
from mkdocs.structure.toc import get_toc

from site_builder.hosts.mkdocs import internals
from site_builder.hosts.mkdocs.finishing import anchors_in
from site_builder.hosts.notebooks.relative_urls import with_links_resolved
from site_builder.hosts.notebooks.rendering import RenderedNotebook


def fill_page(page: Page, rendered: RenderedNotebook, files: Files, config: MkDocsConfig) -> None:
    """Links lead from the notebook's file, as in Jupyter and in a Markdown page.

    One that already leads somewhere from the page's URL, as mkdocs-jupyter needs it, is left alone.
    """
    resolve_from_file = internals.link_resolver(page.file, files, config)
    published = {file.dest_uri for file in files} | rendered.page.files.keys()

    def resolve(address: str) -> str:
        try:
            parts = urlsplit(address)
        except ValueError:
            return address
        if parts.scheme or parts.netloc or not parts.path:
            return address
        path = unquote(parts.path)
        from_url = _beside(page.file.dest_uri, path)
        works_already = from_url in published or _beside(f"{from_url}/", "index.html") in published
        names_a_file = files.get_file_from_path(_beside(page.file.src_uri, path)) is not None
        if from_url in rendered.page.files or (works_already and not names_a_file):
            return address
        return resolve_from_file(address)

    page.content = with_links_resolved(rendered.html, resolve)
    page.toc = get_toc(rendered.toc)
    page.present_anchor_ids = anchors_in(rendered.html)
    internals.set_heading_title(page, rendered.title)


def _beside(path: str, relative: str) -> str:
    return posixpath.normpath(posixpath.join(posixpath.dirname(path), relative))
