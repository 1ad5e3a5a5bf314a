"""Writes each value as its place in the Markdown needs: sentence, heading, link, code or maths."""

import html
import re
from collections.abc import Callable
from urllib.parse import quote

from site_builder.content.digits import DASH
from site_builder.content.inline import Code, Number
from site_builder.content.numbers import not_a_number, provenance
from site_builder.renderers.html.markup import markup
from site_builder.templating.language.scanner import scan
from site_builder.templating.page import Html
from site_builder.templating.printer import Printer
from site_builder.templating.tokens import DOLLAR, HANG, TOKEN, UNHANG, Value

_LONG = 500  # characters; Markdown is slow over a text with thousands of entities
_MARGIN = re.compile(r"(?:[> \t]|(?:[-*+:]|\d+\.|\[\^[^\]]*\]:) +)*")
_MARKER = re.compile(r"[^>\s]\S* +")
_LINE = re.compile(rf"^{_MARGIN.pattern}+(?:(?P<row>\|)|(?P<heading>#|(?=.*\n[=-]+ *$))).*", re.MULTILINE)
_ADDRESS = re.compile(
    r"""\]\(<?[^\s()]*|^[ \t]*\[[^\]^\n]+\]: *\S+|<\w+://[^\s<>]*|\b(?:href|src)=["'][^"'\s]*""", re.MULTILINE
)
_AUTOLINK = re.compile(f"<({TOKEN.pattern})>")
# Those of an HTML tag, or an attr_list.
_ATTRIBUTES = re.compile(r"<[a-zA-Z][\w-]*\s[^<>=\n]*=[^<>]*>|\{[^{}=\n]*\w=[^{}\n]*\}")
_ACTIVE = re.compile(r"(?!(?<=[^\W_])[-._](?=[^\W_]))[!-+\--/:-@\[-`{-~\t\n\r]|^ | $|(?<= ) ")
_LATEX = {"\\": r"\backslash ", "^": r"\hat{}", "~": r"\sim ", "\n": " ", "`": "'", "|": r"\vert "}


def place(markdown: str, printer: Printer) -> str:
    """Tokens that stand for HTML remain, until Markdown has run."""
    markdown = _hang(markdown)
    writer = _Writer(printer)
    parts, position = [], 0
    for span in scan(markdown):
        inner = markdown[span.start : span.end]
        if span.kind in ("code", "maths", "html"):
            written = writer.each(inner, getattr(writer, span.kind)).replace(DOLLAR, "$")
            parts += [markdown[position : span.start], written]
            position = span.end
    markdown = "".join([*parts, markdown[position:]])
    markdown = _AUTOLINK.sub(writer.autolink, markdown)
    markdown = _ADDRESS.sub(lambda found: writer.each(found[0], writer.address), markdown)
    markdown = _ATTRIBUTES.sub(lambda found: writer.each(found[0], writer.attribute), markdown)
    markdown = _LINE.sub(
        lambda line: writer.each(line[0], writer.cell if line["row"] else writer.heading), markdown
    )
    return writer.each(markdown, writer.sentence).replace(DOLLAR, "&#36;")


def title(text: str, printer: Printer) -> str:
    """Themes print a title as HTML."""
    writer = _Writer(printer)
    return printer.tokens.plain(writer.each(text, lambda piece: html.escape(piece.text))).strip()


def escape(text: str) -> str:
    """Entities mean nothing to any Markdown extension, and survive in titles, cells and raw HTML."""
    return _ACTIVE.sub(lambda sign: f"&#{ord(sign[0])};", text)


def _hang(markdown: str) -> str:
    """Keeps the lines of an included file or a macro inside the list, quotation or box where they start."""
    output, line, margins = [], "", [""]
    for part in re.split(f"({HANG}|\n?{UNHANG})", markdown):
        if part == HANG:
            margin = _MARGIN.match(line)
            margins.append(_MARKER.sub("    ", margin[0] if margin else ""))
        elif part.endswith(UNHANG):
            margins = margins[:-1] or [""]
        else:
            output.append(part.replace("\n", "\n" + margins[-1]))
            line = (line + output[-1]).rpartition("\n")[2][:_LONG]
    return "".join(output)


class _Writer:
    """Each method gives the Markdown for a piece, or None to leave its token."""

    def __init__(self, printer: Printer) -> None:
        self.printer, self.tokens = printer, printer.tokens

    def each(self, text: str, write: Callable[[Value | Html], str | None]) -> str:
        def swap(token: re.Match[str]) -> str:
            piece = self.tokens[token[0]]
            if isinstance(piece, Value) and piece.value != piece.value and write != self.cell:
                self.printer.report(piece.place, not_a_number(piece.value, piece.label))
                return self.printer.new_errors()
            written = write(piece)
            return token[0] if written is None else written

        return TOKEN.sub(swap, text)

    def sentence(self, piece: Value | Html) -> str | None:
        if isinstance(piece, Html):
            return None
        if isinstance(piece.value, int | float) and (tip := provenance(piece.value)):
            return self.printer.embed(Number(piece.text, piece.value, tip))
        return escape(piece.text) if len(piece.text) < _LONG else self.html(piece)

    def cell(self, piece: Value | Html) -> str | None:
        return DASH if isinstance(piece, Value) and piece.value != piece.value else None

    def heading(self, piece: Value | Html) -> str | None:
        """As text, from which Markdown makes the id, the table of contents and the page's title."""
        if isinstance(piece, Html) and isinstance(piece.content, Code):
            return markup("code.html", text="{}").format(escape(piece.text))
        return escape(piece.text) if isinstance(piece, Value) else None

    def address(self, piece: Value | Html) -> str:
        text = _ungrouped(piece)
        runs_code = text.lower().startswith(("javascript:", "vbscript:", "data:"))
        return quote(text, safe="" if runs_code else "/:?#&=%@+,;")

    def autolink(self, found: re.Match[str]) -> str:
        piece = self.tokens[found[1]]
        is_address = piece.text.startswith(("http://", "https://"))
        return f"<{self.address(piece)}>" if is_address else f"&lt;{found[1]}&gt;"

    def attribute(self, piece: Value | Html) -> str:
        return escape(_ungrouped(piece))

    def code(self, piece: Value | Html) -> str | None:
        return self.html(piece) if re.search(r"[`~|\n]", piece.text) else _ungrouped(piece)

    def html(self, piece: Value | Html) -> str | None:
        text = _ungrouped(piece)
        return self._inline(html.escape(text), text)

    def maths(self, piece: Value | Html) -> str:
        text = re.sub(r"[\\^~\n`|$%&#_{}]", lambda sign: _LATEX.get(sign[0], "\\" + sign[0]), piece.text)
        if isinstance(piece, Value) and isinstance(piece.value, int | float):
            return re.sub(r"e\+?(-?)0*(\d+)", r"\\times 10^{\1\2}", text.replace(",", "{,}"))
        return text

    def _inline(self, html: str, text: str) -> str:
        return self.tokens.add(Html(html, block=False, text=text))


def _ungrouped(piece: Value | Html) -> str:
    number = isinstance(piece, Value) and isinstance(piece.value, int | float)
    return piece.text.replace(",", "") if number else piece.text
