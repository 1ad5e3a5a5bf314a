"""The page functions that show code: `source`, `ref` and `quote`."""

from collections.abc import Sequence
from itertools import count
from urllib.parse import quote as quote_url

from site_builder.content.inline import Code
from site_builder.content.listings import Fragments, Listing, lines_holding
from site_builder.sources.definitions import Definition, find
from site_builder.templating.page import Page, Site


def source(
    page: Page,
    name: str,
    *,
    docstring: bool = True,
    start: str | None = None,
    end: str | None = None,
    lines: Fragments = (),
    highlight: Fragments = (),
) -> Listing:
    """Lists a definition. Lines are picked by their text, so that an edit above cannot shift the choice."""
    definition = find(page.provider.snapshot, name)
    dropped = set() if docstring else definition.docstring_lines
    shown = [number for number in definition.lines if number not in dropped]
    if start is not None:
        first = lines_holding(definition, start, shown)[0]
        shown = [number for number in shown if number >= first]
    if end is not None:
        last = lines_holding(definition, end, shown)[0]
        shown = [number for number in shown if number <= last]
    shown = lines_holding(definition, lines, shown) or shown
    listing = Listing(
        definition,
        lines=tuple(shown),
        marked=frozenset(lines_holding(definition, highlight, shown)),
        anchor=_free_anchor(page, definition),
        url=repository_url(page.site, definition, shown),
    )
    page.listings[listing.anchor] = listing
    return listing


def ref(page: Page, name: str, text: str | None = None) -> Code:
    """Names a definition, with a link to its listing. The text defaults to its name within its module."""
    snapshot = page.provider.snapshot
    definition = find(snapshot, name)
    return Code(text or snapshot.split(name)[1] or name, target=definition)


def quote(page: Page, name: str, fragment: str) -> Code:
    """Shows a fragment of code, and fails once the definition no longer holds it."""
    definition = find(page.provider.snapshot, name)
    lines_holding(definition, fragment, definition.lines)
    return Code(" ".join(fragment.split()))


def repository_url(site: Site, definition: Definition, lines: Sequence[int]) -> str | None:
    if not site.source_url or definition.module.path.startswith("../"):
        return None
    url = site.source_url + quote_url(definition.module.path)
    return f"{url}#L{lines[0]}-L{lines[-1]}" if definition.name and lines else url


def _free_anchor(page: Page, definition: Definition) -> str:
    anchor = f"source-{definition.dotted}"
    if anchor not in page.listings:
        return anchor
    return next(f"{anchor}-{n}" for n in count(2) if f"{anchor}-{n}" not in page.listings)
