"""mkdocs-jupyter's HTML for a notebook. Its import and its work take seconds, so the HTML is kept."""

from __future__ import annotations

import inspect
import json
import logging
import tempfile
from pathlib import Path

from site_builder.data.provider import Provider
from site_builder.errors import LabError
from site_builder.hosts.notebooks.reading import Json, Notebook
from site_builder.renderers.html.markup import markup

OPTIONS = "theme show_input no_input no_prompt remove_tag_config highlight_extra_classes include_requirejs"
MAKERS = ("mkdocs_jupyter", "nbconvert", "mistune", "pygments")


def to_html(notebook: Notebook, document: Json, session: Provider) -> str:
    options = {name: notebook.options[name] for name in OPTIONS.split() if name in notebook.options}
    inputs = [document, options, *map(session.snapshot.version, MAKERS)]
    return session.memo.get(f"notebook {notebook.path}", inputs, lambda: _convert(document, options))


def _convert(document: Json, options: Json) -> str:
    from unittest.mock import patch

    from mkdocs_jupyter.convert import nb2html
    from nbconvert.filters.markdown_mistune import IPythonRenderer

    # nbconvert leaves formulas between dollars for MathJax. Marked as it finds them, they can be typeset.
    marked = patch.multiple(
        IPythonRenderer,
        inline_math=lambda _, body: _formula(body, block=False),
        block_math=lambda _, body: _formula(body, block=True),
        latex_environment=lambda _, name, body: _formula(
            rf"\begin{{{name}}}{body}\end{{{name}}}", block=True
        ),
    )
    if "mathjax_version" in inspect.signature(nb2html).parameters:  # from 0.27, whose default bypasses those
        options = options | {"mathjax_version": 2}
    silent = patch.object(logging.getLogger("mkdocs.mkdocs-jupyter"), "disabled", True)
    with tempfile.TemporaryDirectory() as folder, marked, silent:
        file = Path(folder, "notebook.ipynb")
        file.write_bytes(json.dumps(document).encode())
        try:
            return str(nb2html(str(file), **options)).encode(errors="replace").decode()
        except Exception as error:  # nbconvert has no error class of its own
            raise LabError(f"mkdocs-jupyter cannot show this notebook: {error!s:.300}") from None


def _formula(latex: str, *, block: bool) -> str:
    return markup("notebook-formula.html", latex=latex, block=block)
