"""One notebook's page: its outputs from the engine, its HTML, its figures and its download."""

from __future__ import annotations

import copy
import json
import re
from dataclasses import dataclass, field
from html import escape
from pathlib import Path
from typing import Any

from site_builder.data.progress import Pending
from site_builder.engine.session import Session
from site_builder.errors import LabError
from site_builder.hosts.notebooks import tidying
from site_builder.hosts.notebooks.conversion import to_html
from site_builder.hosts.notebooks.reading import Json, Notebook, code_cells, code_to_run
from site_builder.renderers.html.markup import markup
from site_builder.sources.digests import digest
from site_builder.templating.functions import figure
from site_builder.templating.page import Page, Site

PLOTLY = "application/vnd.plotly.v1+json"
FIGURE = re.compile(r'<div class="ll-notebook-figure">(\d+)</div>')
OUR_STYLES = Path(__file__).with_name("notebook.css")


@dataclass(frozen=True)
class RenderedNotebook:
    page: Page
    html: str = ""
    title: str | None = None
    toc: list[Any] = field(default_factory=list)
    errors: list[str] = field(default_factory=list)
    pending: bool = False
    included: tuple[Path, ...] = ()
    changed: bool = True
    reads_host: bool = False


def render_notebook(notebook: Notebook, session: Session, site: Site, *, convert: bool) -> RenderedNotebook:
    page, title = Page(notebook.path, session, site), None
    try:
        document = notebook.parse()
        title = None if notebook.options.get("ignore_h1_titles") else _first_heading(document)
        if notebook.is_run(document):
            _fill_outputs(notebook, document, session)
        return _finished(notebook, document, page) if convert else RenderedNotebook(page)
    except Pending as pending:
        html = markup("notebook-waiting.html", title=title, progress=pending.progress, error=None)
        return RenderedNotebook(page, html, title and escape(title), pending=True)
    except LabError as failure:
        error = f"{notebook.path}: {failure}"
        html = markup("notebook-waiting.html", title=title, progress=None, error=error)
        return RenderedNotebook(page, html, title and escape(title), errors=[error])


def _fill_outputs(notebook: Notebook, document: Json, session: Session) -> None:
    """The engine is given only the code, so an edit to anything else runs nothing."""
    cells = list(code_cells(document))
    for cell, ran in zip(cells, session.notebook(notebook.file, list(map(code_to_run, cells))), strict=True):
        cell.update(ran)
        cell["metadata"].pop("execution", None)  # the times of some earlier run
    document["metadata"].pop("widgets", None)


def _finished(notebook: Notebook, document: Json, page: Page) -> RenderedNotebook:
    page.files[notebook.download] = json.dumps(document, indent=1).encode()
    shown, specs = _for_the_page(document)
    styles, html = tidying.split(to_html(notebook, shown, page.provider))
    html = tidying.typeset(html, lambda fault: page.notices.append(f"{page.path}: {fault}"))
    html, toc = tidying.outline(html, notebook.options.get("toc_depth", 6))
    html = FIGURE.sub(lambda found: figure.embed(page, specs[int(found[1])]).html, html)
    sheet = styles.encode() + OUR_STYLES.read_bytes()
    page.files[path := f"assets/live-lab/notebook.{digest(sheet)[:8]}.css"] = sheet
    styles_url, download_url = (page.site.link(page.path, target) for target in (path, notebook.download))
    titles = [] if notebook.options.get("ignore_h1_titles") else [h["name"] for h in toc if h["level"] == 1]
    html = markup("notebook.html", styles=styles_url, download=download_url, body=html)
    return RenderedNotebook(page, html, next(iter(titles), None), toc)


def _for_the_page(document: Json) -> tuple[Json, list[Json]]:
    """Takes out the Plotly figures, and passes LaTeX as Markdown: nbconvert would show neither."""
    shown, specs = copy.deepcopy(document), list[Json]()
    for output in (output for cell in code_cells(shown) for output in cell.get("outputs", ())):
        data = output.get("data", {})
        if PLOTLY in data:
            output["data"] = {"text/html": markup("notebook-figure.html", number=len(specs))}
            specs.append({"data": data[PLOTLY].get("data", []), "layout": data[PLOTLY].get("layout", {})})
        elif "text/latex" in data and "text/html" not in data:
            output["data"] = {"text/markdown": data["text/latex"]}
    for cell in code_cells(shown) if specs else ():
        cell["outputs"] = [output for output in cell.get("outputs", ()) if not _loads_plotly(output)]
    return shown, specs


def _loads_plotly(output: Json) -> bool:
    """Outputs stored by Jupyter bring a copy of the script, which the site has already."""
    html = "".join(output.get("data", {}).get("text/html", ""))
    return "window.PlotlyConfig" in html[:200] and "plotly-graph-div" not in html


def _first_heading(document: Json) -> str | None:
    first = next((cell["source"] for cell in document["cells"] if cell["cell_type"] == "markdown"), "")
    found = re.match(r"\s*# +(.+)", first)
    return found[1] if found else None
