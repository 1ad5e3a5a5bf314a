"""How heavily a chart's marks are drawn. Lengths are in pixels."""

from site_builder.content.charts.graph import Graph

LINE = 2
ERROR_BAR = 1.2
ERROR_CAP = 3  # half the width of the cap on a bar's error bar
LEVEL = 1.2
HALO = 1  # the rim in the page's colour that sets a line's markers off from other lines
MOST_TILES_WITH_GAPS = 60  # along one axis
BAND_OPACITY = 0.18
SCATTER_OPACITY = 0.85


def tile_gap(graph: Graph) -> int:
    """The cells of a heat map are set apart, unless they are so many that the gaps would hide them."""
    return int(max(len(graph.x.ticks), len(graph.y.ticks)) <= MOST_TILES_WITH_GAPS)
