"""A page between its template and its HTML."""

import re
from dataclasses import dataclass, field
from html import escape
from pathlib import Path

from site_builder.content.inline import Code
from site_builder.errors import LabError
from site_builder.renderers.html.markup import markup
from site_builder.templating.page import Html, Page
from site_builder.templating.references import References
from site_builder.templating.tokens import TOKEN, Tokens

_PARAGRAPH = re.compile(r"(<p(?: [^>]*)?>)((?:[^<]|<(?!/?p[ >]))*+)</p>")
_TAG_OR_TOKEN = re.compile(rf"<[a-zA-Z][^<>]*>|{TOKEN.pattern}")


@dataclass(frozen=True)
class RenderedPage:
    page: Page
    markdown: str  # without front matter, and with tokens where HTML goes
    changed: bool = False  # if not, the host leaves the page alone
    title: str | None = None  # of the front matter, as HTML, if it holds tags
    errors: list[LabError] = field(default_factory=list)
    pending: bool = False
    included: list[Path] = field(default_factory=list)
    reads_host: bool = False  # whether it uses `config` or `page`, which each build makes anew
    tokens: Tokens = field(default_factory=Tokens)

    def finish(self, html: str, references: References) -> str:
        """Swaps the tokens for their HTML, after Markdown has run."""
        if not self.changed:
            return html

        def swap(found: re.Match[str]) -> str:
            if found[0].startswith("<"):
                return TOKEN.sub(lambda token: escape(self.plain(token[0])), found[0])  # an image's alt
            piece = self.tokens[found[0]]
            if not isinstance(piece, Html):
                return escape(piece.text)
            target = piece.content.target if isinstance(piece.content, Code) else None
            if target and (url := references.url(self.page, target)):
                return markup("reference.html", url=url, name=target.dotted, code=piece.html)
            return piece.html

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


def _paragraph(opening: str, text: str) -> str:
    return f"{opening}{text.strip()}</p>" if text.strip() else ""
