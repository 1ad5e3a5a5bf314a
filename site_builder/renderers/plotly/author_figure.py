"""A Plotly figure that the author made: fitted to the site, and read back as rows."""

import base64
import html
import re
from array import array
from collections.abc import Iterator, Mapping
from itertools import count, islice
from typing import Any

from site_builder.content.charts.colors import styles
from site_builder.data.rows import Row
from site_builder.renderers.layout.formulas import plain
from site_builder.renderers.palette import css_color
from site_builder.renderers.plotly.theme import Spec

TAG = re.compile(r"</?(?:a|b|br|em|i|s|span|strong|sub|sup|u)\b[^<>]*>", re.IGNORECASE)
TYPECODES = dict(zip(("i1", "u1", "u1c", "i2", "u2", "i4", "u4", "f4", "f8"), "bBBhHiIfd", strict=True))
COORDINATES = ("x", "y", "z", "r", "theta", "a", "b", "c", "lat", "lon", "locations")
FIELDS = (*COORDINATES, "labels", "values", "open", "high", "low", "close")
PAINTED = re.compile(r"scatter.*|bar.*|box|violin|histogram")
# Plotly Express writes its default colours into each trace.
EXPRESS = "#636efa #ef553b #00cc96 #ab63fa #ffa15a #19d3f3 #ff6692 #b6e880 #ff97ff #fecb52"


def fitted(spec: Spec, pinned: Mapping[Any, str]) -> tuple[Spec, str]:
    """The figure without Plotly's default look, and its title, which the page can wrap and Plotly cannot."""
    layout = dict(spec.get("layout", {}))
    if _is_default(layout.get("template", {})):
        del layout["template"]
    heading = layout.get("title")
    title = _text(heading)
    if TAG.search(title) or (isinstance(heading, dict) and "subtitle" in heading):
        title = ""
    else:
        layout.pop("title", None)
    for size in ("width", "height"):
        layout.pop(size, None)
    data = _painted(spec.get("data", []), pinned, has_colors="colorway" in layout or "template" in layout)
    return {"data": data, "layout": layout, "frames": spec.get("frames", [])}, html.unescape(title)


def _is_default(template: Spec) -> bool:
    return bool(template.get("layout", {}).get("plot_bgcolor") == "#E5ECF6")


def _painted(traces: list[Spec], pinned: Mapping[Any, str], has_colors: bool) -> list[Spec]:
    """Gives the site's colours to the traces for which the author chose none."""
    keys = {}
    for n, trace in enumerate(traces):
        own = trace.get("marker", {}).get("color", trace.get("line", {}).get("color"))
        unset = own is None or (isinstance(own, str) and own.lower() in EXPRESS.split())
        name = trace.get("name")
        if (
            unset
            and PAINTED.fullmatch(trace.get("type", "scatter"))
            and ((name and name in pinned) or not has_colors)
        ):
            keys[n] = name or own or n
    found, painted = styles(keys.values(), pinned), list(traces)
    for n, key in keys.items():
        color = {"color": css_color(found[key].color)}
        painted[n] = traces[n] | {part: traces[n].get(part, {}) | color for part in ("marker", "line")}
    return painted


def description(spec: Spec) -> str:
    traces, layout = spec["data"], spec["layout"]
    kinds = " and ".join(dict.fromkeys(trace.get("type", "scatter") for trace in traces)) or "empty"
    axes = [title for letter in "yx" if (title := _axis_title(layout, letter))]
    names = list(dict.fromkeys(_plain(trace["name"]) for trace in traces if trace.get("name")))
    of = f" of {' against '.join(axes)}" if axes else ""
    return f"{kinds.capitalize()} plot{of}{': ' if names else ''}{', '.join(names[:12])}."


def rows(spec: Spec, most: int) -> tuple[list[Row], dict[str, str]]:
    """The first points of the traces, and the labels of their columns."""
    several = len(spec["data"]) > 1
    every = (
        ({"series": _plain(trace.get("name") or n)} if several else {}) | row
        for n, trace in enumerate(spec["data"], 1)
        for row in _points(trace)
    )
    labels = {letter: _axis_title(spec["layout"], letter) or letter for letter in "xy"}
    subplots = "xaxis2" in spec["layout"] or "yaxis2" in spec["layout"]
    return list(islice(every, most)), {"series": "Series"} | ({} if subplots else labels)


def _points(trace: Spec) -> Iterator[Row]:
    fields = {name: values for name in FIELDS if (values := _values(trace.get(name)))}
    if isinstance(fields.get("z", [None])[0], list | tuple):
        for y, line in zip(fields.get("y") or count(), fields["z"], strict=False):
            cells = zip(fields.get("x") or count(), line, strict=False)
            yield from ({"x": x, "y": y, "z": z} for x, z in cells)
    else:
        yield from (dict(zip(fields, point, strict=True)) for point in zip(*fields.values(), strict=False))


def _values(field: Any) -> list[Any]:
    """A list, also from the base64 in which Plotly writes numpy's arrays."""
    if isinstance(field, list | tuple):
        return [_values(item) if isinstance(item, dict) else item for item in field]
    if not isinstance(field, dict) or field.get("dtype") not in TYPECODES:
        return []
    flat = array(TYPECODES[field["dtype"]], base64.b64decode(field["bdata"])).tolist()
    shape = [int(size) for size in re.findall(r"\d+", str(field.get("shape", "")))]
    for size in reversed(shape[1:]):
        flat = [flat[i : i + size] for i in range(0, len(flat), size or 1)]  # type: ignore[misc]
    return flat


def _axis_title(layout: Spec, letter: str) -> str:
    return _plain(_text(layout.get(f"{letter}axis", {}).get("title")))


def _text(title: Any) -> str:
    return str((title.get("text") if isinstance(title, dict) else title) or "")


def _plain(label: Any) -> str:
    return plain(html.unescape(TAG.sub("", str(label).replace("<br>", " "))))
