"""The numbers in the captions of tables and figures, and the references to them."""

from dataclasses import dataclass


@dataclass(frozen=True)
class CaptionNumber:
    """What a table or figure gets for having an id."""

    id: str  # also its anchor in the page
    text: str  # such as "Figure 2"


@dataclass(frozen=True)
class CrossReference:
    """What `see` gives. It may lead to another page, so it is resolved once all pages are rendered."""

    id: str
