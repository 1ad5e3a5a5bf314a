"""A Plotly figure that the author made, as the JSON that the page hands to Plotly."""

from typing import Any

from site_builder.data.values import Figure
from site_builder.renderers.layout import labels
from site_builder.renderers.layout.formulas import FORMULA, runs
from site_builder.renderers.layout.frame import HEIGHT, WIDTHS
from site_builder.renderers.layout.legend import NAME_ROOM
from site_builder.renderers.plotly.text import tagged
from site_builder.renderers.plotly.theme import Spec, template

LABELS = {"text", "title", "name", "label", "labels", "ticktext", "hovertext", "x", "y", "categoryarray"}
AROUND_PLOT = 90  # about what the ticks, the legend and the margins take of a side


def author_spec(figure: Figure, height: int | None) -> Spec:
    """The same shape as `graph_spec` gives. Subplots side by side have no narrow size, and scroll."""
    own = figure.spec.get("layout", {})
    layout = {"template": template()} | own
    if any(note.get("yref") == "paper" and note.get("y", 0) >= 1 for note in own.get("annotations", ())):
        layout = merged({"margin": {"t": 32}, "legend": {"y": 1.12}}, layout)  # room for subplots' titles
    data = [
        trace | {"name": _wrapped(trace["name"], NAME_ROOM)} if "name" in trace else trace
        for trace in figure.spec.get("data", [])
    ]
    widths = {"wide": WIDTHS["wide"]} if _has_columns(own) else WIDTHS
    sizes = {name: {"layout": _sized(own, width, height or HEIGHT)} for name, width in widths.items()}
    spec: Spec = _typeset(
        {"data": data, "layout": layout, "frames": figure.spec.get("frames", []), "sizes": sizes}
    )
    return spec


def at_size(spec: Spec, size: str) -> Spec:
    """The plain Plotly figure that a page draws at one size."""
    return {"data": spec["data"], "layout": merged(spec["layout"], spec["sizes"][size]["layout"])}


def merged(base: Spec, changes: Spec) -> Spec:
    inner = {
        key: merged(base[key], value)
        for key, value in changes.items()
        if isinstance(value, dict) and isinstance(base.get(key), dict)
    }
    return base | changes | inner


def _has_columns(layout: Spec) -> bool:
    axes = (axis for name, axis in layout.items() if name.startswith("xaxis"))
    return any(axis.get("domain", [0])[0] > 0.25 for axis in axes)


def _sized(layout: Spec, width: int, height: int) -> Spec:
    sized: Spec = {"width": width, "height": height}
    for axis, side in (("xaxis", width), ("yaxis", height)):
        title = layout.get(axis, {}).get("title")
        if isinstance(title, dict) and "text" in title:
            sized[axis] = {"title": {"text": _wrapped(title["text"], side - AROUND_PLOT)}}
    return sized


def _wrapped(label: Any, room: float) -> Any:
    """Plotly never wraps a label. One with markup is left as its author set it."""
    if not isinstance(label, str) or "<" in label:
        return label
    return " <br>".join(labels.broken(label, room, labels.SIZE))


def _typeset(value: Any, key: str = "") -> Any:
    """A copy whose labels have Plotly's own markup in place of LaTeX, for which it would need MathJax."""
    if isinstance(value, str) and key in LABELS:
        return FORMULA.sub(lambda formula: "".join(map(tagged, runs(formula[0]))), value)
    if isinstance(value, list):
        return [_typeset(item, key) for item in value]
    if isinstance(value, dict):
        return {name: _typeset(item, name) for name, item in value.items()}
    return value
