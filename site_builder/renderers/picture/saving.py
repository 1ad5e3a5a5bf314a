"""A drawn graph as bytes, which are the same each time and whatever the user's matplotlibrc says."""

import io
import warnings
from typing import Any

import matplotlib.style

from site_builder.content.charts.graph import Graph
from site_builder.renderers.layout.frame import Frame
from site_builder.renderers.picture.canvas import Medium
from site_builder.renderers.picture.drawing import draw

METADATA: dict[str, dict[str, None]] = {
    "svg": dict.fromkeys(("Date", "Creator", "Format", "Type")),
    "pdf": dict.fromkeys(("CreationDate", "Creator", "Producer")),
    "png": {"Software": None},
}


def save(
    graph: Graph, frame: Frame, medium: Medium, format: str, dpi: float, settings: dict[str, Any]
) -> bytes:
    file = io.BytesIO()
    with matplotlib.style.context(["default", settings]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")  # a page has the reader's fonts; paper checks
        draw(graph, frame, medium).savefig(file, format=format, dpi=dpi, metadata=METADATA[format])
    return file.getvalue()
