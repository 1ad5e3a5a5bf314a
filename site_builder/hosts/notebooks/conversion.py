"""mkdocs-jupyter's HTML for a notebook. Its import and its work take seconds, so the HTML is kept.

This file holds all use of the inner workings of mkdocs-jupyter and nbconvert.
"""

import contextlib
import inspect
import json
import logging
import tempfile
from collections.abc import Iterator
from pathlib import Path

lazy from mkdocs_jupyter.convert import nb2html
lazy from nbconvert.filters.markdown_mistune import IPythonRenderer

from site_builder.data.provider import Provider
from site_builder.errors import LabError
from site_builder.hosts.notebooks.reading import Json, Notebook
from site_builder.renderers.html.markup import markup

OPTIONS = (
    "theme",
    "show_input",
    "no_input",
    "no_prompt",
    "remove_tag_config",
    "highlight_extra_classes",
    "include_requirejs",
)
CONVERTERS = ("mkdocs_jupyter", "nbconvert", "mistune", "pygments")  # a new version may give other HTML


def to_html(notebook: Notebook, document: Json, provider: Provider) -> str:
    options = {name: notebook.options[name] for name in OPTIONS if name in notebook.options}
    inputs = [document, options, *map(provider.snapshot.version, CONVERTERS)]
    return provider.memo.get(f"notebook {notebook.path}", inputs, lambda: _convert(document, options))


def _convert(document: Json, options: Json) -> str:
    if "mathjax_version" in inspect.signature(nb2html).parameters:
        options = options | {"mathjax_version": 2}  # the default of 0.27 would bypass the methods below
    # nbconvert leaves formulas between dollars for MathJax. Marked as it finds them, they can be typeset.
    formulas_marked = _with_attributes(
        IPythonRenderer,
        inline_math=lambda _, body: _formula(body, block=False),
        block_math=lambda _, body: _formula(body, block=True),
        latex_environment=lambda _, name, body: _formula(
            rf"\begin{{{name}}}{body}\end{{{name}}}", block=True
        ),
    )
    log_silenced = _with_attributes(logging.getLogger("mkdocs.mkdocs-jupyter"), disabled=True)
    with tempfile.TemporaryDirectory() as folder, formulas_marked, log_silenced:
        file = Path(folder, "notebook.ipynb")
        file.write_bytes(json.dumps(document).encode())
        try:
            return str(nb2html(str(file), **options)).encode(errors="replace").decode()
        except Exception as error:  # nbconvert has no error class of its own
            raise LabError(f"mkdocs-jupyter cannot show this notebook: {error!s:.300}") from None


@contextlib.contextmanager
def _with_attributes(owner: object, **attributes: object) -> Iterator[None]:
    originals = {name: getattr(owner, name) for name in attributes}
    for name, value in attributes.items():
        setattr(owner, name, value)
    try:
        yield
    finally:
        for name, value in originals.items():
            setattr(owner, name, value)


def _formula(latex: str, *, block: bool) -> str:
    return markup("notebook/formula.html", latex=latex, block=block)
