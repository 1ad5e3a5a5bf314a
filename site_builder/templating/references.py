"""Where references lead: `ref` to a listing, and `see` to a numbered table or figure."""

from collections.abc import Iterable

from site_builder.content.captions import CaptionNumber
from site_builder.errors import LabError, suggest
from site_builder.sources.definitions import Definition
from site_builder.templating.functions.code import repository_url
from site_builder.templating.ids import Named, taken
from site_builder.templating.page import Page


class References:
    """Made once all the site's pages have been rendered."""

    def __init__(self, pages: Iterable[Page] = ()) -> None:
        self._all = list(pages)
        self._pages = [page for page in self._all if page.listings]
        self._elsewhere: dict[str, tuple[tuple[int, str], str] | None] = {}
        self.named: dict[str, tuple[Page, Named]] = {}  # by id
        for page in self._all:
            for id, named in page.ids.named.items():
                self.named.setdefault(id, (page, named))

    @property
    def errors(self) -> list[LabError]:
        """The ids that two pages give, and those that `see` asks for in vain."""
        errors = []
        for page in self._all:
            for id, named in page.ids.named.items():
                owner, first = self.named[id]
                if owner is not page:
                    errors.append(page.own_error(LabError(taken(id, first), *named.place)))
            errors += filter(None, (self.fault(page, id) for id in page.ids.references))
        return errors

    def fault(self, page: Page, id: str) -> LabError | None:
        """Why the page's `see` of this id leads nowhere."""
        named = self._find(page, id)[1]
        if named and named.number:
            return None
        numbered = [each for each, (_, other) in self.named.items() if other.number]
        advice = suggest(id, numbered) or f' Give one the option id="{id}".'
        message = f"No table or figure has the id {id!r}.{' It names a number.' if named else advice}"
        return page.own_error(LabError(message, *page.ids.references[id]))

    def number(self, page: Page, id: str) -> CaptionNumber | None:
        _, named = self._find(page, id)
        return named.number if named else None

    def text(self, page: Page, id: str) -> str:
        """Such as "Figure 2"."""
        number = self.number(page, id)
        return number.text if number else "?"

    def link(self, page: Page, id: str) -> tuple[str, str]:
        """The URL of an id from a page, and a hint if that is on another, since each page counts from 1."""
        owner, named = self._find(page, id)
        assert named and named.number, "ask for a fault first"
        if owner is page:
            return f"#{named.number.anchor}", ""
        return f"{page.site.link(page.path, owner.path)}#{named.number.anchor}", "On another page"

    def _find(self, page: Page, id: str) -> tuple[Page, Named | None]:
        return (page, page.ids.named[id]) if id in page.ids.named else self.named.get(id, (page, None))

    def url(self, page: Page, target: Definition) -> str | None:
        """That of the best listing on the page itself, else on another page, else in the repository."""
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
