"""What the page function `figure` gives."""

from dataclasses import dataclass

from site_builder.content.captions import CaptionNumber
from site_builder.content.charts.graph import Graph
from site_builder.content.tables.table import Table
from site_builder.data.pictures import Picture
from site_builder.data.values import Figure


@dataclass(frozen=True)
class Chart:
    """A figure in a page: a drawing, and the words and numbers that go with it."""

    drawing: Graph | Picture | Figure  # ours, or a picture or an interactive figure that the lab made
    alt: str  # what it shows, for those who cannot see it
    title: str = ""
    caption: str = ""
    note: str = ""  # what was averaged, which is said whatever the caption says
    number: CaptionNumber | None = None
    height: int | None = None  # in pixels, of a drawing that the lab made
    table: Table | None = None  # its data, of which only the first rows may be printed
    has_all_rows: bool = True  # whether that table's sheet is all the data, and so can be downloaded
