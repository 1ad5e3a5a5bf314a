"""The numbers in the captions of tables and figures, and the references to them."""

from dataclasses import dataclass


@dataclass(frozen=True)
class CaptionNumber:
    """What a table or figure gets for having an id."""

    id: str
    text: str  # such as "Figure 2"

    @property
    def kind(self) -> str:
        """Either "Table" or "Figure"."""
        return self.text.partition(" ")[0]

    @property
    def anchor(self) -> str:
        """It has a prefix, since a heading such as "Growth" takes the anchor "growth" itself."""
        return f"{self.kind.lower()}-{self.id}"


@dataclass(frozen=True)
class CrossReference:
    """What `see` gives. It may lead to another page, so it is resolved once all pages are rendered."""

    id: str
