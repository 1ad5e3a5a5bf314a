"""The page functions that show code: `source`, `ref` and `quote`."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from itertools import count
from urllib.parse import quote as quote_url

import pygments

from site_builder.errors import LabError
from site_builder.renderers.html.markup import markup
from site_builder.sources.definitions import Definition, find
from site_builder.templating.page import Html, Listing, Page, Site

Fragments = str | Sequence[str]


@dataclass(frozen=True)
class Code(Html):
    """Inline code. With a target, it is linked once the listings of all pages are known."""

    target: Definition | None = None


def source(
    page: Page,
    name: str,
    *,
    docstring: bool = True,
    start: str | None = None,
    end: str | None = None,
    lines: Fragments = (),
    highlight: Fragments = (),
) -> Html:
    """Lines are picked by their text, so that an edit above them cannot shift the choice."""
    definition = find(page.provider.snapshot, name)
    dropped = set() if docstring else definition.docstring_lines
    shown = [number for number in definition.lines if number not in dropped]
    if start is not None:
        shown = shown[shown.index(_holding(definition, start, shown)[0]) :]
    if end is not None:
        shown = shown[: shown.index(_holding(definition, end, shown)[0]) + 1]
    shown = _holding(definition, lines, shown) or shown
    marked = set(_holding(definition, highlight, shown))
    inputs = [definition.text, pygments.__version__]
    html_lines = page.provider.memo.get(
        f"listing {definition.dotted}", inputs, lambda: _coloured(definition.text)
    )
    coloured = dict(zip(definition.lines, html_lines, strict=False))
    anchors = (f"source-{definition.dotted}" + (f"-{n}" if n > 1 else "") for n in count(1))
    anchor = next(each for each in anchors if each not in page.listings)
    page.listings[anchor] = Listing(definition.module.path, tuple(shown))
    html = markup(
        "listing.html",
        anchor=anchor,
        path=definition.module.path,
        url=repository_url(page.site, definition, shown),
        lines=[(number, coloured.get(number, ""), number in marked) for number in shown],
    )
    return Html(html, text=definition.dotted)


def ref(page: Page, name: str, text: str | None = None) -> Html:
    """Shows the name within its module, unless given a text."""
    definition = find(page.provider.snapshot, name)
    text = text or page.provider.snapshot.split(name)[1] or name
    return Code(markup("code.html", text=text), block=False, text=text, target=definition)


def quote(page: Page, name: str, fragment: str) -> Html:
    definition = find(page.provider.snapshot, name)
    _holding(definition, fragment, definition.lines)
    text = " ".join(fragment.split())
    return Code(markup("code.html", text=text), block=False, text=text)


def repository_url(site: Site, definition: Definition, lines: Sequence[int]) -> str | None:
    if not site.source_url or definition.module.path.startswith("../"):
        return None
    url = site.source_url + quote_url(definition.module.path)
    return f"{url}#L{lines[0]}-L{lines[-1]}" if definition.name and lines else url


def _holding(definition: Definition, fragments: Fragments, among: Sequence[int]) -> list[int]:
    """The lines, among those given, that hold any of the fragments. Each fragment must be there."""
    code = definition.module.text.split("\n")
    text, numbers = "\n".join(code[number - 1] for number in among), set[int]()
    for fragment in fragments if isinstance(fragments, list | tuple) else [fragments]:
        matches = list(_pattern(fragment).finditer(text))
        if not matches:
            near = get_close_matches(fragment, [line.strip() for line in text.split("\n")], n=1, cutoff=0.3)
            advice = f" The nearest line is: {near[0]}" if near else ""
            raise LabError(
                f"{definition.dotted} ({definition.module.path}) does not hold `{fragment}`.{advice}"
            )
        for match in matches:
            first = text.count("\n", 0, match.start())
            numbers.update(among[first : first + match[0].count("\n") + 1])
    return sorted(numbers)


def _pattern(fragment: object) -> re.Pattern[str]:
    """White space aside, and by whole words: `T=1` is not in `T=16` or in `T=1.5`."""
    if not isinstance(fragment, str) or not fragment.strip():
        raise LabError(f"Give a fragment of the code in quotes, not {fragment!r}.")
    signs = "".join(fragment.split())
    before = r"(?<!\w)" if re.match(r"\w", signs[0]) else ""
    after = r"(?!\w|\.\d)" if re.match(r"\w", signs[-1]) else ""
    return re.compile(before + r"\s*".join(map(re.escape, signs)) + after)


def _coloured(code: str) -> list[str]:
    """The HTML of each line, with a method moved to the margin."""
    from pygments.formatters.html import HtmlFormatter
    from pygments.lexers.python import PythonLexer

    margin = code[: len(code) - len(code.lstrip(" \t"))]
    code = "\n".join(line.removeprefix(margin) for line in code.split("\n"))
    return pygments.highlight(code, PythonLexer(stripnl=False), HtmlFormatter(nowrap=True)).split("\n")
