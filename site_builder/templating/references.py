"""Where a `ref` leads: to the best listing on its own page, else on another, else to the repository."""

from collections.abc import Iterable

from site_builder.sources.definitions import Definition
from site_builder.templating.functions.code import repository_url
from site_builder.templating.page import Page


class References:
    """Made once all the site's pages have been rendered."""

    def __init__(self, pages: Iterable[Page] = ()) -> None:
        self._pages = [page for page in pages if page.listings]
        self._elsewhere: dict[str, tuple[tuple[int, str], str] | None] = {}

    def url(self, page: Page, target: Definition) -> str | None:
        if anchor := _anchor(page, target):
            return f"#{anchor[1]}"
        if target.dotted not in self._elsewhere:
            fits = ((anchor, other.path) for other in self._pages if (anchor := _anchor(other, target)))
            self._elsewhere[target.dotted] = min(fits, default=None)
        if found := self._elsewhere[target.dotted]:
            (_, name), path = found
            return f"{page.site.link(page.path, path)}#{name}"
        return repository_url(page.site, target, target.lines)


def _anchor(page: Page, target: Definition) -> tuple[int, str] | None:
    """The listing on a page that best fits a definition, after the count of lines in which they differ."""
    fits = [
        (len(set(listing.lines) ^ set(target.lines)), anchor)
        for anchor, listing in page.listings.items()
        if listing.definition.module.path == target.module.path
        and (anchor == f"source-{target.dotted}" or (target.name and target.lines[0] in listing.lines))
    ]
    return min(fits, default=None)
