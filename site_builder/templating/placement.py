"""Writes each value as its place in the Markdown needs: sentence, heading, link, code or maths."""

import html
import re
from typing import Literal
from urllib.parse import quote

from site_builder.content.basis import recording_lines
from site_builder.content.captions import CrossReference
from site_builder.content.digits import DASH
from site_builder.content.inline import Code, Number
from site_builder.content.numbers import not_a_number
from site_builder.errors import LabError
from site_builder.renderers.html.markup import markup
from site_builder.templating.language.blocks import split_margin
from site_builder.templating.language.contexts import Context, contexts
from site_builder.templating.page import Html
from site_builder.templating.printer import Printer, number_content
from site_builder.templating.tokens import DOLLAR, HANG, TOKEN, UNHANG, Value

_LONG = 500  # characters; Markdown is slow over a text with thousands of entities
_STAND_IN = re.compile(f"<(?P<bracketed>{TOKEN.pattern})>|{TOKEN.pattern}|{DOLLAR}")
_WITH_LINKS = ("sentence", "cell", "heading")  # where a token can wait until all pages are rendered
_VERBATIM = ("code", "maths", "html")
# What some Markdown extension could take for syntax: punctuation, but for that inside a word, and odd spaces.
_ACTIVE = re.compile(r"(?!(?<=[^\W_])[-._](?=[^\W_]))[!-+\--/:-@\[-`{-~\t\n\r]|^ | $|(?<= ) ")
_LATEX = {"\\": r"\backslash ", "^": r"\hat{}", "~": r"\sim ", "\n": " ", "`": "'", "|": r"\vert "}


def place(markdown: str, printer: Printer) -> str:
    """Swaps the tokens of values for Markdown. Those that stand for HTML remain until Markdown has run."""
    markdown = _hang(markdown)
    context_at = contexts(markdown)
    writer = _Writer(printer)

    def swap(found: re.Match[str]) -> str:
        context = context_at[found.start()]
        if found[0] == DOLLAR:
            return "$" if context in _VERBATIM else "&#36;"
        if found["bracketed"]:
            return writer.bracketed(found["bracketed"], context)
        return writer.write(found[0], context)

    return _STAND_IN.sub(swap, markdown)


def title(text: str, printer: Printer) -> str:
    """A page's title as HTML, which is how themes print it."""
    writer = _Writer(printer)
    written = TOKEN.sub(lambda token: writer.write(token[0], "title"), text)
    return printer.tokens.plain(written).strip()


def escape(text: str) -> str:
    """Text as Markdown, in entities: they mean nothing to any extension, and survive in raw HTML too."""
    return _ACTIVE.sub(lambda sign: f"&#{ord(sign[0])};", text)


def _hang(markdown: str) -> str:
    """Keeps the lines of an included file or a macro inside the list, quotation or box where they start."""
    output, line, margins = [], "", [""]
    for part in re.split(f"({HANG}|\n?{UNHANG})", markdown):
        if part == HANG:
            margin, _ = split_margin(line)
            margins.append(margin)
        elif part.endswith(UNHANG):
            margins = margins[:-1] or [""]
        else:
            output.append(part.replace("\n", "\n" + margins[-1]))
            line = (line + output[-1]).rpartition("\n")[2][:_LONG]
    return "".join(output)


class _Writer:
    """Has a method for each context, which gives the Markdown for a piece, or None to leave its token."""

    def __init__(self, printer: Printer) -> None:
        self.printer, self.tokens = printer, printer.tokens

    def write(self, token: str, context: Context | Literal["title"]) -> str:
        piece = self.tokens[token]
        if isinstance(piece, Value) and piece.is_nan:
            return DASH if context == "cell" else self._refuse(piece)
        reference = piece.content if isinstance(piece, Html) else None
        if isinstance(reference, CrossReference) and not piece.text and context not in _WITH_LINKS:
            return self._refuse_reference(reference)
        written: str | None = getattr(self, context)(piece)
        return token if written is None else written

    def bracketed(self, token: str, context: Context) -> str:
        """`<{{ value }}>` is a link if the value is a web address, and never an HTML tag."""
        if context in _VERBATIM:
            return f"<{self.write(token, context)}>"
        if self.tokens[token].text.startswith(("http://", "https://")):
            return f"<{self.write(token, 'address')}>"
        return f"&lt;{self.write(token, context)}&gt;"

    def title(self, piece: Value | Html) -> str:
        return html.escape(piece.text)

    def sentence(self, piece: Value | Html) -> str | None:
        if isinstance(piece, Html):
            return None
        if piece.outdated:
            tip = "\n".join(recording_lines(piece.outdated))
            return self.printer.embed(Number(piece.text, piece.value, tip, is_outdated=True))
        if (number := number_content(piece.value, piece.text)).provenance:
            return self.printer.embed(number)
        return escape(piece.text) if len(piece.text) < _LONG else self.html(piece)

    cell = sentence

    def heading(self, piece: Value | Html) -> str | None:
        """As text, from which Markdown makes the id, the table of contents and the page's title."""
        if isinstance(piece, Html) and isinstance(piece.content, Code):
            return markup("text/code.html", text="{}").format(escape(piece.text))
        return escape(piece.text) if isinstance(piece, Value) else None

    def address(self, piece: Value | Html) -> str:
        text = _ungrouped(piece)
        runs_code = text.lower().startswith(("javascript:", "vbscript:", "data:"))
        return quote(text, safe="" if runs_code else "/:?#&=%@+,;")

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

    def _refuse(self, nan: Value) -> str:
        self.printer.report(LabError(not_a_number(nan.value, nan.label), *nan.place))
        return self.printer.new_errors()

    def _refuse_reference(self, reference: CrossReference) -> str:
        message = (
            f"{reference.id!r} is not on this page, so see() must stand in a sentence, heading or caption."
        )
        self.printer.report(LabError(message, *self.printer.page.ids.references[reference.id]))
        return self.printer.new_errors()

    def _inline(self, html: str, text: str) -> str:
        return self.tokens.add(Html(html, block=False, text=text))


def _ungrouped(piece: Value | Html) -> str:
    return piece.for_programs if isinstance(piece, Value) and piece.for_programs else piece.text
