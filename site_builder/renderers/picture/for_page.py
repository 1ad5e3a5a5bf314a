"""A graph as SVG to go inside a page, where it takes the page's font and follows its palette."""

import base64
import re
import zlib
from collections.abc import Callable
from xml.etree.ElementTree import Element, SubElement, fromstring, tostring

from site_builder.content.charts.graph import Graph
from site_builder.data.svg import XLINK_HREF
from site_builder.renderers.layout.formulas import runs
from site_builder.renderers.layout.frame import Frame
from site_builder.renderers.layout.labels import SCRIPT_SIZE
from site_builder.renderers.palette import css_color, shades
from site_builder.renderers.picture.canvas import Medium
from site_builder.renderers.picture.saving import save
from site_builder.sources.digests import digest

Svg = tuple[str, dict[str, bytes]]  # its text, and the files that it names

MOST_SHAPES = 5000
MOST_COMPRESSED_BYTES = 20_000
BITMAP_DPI = 108  # one and a half dots a pixel
# matplotlib knows no CSS variables, so it is given these colours, which are swapped for them afterwards.
STAND_INS = {name: f"#0102{index:02x}" for index, name in enumerate(shades())}
VARIABLES = {stand_in: css_color(name) for name, stand_in in STAND_INS.items()}
FONT = re.compile(r"font(?:-size)?: ([\d.]+px)[^;]*(?:; font-family:[^;]*)?")
SPARE_DECIMALS = re.compile(r"(?<=\.\d\d)\d+")
DROPS = {0: 0, 1: -5, -1: 2.5}  # how far below the line exponents and indices stand, in pixels


def page_svg(graph: Graph, frame: Frame, salt: str) -> Svg:
    """Where the marks are too many to be shapes, they are PNG files. `salt` makes the SVG's ids its own."""
    if graph.mark_count <= MOST_SHAPES:
        text, files = _drawn(graph, frame, salt, lambda color: STAND_INS.get(color, color), rasterizes=False)
        if len(zlib.compress(text.encode())) <= MOST_COMPRESSED_BYTES:
            return text, files
    return _drawn(graph, frame, salt, _color_beside_bitmap, rasterizes=True)


def _color_beside_bitmap(color: str) -> str:
    """A bitmap cannot follow the palette. Its series keep their light shades, which also read in the dark."""
    return STAND_INS[color] if color in ("ink", "muted", "rule", "grid") else shades().get(color, color)


def _drawn(graph: Graph, frame: Frame, salt: str, color: Callable[[str], str], rasterizes: bool) -> Svg:
    lines: list[str] = []

    def numbered(line: str) -> str:
        """The browser will set the text, so matplotlib only places a number that stands for it."""
        lines.append(line)
        return str(len(lines) - 1)

    settings = {"svg.fonttype": "none", "svg.hashsalt": salt}
    root = fromstring(save(graph, frame, Medium(1, color, numbered, rasterizes), "svg", BITMAP_DPI, settings))
    root.attrib = {"viewBox": f"0 0 {frame.width} {frame.height}", "stroke-linejoin": "round"}
    files = {}
    for element in list(root.iter()):
        _fit_for_html(element)
        if element.tag == "text":
            _spell(element, lines[int(element.text or "")])
        elif element.tag == "image":
            data = base64.b64decode(element.attrib["xlink:href"].partition(",")[2])
            element.set("xlink:href", name := f"{digest(data)}.png")
            files[name] = data
    return tostring(root, encoding="unicode"), files


def _fit_for_html(element: Element) -> None:
    """Drops the styles and ids that would leak into the page, and what only takes room."""
    element.tag = element.tag.rpartition("}")[2]
    element[:] = [child for child in element if not child.tag.endswith("}style")]
    element.tail = None
    if element.tag != "text":
        element.text = None
    if element.tag in ("g", "image"):
        element.attrib.pop("id", None)
    if XLINK_HREF in element.attrib:  # Material's instant navigation fails on a plain href that is not HTML's
        element.set("xlink:href", element.attrib.pop(XLINK_HREF))
    for name in {"d", "x", "y", "transform"} & set(element.attrib):
        element.set(name, " ".join(SPARE_DECIMALS.sub("", element.attrib[name]).split()))
    if style := element.get("style"):
        style = re.sub(r"#\w{6}", lambda found: VARIABLES.get(found[0], found[0]), style)
        element.set("style", FONT.sub(r"font-size: \1", style))


def _spell(text: Element, line: str) -> None:
    text.text, drop = None, 0.0
    for run in runs(line):
        span = SubElement(text, "tspan")
        span.text = run.text
        if DROPS[run.shift] != drop:
            span.set("dy", f"{DROPS[run.shift] - drop:g}")
            drop = DROPS[run.shift]
        if run.shift:
            span.set("font-size", f"{SCRIPT_SIZE:.0%}")
        if run.italic:
            span.set("font-style", "italic")
