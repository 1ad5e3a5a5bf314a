"""Says what kind of Markdown stands at each position of a text, which decides how a value is written."""

import re
from collections.abc import Iterator
from typing import Literal

from site_builder.templating.language.scanner import Line, scan_with_lines

Context = Literal["sentence", "heading", "cell", "attribute", "address", "code", "maths", "html"]

_UNDERLINE = re.compile(r"[=-]+ *")
_TABLE_RULE = re.compile(r"(?=.*\|)(?=.*-)[ :|-]+")
_ATTRIBUTES = re.compile(
    r"""
      <[a-zA-Z][\w-]*\s[^<>=\n]*=[^<>]*>  # an HTML tag
    | \{[^{}=\n]*\w=[^{}\n]*\}            # an attribute list
    """,
    re.VERBOSE,
)
_ADDRESS = re.compile(
    r"""
      \]\(<?[^\s()]*                     # [text](address)
    | ^[ \t]*\[[^\]^\n]+\]:[ ]*\S+       # [name]: address
    | <\w+://[^\s<>]*                    # <address>
    | \b(?:href|src)=["'][^"'\s]*
    """,
    re.VERBOSE | re.MULTILINE,
)


def contexts(text: str) -> list[Context]:
    """The context of each character. An inner one, such as a link's address in a heading, wins."""
    spans, lines = scan_with_lines(text)
    found: list[Context] = ["sentence"] * len(text)

    def mark(context: Context, start: int, end: int) -> None:
        found[start:end] = [context] * (end - start)

    for line in _table_rows(lines):
        mark("cell", line.start, line.end)
    for line in headings(lines):
        mark("heading", line.start, line.end)
    for attributes in _ATTRIBUTES.finditer(text):
        mark("attribute", *attributes.span())
    for address in _ADDRESS.finditer(text):
        mark("address", *address.span())
    for span in spans:
        if span.kind in ("code", "maths", "html"):
            mark(span.kind, span.start, span.end)
    return found


def headings(lines: list[Line]) -> Iterator[Line]:
    for line, following in _with_following(lines):
        if line.content.startswith("#") or _UNDERLINE.fullmatch(following):
            yield line


def _table_rows(lines: list[Line]) -> Iterator[Line]:
    """A table runs from the line above its rule to the next blank line."""
    in_table = False
    for line, following in _with_following(lines):
        in_table = bool(line.content) and (in_table or bool(_TABLE_RULE.fullmatch(following)))
        if in_table:
            yield line


def _with_following(lines: list[Line]) -> Iterator[tuple[Line, str]]:
    following = [line.content for line in lines[1:]]
    return zip(lines, [*following, ""], strict=False)
