"""Gives an MkDocs page its final form, once Markdown has run."""

import re
from collections.abc import Iterable
from html import escape

from mkdocs.structure.pages import Page
from mkdocs.structure.toc import AnchorLink

from site_builder.hosts.mkdocs import internals
from site_builder.renderers.html.maths import typeset
from site_builder.templating.references import References
from site_builder.templating.rendered_page import RenderedPage
from site_builder.templating.tokens import TOKEN


def finish_page(page: Page, html: str, rendered: RenderedPage, references: References) -> str:
    html = finish_html(html, rendered, references)
    if rendered.changed:
        if title := internals.heading_title(page):
            internals.set_heading_title(page, _as_text(title, rendered, references))
        _clean_toc(page.toc, rendered, references)
        page.present_anchor_ids = (page.present_anchor_ids or set()) | anchors_in(html)
    return html


def finish_html(html: str, rendered: RenderedPage, references: References) -> str:
    html = rendered.finish(html, references)
    return typeset(html) if rendered.page.site.maths else html


def _clean_toc(links: Iterable[AnchorLink], rendered: RenderedPage, references: References) -> None:
    for link in links:
        link.title = _as_text(link.title, rendered, references)
        _clean_toc(link.children, rendered, references)


def _as_text(title: str, rendered: RenderedPage, references: References) -> str:
    """Themes print titles as HTML, and the author's part of this one is escaped already."""
    return TOKEN.sub(lambda token: escape(rendered.resolved(token[0], references)), title)


def anchors_in(html: str) -> set[str]:
    return set(re.findall(r' id="([^"]+)"', html))
