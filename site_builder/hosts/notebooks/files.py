"""Which of a site's files are notebooks. mkdocs-jupyter decides, where it is among the plugins."""

from __future__ import annotations

import posixpath
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import File, Files

from site_builder.hosts.notebooks.reading import Notebook
from site_builder.hosts.options import PluginOptions


class NotebookFile(File):
    def is_documentation_page(self) -> bool:
        return True


def adopt(files: Files, config: MkDocsConfig, options: PluginOptions) -> None:
    """Without that plugin, whose import alone slows every build, the notebooks in the nav become pages."""
    jupyter = config.plugins.get("mkdocs-jupyter")
    named = set() if jupyter else set(nav_paths(config.nav))
    for file in list(files):
        is_notebook = _is_claimed(file) or (file.src_uri in named and file.src_uri.endswith(".ipynb"))
        if is_notebook and file.abs_src_path and options.selects(file.src_uri):
            page = NotebookFile(file.src_uri, file.src_dir, config.site_dir, config.use_directory_urls)
            page.abs_src_path = file.abs_src_path
            page.inclusion = getattr(file, "file", file).inclusion  # mkdocs-jupyter's wrapper loses it
            files.remove(file)
            files.append(page)


def read(file: File, config: MkDocsConfig) -> Notebook | None:
    if not (isinstance(file, NotebookFile) and file.abs_src_path):
        return None
    jupyter, path = config.plugins.get("mkdocs-jupyter"), Path(file.abs_src_path)
    options = dict(jupyter.config) if jupyter else {}
    runs = not any(map(path.match, options.get("execute_ignore", ())))
    download = posixpath.join(posixpath.dirname(file.dest_uri), path.with_suffix(".ipynb").name)
    return Notebook(file.src_uri, path, file.content_bytes, runs, download, options)


def _is_claimed(file: File) -> bool:
    return type(file).__module__.startswith("mkdocs_jupyter")


def nav_paths(nav: Any) -> Iterator[str]:
    if isinstance(nav, str):
        yield posixpath.normpath(nav)
    elif nav:
        for item in nav.values() if isinstance(nav, dict) else nav:
            yield from nav_paths(item)
