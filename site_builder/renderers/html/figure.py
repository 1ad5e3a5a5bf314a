"""A chart as HTML: a picture that shows at once, and the JSON from which Plotly draws in its place."""

import json
from typing import NamedTuple

from markupsafe import escape

from site_builder.content.charts.chart import Chart
from site_builder.content.charts.graph import Graph
from site_builder.content.rows import within
from site_builder.data.pictures import Picture
from site_builder.data.values import Figure
from site_builder.errors import LabError
from site_builder.renderers.export import jsonable
from site_builder.renderers.html import assets
from site_builder.renderers.html.labels import label_html
from site_builder.renderers.html.markup import kept_markup
from site_builder.renderers.html.picture import picture_html, picture_path
from site_builder.renderers.html.table import download_url, sheet_html
from site_builder.renderers.layout.formulas import plain
from site_builder.renderers.layout.frame import WIDTHS, frame
from site_builder.renderers.output import Output
from site_builder.renderers.picture import files, kaleido_files
from site_builder.renderers.plotly.author_spec import author_spec
from site_builder.renderers.plotly.graph_spec import graph_spec
from site_builder.renderers.plotly.theme import Spec

MOST_BYTES = 20_000_000


class Still(NamedTuple):
    """A picture of a plot for one size of page: an inline SVG, or the address of a file for each palette."""

    size: str
    svg: str = ""
    light: str = ""
    dark: str = ""


def figure_html(chart: Chart, output: Output) -> str:
    drawing, alt = chart.drawing, plain(chart.alt)
    if isinstance(drawing, Picture):
        url = output.publish(picture_path(drawing), drawing.data)
        body = picture_html(drawing, url, alt, chart.height)
    elif isinstance(drawing, Graph):
        body = _graph_html(drawing, alt, output)
    else:
        body = _author_html(drawing, chart.height, alt, output)
    words = {name: label_html(getattr(chart, name)) for name in ("title", "caption", "note")}
    data = "" if isinstance(drawing, Picture) else _data_html(chart, alt, output)
    return kept_markup(
        output.memo, "figure.html", body=body, data=data, alt=alt, number=chart.number, **words
    )


def _data_html(chart: Chart, alt: str, output: Output) -> str:
    """What "Show data" opens: the table, or the text for screen readers if there is none."""
    table = chart.table
    if table is None:
        return kept_markup(output.memo, "figure-data.html", table=None, alt=alt)
    return kept_markup(
        output.memo,
        "figure-data.html",
        table=table,
        grid=sheet_html(table.printed, plain(chart.caption), output),
        url=download_url(table.sheet) if chart.has_all_rows else None,
    )


def _graph_html(graph: Graph, alt: str, output: Output) -> str:
    frames = {size: frame(graph, width) for size, width in WIDTHS.items()}
    spec = graph_spec(graph, frames)
    data = _in_attribute(spec)
    stills = []
    pictures = {} if output.preview else files.graph_pictures(graph, frames, output.memo)
    for size, (svg, bitmaps) in pictures.items():
        for name, bitmap in bitmaps.items():
            svg = svg.replace(name, escape(output.publish(f"{assets.FOLDER}/pictures/{name}", bitmap)))
        stills.append(Still(size, svg=svg))
    return _plot_html(spec, data, stills, alt, output)


def _author_html(figure: Figure, height: int | None, alt: str, output: Output) -> str:
    spec = author_spec(figure, height)
    data = _in_attribute(spec)
    pictures = {}
    if not output.preview and kaleido_files.is_installed():
        try:
            pictures = files.author_pictures(spec, output.memo)
        except LabError as error:
            output.notices.append(f"{output.page}: a figure has no picture until Plotly draws it. {error}")
    urls = {look: output.publish(picture_path(picture), picture.data) for look, picture in pictures.items()}
    stills = [Still(size, light=urls[size, False], dark=urls[size, True]) for size in spec["sizes"] if urls]
    return _plot_html(spec, data, stills, alt, output)


def _plot_html(spec: Spec, data: str, stills: list[Still], alt: str, output: Output) -> str:
    output.files.update(assets.plotly())
    sizes = {name: size["layout"] for name, size in spec["sizes"].items()}
    return kept_markup(output.memo, "plot.html", spec=data, sizes=sizes, stills=stills, alt=alt)


def _in_attribute(spec: Spec) -> str:
    """JSON for an attribute, which no search indexes. In single quotes, its double ones need no escaping."""
    data = json.dumps(jsonable(spec), separators=(",", ":"))
    within(len(data), MOST_BYTES, "bytes of data in a figure")
    for character in "&<>'":
        data = data.replace(character, f"\\u{ord(character):04x}")
    return data
