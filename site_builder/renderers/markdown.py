"""Numbers, tables and pictures as Markdown that GitHub and Python-Markdown both read. Text stays text."""

import html
import re
from collections.abc import Callable
from urllib.parse import quote

from site_builder.content.tables.cells import PrintedSheet, Text
from site_builder.data.pictures import Picture
from site_builder.renderers.layout.formulas import plain_words

_SYNTAX = re.compile(r"[\\`*\[\]{}|#<>&$~^]|(?<![^\W_])_|_(?![^\W_])")  # but not the _ inside a word
_NO_BACKSLASH = {"<": "&lt;", ">": "&gt;", "&": "&amp;", "$": "&#36;", "~": "&#126;", "^": "&#94;"}
_LIST_MARK = re.compile(r"^(?:[-+=:!]|\d+(?=[.)]\s))")


def escape(text: str) -> str:
    """On one line."""
    return _SYNTAX.sub(lambda sign: _NO_BACKSLASH.get(sign[0], "\\" + sign[0]), " ".join(text.splitlines()))


def inline(text: str) -> str:
    """With entities alone. GitHub reads a line that starts with a comment as HTML, and shows backslashes."""
    return _SYNTAX.sub(lambda sign: _entity(sign[0]), " ".join(text.splitlines()))


def paragraph(text: str) -> str:
    return _LIST_MARK.sub(lambda mark: _entity(mark[0][0]) + mark[0][1:], escape(text.strip()))


def image(path: str, alt: str) -> str:
    return f"![{escape(alt)}]({quote(path)})"


def html_image(path: str, alt: str) -> str:
    """For a place inside HTML, where Markdown is not read."""
    return f'<img src="{quote(path)}" alt="{html.escape(" ".join(alt.splitlines()))}">'


def table(printed: PrintedSheet, path_of: Callable[[Picture], str]) -> str:
    """Markdown has one row of headings, so the row above them goes before the table, or into each."""
    spans = [(plain_words(title), columns) for title, columns in printed.spans]
    titles = [title for title, _ in spans if title]
    headings = [plain_words(heading.text) for heading in printed.headings]
    if len(titles) > 1:
        above = [title for title, columns in spans for _ in range(columns)]
        headings = [f"{top}: {text}" if top else text for top, text in zip(above, headings, strict=True)]
    rows = [
        [escape(text) for text in headings],
        ["--:" if heading.is_numeric else ":--" for heading in printed.headings],
        *([_cell(text, path_of) for text in row] for row in printed.rows),
    ]
    grid = "\n".join(f"| {' | '.join(row)} |" for row in rows)
    return f"{paragraph(titles[0])}:\n\n{grid}" if len(titles) == 1 else grid


def _cell(text: Text, path_of: Callable[[Picture], str]) -> str:
    words = plain_words(text.shown)
    if text.picture:
        return image(path_of(text.picture), words)
    shown = f"**{escape(words)}**" if text.best else escape(words)
    return shown + escape(text.after)


def _entity(sign: str) -> str:
    return _NO_BACKSLASH.get(sign, f"&#{ord(sign)};")
