"""A table as a page shows it."""

from dataclasses import dataclass

from site_builder.content.captions import CaptionNumber
from site_builder.content.tables.cells import PrintedSheet
from site_builder.content.tables.sheets import Sheet


@dataclass(frozen=True)
class Table:
    sheet: Sheet  # the unrounded values
    printed: PrintedSheet
    name: str  # of its download, without an ending
    caption: str = ""
    note: str = ""  # what was averaged, which follows the caption
    number: CaptionNumber | None = None
    fold: str = ""  # the text to click, if it starts folded
