"""One notebook's page: its outputs from the engine, its HTML, its figures and its download."""

import json
import re
from dataclasses import dataclass, field
from html import escape
from pathlib import Path
from typing import Any

from site_builder.data.progress import Pending
from site_builder.engine.session import Session
from site_builder.errors import LabError
from site_builder.hosts.notebooks import cell_outputs, tidying
from site_builder.hosts.notebooks.conversion import to_html
from site_builder.hosts.notebooks.reading import Json, Notebook, code_cells, code_to_run
from site_builder.renderers.html.markup import markup
from site_builder.sources.digests import digest
from site_builder.templating.functions import figure
from site_builder.templating.page import Page, Site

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
        html = markup("notebook/placeholder.html", title=title, progress=pending.progress, error=None)
        return RenderedNotebook(page, html, title and escape(title), pending=True)
    except LabError as failure:
        error = f"{notebook.path}: {failure}"
        html = markup("notebook/placeholder.html", title=title, progress=None, error=error)
        return RenderedNotebook(page, html, title and escape(title), errors=[error])


def _fill_outputs(notebook: Notebook, document: Json, session: Session) -> None:
    """The engine is given only the code, so an edit to anything else runs nothing."""
    cells = list(code_cells(document))
    results = session.notebook(notebook.file, [code_to_run(cell) for cell in cells])
    document["metadata"].pop("widgets", None)
    for cell, result in zip(cells, results, strict=True):
        if widgets := result.pop("widgets", None):
            document["metadata"]["widgets"] = widgets
        cell.update(result)
        cell["metadata"].pop("execution", None)  # the times of some earlier run


def _finished(notebook: Notebook, document: Json, page: Page) -> RenderedNotebook:
    has_requirejs = bool(notebook.options.get("include_requirejs"))
    shown, figures = cell_outputs.prepared(document, draws_widgets=has_requirejs)
    styles, html = tidying.split(to_html(notebook, shown, page.provider))
    html = tidying.typeset(html, lambda fault: page.notices.append(f"{page.path}: {fault}"))
    html = tidying.with_plain_diagrams(html)
    html, toc = tidying.with_toc(html, notebook.options.get("toc_depth", 6))
    html = cell_outputs.FIGURE_SLOT.sub(lambda slot: figure.embed(page, figures[int(slot[1])]).html, html)

    sheet = styles.encode() + OUR_STYLES.read_bytes()
    styles_url = page.output.publish(f"assets/live-lab/notebook.{digest(sheet)[:8]}.css", sheet)
    download_url = page.output.publish(notebook.download, json.dumps(document, indent=1).encode())
    html = markup("notebook/page.html", styles=styles_url, download=download_url, body=html)

    title = next((heading["name"] for heading in toc if heading["level"] == 1), None)
    return RenderedNotebook(page, html, None if notebook.options.get("ignore_h1_titles") else title, toc)


def _first_heading(document: Json) -> str | None:
    first = next((cell["source"] for cell in document["cells"] if cell["cell_type"] == "markdown"), "")
    found = re.match(r"\s*# +(.+)", first)
    return found[1] if found else None
