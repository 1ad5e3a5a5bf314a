"""A page between its template and its HTML."""

import re
from dataclasses import dataclass, field
from html import escape
from pathlib import Path

from site_builder.content.captions import CrossReference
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
        html = self._swap_tokens(_PARAGRAPH.sub(self._lift_blocks, html), references)
        return self._with_outdated_notice(html)

    def resolved(self, text: str, references: References) -> str:
        """Swaps the tokens in a title for their text, which is not escaped."""

        def words(token: re.Match[str]) -> str:
            piece = self.tokens[token[0]]
            if isinstance(piece, Html) and isinstance(piece.content, CrossReference):
                return references.text(self.page, piece.content.id)
            return piece.text

        return TOKEN.sub(words, text)

    def _swap_tokens(self, html: str, references: References) -> str:
        def swap(found: re.Match[str]) -> str:
            if found[0].startswith("<"):  # such as in an image's alt
                return TOKEN.sub(lambda token: escape(self.resolved(token[0], references)), found[0])
            piece = self.tokens[found[0]]
            return self._html(piece, references) if isinstance(piece, Html) else escape(piece.text)

        return _TAG_OR_TOKEN.sub(swap, html)

    def _html(self, piece: Html, references: References) -> str:
        content = piece.content
        if isinstance(content, CrossReference):
            return self._cross_reference_html(content.id, references)
        target = content.target if isinstance(content, Code) else None
        if target and (url := references.url(self.page, target)):
            return markup("text/reference.html", url=url, name=target.dotted, code=piece.html)
        has_references = piece.block and self.page.ids.references and TOKEN.search(piece.html)  # in a caption
        return self._swap_tokens(piece.html, references) if has_references else piece.html

    def _cross_reference_html(self, id: str, references: References) -> str:
        if error := references.fault(self.page, id):
            return markup("status/error.html", error=error)
        url, elsewhere = references.link(self.page, id)
        return markup(
            "text/cross-reference.html", url=url, text=references.text(self.page, id), title=elsewhere
        )

    def _with_outdated_notice(self, html: str) -> str:
        """It follows the page's first heading."""
        if not self.page.reads.outdated:
            return html
        notice = markup("status/outdated-page.html", recordings=self.page.reads.outdated)
        heading, end, rest = html.partition("</h1>")
        return f"{heading}{end}\n{notice}{rest}" if end else notice + html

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
