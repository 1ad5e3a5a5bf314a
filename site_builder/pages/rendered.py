"""A page between its template and its HTML."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from html import escape
from pathlib import Path

from site_builder.pages.listings import Code, repository_url
from site_builder.pages.markup import markup
from site_builder.pages.page import Html, Page
from site_builder.pages.tokens import TOKEN, Tokens
from site_builder.sources.definitions import Definition

_PARAGRAPH = re.compile(r"(<p(?: [^>]*)?>)((?:[^<]|<(?!/?p[ >]))*+)</p>")
_TAG_OR_TOKEN = re.compile(rf"<[a-zA-Z][^<>]*>|{TOKEN.pattern}")


@dataclass(frozen=True)
class Rendered:
    page: Page
    markdown: str  # without front matter, and with tokens where HTML goes
    changed: bool = False  # if not, the host leaves the page alone
    title: str | None = None  # of the front matter, as HTML, if it holds tags
    errors: list[str] = field(default_factory=list)
    pending: bool = False
    included: list[Path] = field(default_factory=list)
    tokens: Tokens = field(default_factory=Tokens)

    def finish(self, html: str, others: Mapping[str, Rendered]) -> str:
        """Swaps the tokens for their HTML, after Markdown has run. `others` are the site's pages by path."""
        if not self.changed:
            return html

        def swap(found: re.Match[str]) -> str:
            if found[0].startswith("<"):
                return TOKEN.sub(lambda token: escape(self.plain(token[0])), found[0])  # an image's alt
            piece = self.tokens[found[0]]
            if isinstance(piece, Code) and piece.target and (url := self._url(piece.target, others)):
                return markup("reference.html", url=url, name=piece.target.dotted, code=piece.html)
            return piece.html if isinstance(piece, Html) else escape(piece.text)

        return _TAG_OR_TOKEN.sub(swap, _PARAGRAPH.sub(self._lift_blocks, html))

    def plain(self, text: str) -> str:
        """Swaps the tokens in a title for their text, which is not escaped."""
        return self.tokens.plain(text)

    def _lift_blocks(self, paragraph: re.Match[str]) -> str:
        """As a word, each block stayed in its list or box. Now it leaves the paragraph around it."""
        opening, text = paragraph.groups()
        parts, position = [], 0
        for token in TOKEN.finditer(text):
            if isinstance(piece := self.tokens[token[0]], Html) and piece.block:
                parts += [_paragraph(opening, text[position : token.start()]), token[0]]
                position = token.end()
        return "".join([*parts, _paragraph(opening, text[position:])]) if parts else paragraph[0]

    def _url(self, target: Definition, others: Mapping[str, Rendered]) -> str | None:
        if anchor := _anchor(self.page, target):
            return f"#{anchor[1]}"
        found = [(anchor, path) for path, other in others.items() if (anchor := _anchor(other.page, target))]
        if found:
            (_, name), path = min(found)
            return f"{self.page.site.link(self.page.path, path)}#{name}"
        return repository_url(self.page.site, target, target.lines)


def _paragraph(opening: str, text: str) -> str:
    return f"{opening}{text.strip()}</p>" if text.strip() else ""


def _anchor(page: Page, target: Definition) -> tuple[int, str] | None:
    """The listing on a page that best fits a definition, after the count of lines in which they differ."""
    fits = [
        (len(set(listing.lines) ^ set(target.lines)), anchor)
        for anchor, listing in page.listings.items()
        if listing.path == target.module.path
        and (anchor == f"source-{target.dotted}" or (target.name and target.lines[0] in listing.lines))
    ]
    return min(fits, default=None)
