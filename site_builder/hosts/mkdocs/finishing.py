"""Gives an MkDocs page its final form, once Markdown has run."""

import re
from collections.abc import Iterable
from html import escape

from mkdocs.structure.pages import Page
from mkdocs.structure.toc import AnchorLink, get_toc

from site_builder.hosts.notebooks.rendering import RenderedNotebook
from site_builder.renderers.html.maths import typeset
from site_builder.templating.references import References
from site_builder.templating.rendered_page import RenderedPage
from site_builder.templating.tokens import TOKEN


def finish_page(page: Page, html: str, rendered: RenderedPage, references: References) -> str:
    html = finish_html(html, rendered, references)
    if rendered.changed:
        page._title_from_render = page._title_from_render and _as_text(page._title_from_render, rendered)
        _clean_toc(page.toc, rendered)
        page.present_anchor_ids = (page.present_anchor_ids or set()) | _anchors(html)
    return html


def finish_html(html: str, rendered: RenderedPage, references: References) -> str:
    html = rendered.finish(html, references)
    return typeset(html) if rendered.page.site.maths else html


def fill_notebook_page(page: Page, rendered: RenderedNotebook) -> None:
    page.content, page.toc = rendered.html, get_toc(rendered.toc)
    page._title_from_render = rendered.title
    page.present_anchor_ids = _anchors(rendered.html)


def _clean_toc(links: Iterable[AnchorLink], rendered: RenderedPage) -> None:
    for link in links:
        link.title = _as_text(link.title, rendered)
        _clean_toc(link.children, rendered)


def _as_text(title: str, rendered: RenderedPage) -> str:
    """Themes print titles as HTML, and the author's part of this one is escaped already."""
    return TOKEN.sub(lambda token: escape(rendered.plain(token[0])), title)


def _anchors(html: str) -> set[str]:
    return set(re.findall(r' id="([^"]+)"', html))
