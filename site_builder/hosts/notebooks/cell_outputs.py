"""Prepares the outputs that nbconvert would drop, or show at great cost: Plotly, LaTeX and widgets."""

import copy
import json
import re

from site_builder.hosts.notebooks import widgets
from site_builder.hosts.notebooks.reading import Json, code_cells
from site_builder.renderers.html.markup import markup

PLOTLY = "application/vnd.plotly.v1+json"
FIGURE_SLOT = re.compile(r'<div class="ll-notebook-figure">(\d+)</div>')

_SCRIPT = r"(?><script\b[^>]*>.*?</script>\s*)"
# What Plotly's `to_html` writes, and so each of its HTML renderers: scripts to load, a box, a script to draw.
_FIGURE_AS_HTML = re.compile(
    rf'<div[^>]*>\s*{_SCRIPT}*+<div id="[^"]*" class="plotly-graph-div"[^>]*></div>\s*({_SCRIPT})</div>',
    re.DOTALL,
)
_WHOLE_DOCUMENT = re.compile(r"\s*(?:<!doctype html>\s*)?<html>.*?<body>(.*)</body>\s*</html>\s*", re.DOTALL)
_ONLY_SCRIPTS = re.compile(rf"\s*{_SCRIPT}++", re.DOTALL)
_NEXT_ARGUMENT = re.compile(r"\s*,\s*")


def prepared(document: Json, *, draws_widgets: bool) -> tuple[Json, list[Json]]:
    """A copy with a numbered slot for each Plotly figure and with LaTeX as Markdown, and those figures."""
    shown = copy.deepcopy(document)
    if not draws_widgets:
        widgets.make_static(shown)
    figures: list[Json] = []

    def slot(figure: Json) -> str:
        figures.append({part: figure[part] for part in ("data", "layout", "frames") if figure.get(part)})
        return markup("notebook/figure.html", number=len(figures) - 1)

    def slot_for_html(found: re.Match[str]) -> str:
        figure = _figure_drawn_by(found[1])
        return slot(figure) if figure else found[0]

    for output in (output for cell in code_cells(shown) for output in cell.get("outputs", ())):
        data = output.get("data", {})
        if PLOTLY in data:
            output["data"] = {"text/html": slot(data[PLOTLY])}
        elif "plotly-graph-div" in (html := _html_of(output)):
            html = _FIGURE_AS_HTML.sub(slot_for_html, html)
            whole = _WHOLE_DOCUMENT.fullmatch(html)  # its styles would apply to the page around it
            data["text/html"] = whole[1] if whole and FIGURE_SLOT.fullmatch(whole[1].strip()) else html
        elif "text/latex" in data and "text/html" not in data:
            output["data"] = {"text/markdown": data["text/latex"]}
    if figures:  # the site has Plotly's script already
        for cell in code_cells(shown):
            cell["outputs"] = [output for output in cell.get("outputs", ()) if not _only_loads_plotly(output)]
    return shown, figures


def _figure_drawn_by(script: str) -> Json | None:
    """Reads the arguments of Plotly's calls, which are JSON. None if the script is not of that form."""
    try:
        data, layout = _arguments_after_id(script, "newPlot", 2)
        frames = _arguments_after_id(script, "addFrames", 1)[0] if "Plotly.addFrames(" in script else []
    except ValueError:
        return None
    return {"data": data, "layout": layout, "frames": frames}


def _arguments_after_id(script: str, function: str, count: int) -> list[object]:
    call = re.search(rf"""Plotly\.{function}\(\s*["'][^"']*["']""", script)
    position = call.end() if call else len(script)
    arguments = []
    for _ in range(count):
        comma = _NEXT_ARGUMENT.match(script, position)
        if comma is None:
            raise ValueError(f"{function} lacks an argument")
        argument, position = json.JSONDecoder().raw_decode(script, comma.end())
        arguments.append(argument)
    return arguments


def _only_loads_plotly(output: Json) -> bool:
    html = _html_of(output)
    return "window.PlotlyConfig" in html[:200] and bool(_ONLY_SCRIPTS.fullmatch(html))


def _html_of(output: Json) -> str:
    return "".join(output.get("data", {}).get("text/html", ""))
