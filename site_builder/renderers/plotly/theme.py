"""The site's look, as a Plotly template. The browser adds the page's font, and resolves the colours."""

from typing import Any

from site_builder.content.charts.colors import PALETTE
from site_builder.renderers.layout.axes import TICK_LENGTH
from site_builder.renderers.layout.labels import SIZE, SMALL
from site_builder.renderers.palette import css_color

Spec = dict[str, Any]

CLEAR = "rgba(0,0,0,0)"


def template() -> Spec:
    ink, muted, rule, grid, paper = map(css_color, ("ink", "muted", "rule", "grid", "paper"))
    lines = {"gridcolor": grid, "linecolor": rule, "zerolinecolor": rule}
    axis = lines | {
        "automargin": True,
        "zeroline": False,
        "separatethousands": True,
        "minorloglabels": "complete",
        "tickfont": {"color": muted, "size": SMALL},
        "title": {"standoff": 10, "font": {"size": SIZE}},
    }
    ticked = {"showline": True, "ticks": "outside", "ticklen": TICK_LENGTH, "tickcolor": rule}
    wall = lines | {"showbackground": False}
    above = {"orientation": "h", "x": 0, "y": 1.02, "yanchor": "bottom"}
    layout = {
        "font": {"size": SIZE, "color": ink},
        "colorway": list(map(css_color, PALETTE)),
        "colorscale": {"sequential": "Viridis"},
        "paper_bgcolor": CLEAR,
        "plot_bgcolor": CLEAR,
        "margin": {"l": 8, "r": 12, "t": 12, "b": 8},
        "title": {"x": 0, "xref": "paper", "automargin": True, "font": {"size": 14}},
        "xaxis": axis | ticked | {"showgrid": False},
        "yaxis": axis | {"ticklabelstandoff": 6},
        "scene": {"xaxis": wall, "yaxis": wall, "zaxis": wall},
        "polar": {"bgcolor": CLEAR, "angularaxis": lines, "radialaxis": lines},
        "legend": above | {"traceorder": "normal", "maxheight": 0.4, "font": {"size": SIZE}},
        "hovermode": "closest",
        "hoverlabel": {"bgcolor": paper, "bordercolor": rule, "font": {"color": ink}, "namelength": -1},
        "bargap": 0.3,
        "bargroupgap": 0.06,
    }
    scaled = [{"colorscale": "Viridis"}]
    return {"layout": layout, "data": {"heatmap": scaled, "contour": scaled}}
