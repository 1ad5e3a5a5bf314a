"""A chart as pictures. They are kept between builds, so that matplotlib is imported only for a new one."""

from collections.abc import Callable, Mapping

from site_builder.content.charts.chart import Chart
from site_builder.content.charts.graph import Graph
from site_builder.data import svg
from site_builder.data.pictures import MOST_SVG_BYTES, Picture
from site_builder.renderers.layout.frame import Frame
from site_builder.renderers.palette import shades
from site_builder.renderers.picture import kaleido_files
from site_builder.renderers.picture.kaleido_files import Request
from site_builder.renderers.plotly import author_spec
from site_builder.renderers.plotly.theme import Spec
from site_builder.sources.digests import digest
from site_builder.sources.memo import Memo
lazy from site_builder.renderers.picture.for_page import page_svg
lazy from site_builder.renderers.picture.for_paper import paper_file
lazy from site_builder.renderers.picture.picture_pdf import picture_pdf


def chart_file(chart: Chart, format: str, memo: Memo) -> tuple[str, bytes]:
    """The drawing alone, in light colours, as "pdf", "svg" or "png". Gives the file's format and its bytes.

    A picture that the lab made keeps its own format, unless a PDF is asked for.
    """
    drawing = chart.drawing
    if isinstance(drawing, Picture) and format != "pdf":
        return drawing.format, drawing.data

    def draw() -> bytes:
        if isinstance(drawing, Picture):
            return picture_pdf(drawing)
        if isinstance(drawing, Graph):
            return paper_file(drawing, format)
        spec = author_spec.at_size(author_spec.author_spec(drawing, chart.height), "wide")
        spec["layout"].setdefault("paper_bgcolor", "#ffffff")
        return kaleido_files.export([Request(spec, format)])[0]

    name = drawing.file_name if isinstance(drawing, Picture) else repr(drawing)
    return format, _kept(memo, [name, chart.height, format], draw)


def graph_pictures(
    graph: Graph, frames: Mapping[str, Frame], memo: Memo
) -> dict[str, tuple[str, dict[str, bytes]]]:
    """For each size, the SVG that goes inside a page, and the files that it names."""
    key = digest(ascii(graph).encode())

    def draw() -> dict[str, tuple[str, dict[str, bytes]]]:
        return {size: page_svg(graph, frame, salt=key + size) for size, frame in frames.items()}

    return _kept(memo, key, draw)


def author_pictures(spec: Spec, memo: Memo) -> dict[tuple[str, bool], Picture]:
    """An author's Plotly figure by its size and whether it is dark. Kaleido must be installed."""
    looks = [(size, is_dark) for size in spec["sizes"] for is_dark in (False, True)]
    requests = [Request(author_spec.at_size(spec, size), "svg", is_dark) for size, is_dark in looks]

    def draw() -> list[tuple[str, bytes]]:
        drawings = kaleido_files.export(requests)
        if max(map(len, drawings)) <= MOST_SVG_BYTES:
            return [("svg", svg.read(drawing.decode(), "The figure").data) for drawing in drawings]
        bitmaps = kaleido_files.export([request._replace(format="png") for request in requests])
        return [("png", bitmap) for bitmap in bitmaps]

    pictures = {}
    for look, request, (format, data) in zip(looks, requests, _kept(memo, repr(spec), draw), strict=True):
        layout = request.spec["layout"]
        pictures[look] = Picture(format, layout["width"], layout["height"], data)
    return pictures


def _kept[T](memo: Memo, subject: object, draw: Callable[[], T]) -> T:
    return memo.get(f"picture {digest(subject)}", [shades(), shades(is_dark=True)], draw)
