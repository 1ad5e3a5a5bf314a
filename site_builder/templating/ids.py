"""The ids that a page gives to numbers, tables and figures, and those that it refers to."""

import re
from collections import Counter
from dataclasses import dataclass, field, replace

from site_builder.content.captions import CaptionNumber
from site_builder.content.inline import Number
from site_builder.errors import LabError

Place = tuple[str, int]  # of a tag: the file, named from the docs folder, and the line

_ID = re.compile(r"[A-Za-z][A-Za-z0-9_-]{0,99}")  # it serves as an anchor, a file's name and a key in LaTeX


@dataclass(frozen=True)
class Named:
    """Something with an id."""

    place: Place
    number: CaptionNumber | None = None  # of a table or figure
    content: object = None  # None while it is being computed, or if that failed
    is_outdated: bool = False  # it rests on a record that no longer holds


@dataclass
class Ids:
    named: dict[str, Named] = field(default_factory=dict)
    references: dict[str, Place] = field(default_factory=dict)  # where `see` first asks for each id
    _counts: Counter[str] = field(default_factory=Counter)

    def add_value(self, id: str, content: Number, place: Place) -> None:
        self._check_free(id)
        self.named[id] = Named(place, content=content, is_outdated=content.is_outdated)

    def reserve(self, kind: str, id: str, place: Place) -> CaptionNumber:
        """Gives the page's next number of this kind, "Table" or "Figure", ahead of the content."""
        self._check_free(id)
        self._counts[kind] += 1
        number = CaptionNumber(id, f"{kind} {self._counts[kind]}")
        self.named[id] = Named(place, number)
        return number

    def fill(self, id: str, content: object, is_outdated: bool) -> None:
        self.named[id] = replace(self.named[id], content=content, is_outdated=is_outdated)

    def number(self, id: str) -> CaptionNumber | None:
        return self.named[id].number if id in self.named else None

    def _check_free(self, id: object) -> None:
        if not isinstance(id, str) or not _ID.fullmatch(id):
            raise LabError(
                f"{id!r:.60} cannot be an id. Start with a letter, and go on with letters, digits, - and _."
            )
        if id in self.named:
            raise LabError(taken(id, self.named[id]))


def taken(id: str, first: Named) -> str:
    file, line = first.place
    return f"The id {id!r} is already used at {file}:{line}. Each id on a site names one thing: rename one."
