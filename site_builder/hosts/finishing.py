"""Gives an MkDocs page its final form, once Markdown has run."""

import re
from collections.abc import Iterable, Mapping

from mkdocs.structure.pages import Page
from mkdocs.structure.toc import AnchorLink, get_toc

from site_builder.hosts.notebooks.rendering import RenderedNotebook
from site_builder.pages.render import Rendered


def finish_page(page: Page, html: str, rendered: Rendered, others: Mapping[str, Rendered]) -> str:
    if page._title_from_render:
        page._title_from_render = rendered.plain(page._title_from_render)
    _clean_toc(page.toc, rendered)
    html = rendered.finish(html, others)
    page.present_anchor_ids = (page.present_anchor_ids or set()) | _anchors(html)
    return html


def fill_notebook_page(page: Page, rendered: RenderedNotebook) -> None:
    page.content, page.toc = rendered.html, get_toc(rendered.toc)  # type: ignore[arg-type]
    page._title_from_render = rendered.title
    page.present_anchor_ids = _anchors(rendered.html)


def _clean_toc(links: Iterable[AnchorLink], rendered: Rendered) -> None:
    for link in links:
        link.title = rendered.plain(link.title)
        _clean_toc(link.children, rendered)


def _anchors(html: str) -> set[str]:
    return set(re.findall(r' id="([^"]+)"', html))
