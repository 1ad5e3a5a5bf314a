"""The numbers in the captions of tables and figures."""

from dataclasses import dataclass


@dataclass(frozen=True)
class CaptionNumber:
    """What a table or figure gets for having an id."""

    id: str  # also its anchor in the page
    text: str  # such as "Figure 2"
