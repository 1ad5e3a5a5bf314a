"""Reads an SVG drawing: its size, its title, and a copy that can neither run a script nor link away."""

__lazy_modules__ = ["xml.etree.ElementTree"]  # the browser's Python lacks the keyword

import re
from typing import NamedTuple
from xml.etree.ElementTree import Element, ParseError, fromstring, tostring

from site_builder.errors import LabError

SVG = "http://www.w3.org/2000/svg"
XHTML = "http://www.w3.org/1999/xhtml"
XLINK_HREF = "{http://www.w3.org/1999/xlink}href"
XML_SPACE = "{http://www.w3.org/XML/1998/namespace}space"

START = re.compile(
    r"[\s\ufeff]*+(?:(?><\?.*?\?>|<!--.*?-->|<!DOCTYPE(?:[^>\[]|\[.*?\])*+>)\s*+)*+<svg[\s>]", re.S
)
LENGTH = re.compile(r"\s*(\d*\.?\d+(?:e[+-]?\d+)?)\s*(px|pt|pc|in|cm|mm|em|)\s*")
PIXELS_IN = {"": 1, "px": 1, "pt": 4 / 3, "pc": 16, "in": 96, "cm": 96 / 2.54, "mm": 9.6 / 2.54, "em": 16}
DEFAULT_SIZE = (300.0, 150.0)  # as in a browser

# Only what is listed is kept. Diagram tools put their labels in HTML.
ELEMENTS = {
    SVG: re.compile(
        "svg|g|a|defs|symbol|use|switch|title|desc|style|view|path|rect|circle|ellipse|line|polyline|polygon"
        "|text|tspan|textPath|image|marker|pattern|mask|clipPath|linearGradient|radialGradient|stop|filter"
        r"|fe[A-Z]\w+|foreignObject|animate|animateMotion|animateTransform|mpath|set"
    ),
    XHTML: re.compile(
        "div|span|p|br|b|i|u|em|strong|font|sub|sup|code|pre|[ou]l|li|h[1-6]|table|tbody|t[rdh]"
    ),
}
INNER_LINK = re.compile(r"#|data:image/(png|jpeg|gif|webp)[;,]")


class Drawing(NamedTuple):
    data: bytes
    width: int
    height: int
    title: str


def is_svg(text: str) -> bool:
    return START.match(text) is not None


def read(text: str, what: str) -> Drawing:
    try:
        root = fromstring(text.lstrip("\ufeff \t\r\n"))
        _make_inert(root, SVG)
    except (ParseError, RecursionError) as error:
        raise LabError(f"{what} is not well-formed SVG: {error}.") from None
    root.set("xmlns", SVG)
    width, height = _size(root)
    root.attrib.setdefault("viewBox", f"0 0 {width:g} {height:g}")  # without one, it could not be scaled
    root.attrib.update(width=f"{width:g}", height=f"{height:g}")
    title = " ".join(root.findtext("title", "").split())
    return Drawing(tostring(root, encoding="utf-8"), max(round(width), 1), max(round(height), 1), title)


def _make_inert(element: Element, outer_namespace: str) -> None:
    """Drops from a tree all but the elements and attributes that only draw."""
    namespace, element.tag = _name(element)
    if XLINK_HREF in element.attrib:
        element.set("href", element.attrib.pop(XLINK_HREF))
    element.attrib = {name: value for name, value in element.items() if _is_inert(name, value)}
    if namespace != outer_namespace:
        element.set("xmlns", namespace)
    element[:] = filter(_only_draws, element)
    for child in element:
        _make_inert(child, namespace)


def _name(element: Element) -> tuple[str, str]:
    """An element's namespace and tag. SVG that was written by hand often names no namespace."""
    namespace, _, tag = element.tag.lstrip("{").rpartition("}")
    return namespace or SVG, tag


def _only_draws(element: Element) -> bool:
    namespace, tag = _name(element)
    animated = element.get("attributeName", "").strip().rpartition(":")[2]
    return namespace in ELEMENTS and bool(ELEMENTS[namespace].fullmatch(tag)) and _is_inert(animated, "")


def _is_inert(attribute: str, value: str) -> bool:
    if attribute.lower() == "href":
        return INNER_LINK.match(value.lstrip()) is not None
    return attribute == XML_SPACE or not attribute.lower().startswith(("on", "{"))


def _size(root: Element) -> tuple[float, float]:
    """The size in pixels. A side that is not given follows from the other and the view box's shape."""
    width, height = (_pixels(root.get(side, "")) for side in ("width", "height"))
    box = [_pixels(number) for number in root.get("viewBox", "").replace(",", " ").split()[2:]]
    if len(box) != 2 or not all(box):
        return width or DEFAULT_SIZE[0], height or DEFAULT_SIZE[1]
    shape = box[0] / box[1]
    width = width or height * shape or box[0]
    return width, height or width / shape


def _pixels(length: str) -> float:
    """0 for a length that is missing or relative."""
    found = LENGTH.fullmatch(length)
    return min(float(found[1]) * PIXELS_IN[found[2]], 1e9) if found else 0
