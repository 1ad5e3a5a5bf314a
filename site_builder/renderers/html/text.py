"""Numbers, claims, inline code and listings as HTML."""

import pygments
lazy from pygments.formatters.html import HtmlFormatter
lazy from pygments.lexers.python import PythonLexer

from site_builder.content.claims import Claim
from site_builder.content.inline import Code, Number
from site_builder.content.listings import Listing
from site_builder.renderers.html.markup import kept_markup, markup
from site_builder.renderers.output import Output
from site_builder.sources.digests import digest


def number_html(number: Number, output: Output) -> str:
    return markup("text/number.html", number=number)


def claim_html(claim: Claim, output: Output) -> str:
    verdict = "Checked: " if claim.is_checked else "Not checked: "
    return markup("text/claim.html", tip=verdict + "\n".join(claim.evidence), is_checked=claim.is_checked)


def code_html(code: Code, output: Output) -> str:
    return markup("text/code.html", text=code.text)


def listing_html(listing: Listing, output: Output) -> str:
    definition = listing.definition
    inputs = [definition.text, pygments.__version__]
    coloured = output.memo.get(f"listing {definition.dotted}", inputs, lambda: _coloured(definition.text))
    by_number = dict(zip(definition.lines, coloured, strict=False))
    return kept_markup(
        output.memo,
        "text/listing.html",
        anchor=listing.anchor,
        code_id=f"code-{digest(listing.anchor)[:8]}",
        path=definition.module.path,
        url=listing.url,
        lines=[(number, by_number.get(number, ""), number in listing.marked) for number in listing.lines],
    )


def _coloured(code: str) -> list[str]:
    """The HTML of each line, with a method moved to the margin."""
    margin = code[: len(code) - len(code.lstrip(" \t"))]
    code = "\n".join(line.removeprefix(margin) for line in code.split("\n"))
    return pygments.highlight(code, PythonLexer(stripnl=False), HtmlFormatter(nowrap=True)).split("\n")
