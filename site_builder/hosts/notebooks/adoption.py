"""Which of a site's files are notebooks. mkdocs-jupyter decides, where it is among the plugins."""

import os
import posixpath
from collections.abc import Iterator
from pathlib import Path, PurePosixPath
from typing import Any

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import File, Files

from site_builder.hosts.notebooks.reading import Notebook
from site_builder.hosts.options import PluginOptions


class NotebookFile(File):
    def is_documentation_page(self) -> bool:
        return True


def adopt(files: Files, config: MkDocsConfig, options: PluginOptions) -> None:
    """Makes pages of the notebooks that mkdocs-jupyter has claimed or, without it, of those in the nav."""
    jupyter = config.plugins.get("mkdocs-jupyter")
    named = set() if jupyter else set(nav_paths(config.nav))
    for file in list(files):
        is_notebook = _is_claimed(file) or (file.src_uri in named and file.src_uri.endswith(".ipynb"))
        if is_notebook and file.abs_src_path and options.selects(file.src_uri):
            page = NotebookFile(file.src_uri, file.src_dir, config.site_dir, config.use_directory_urls)
            page.abs_src_path = _original(file, config)
            page.inclusion = getattr(file, "file", file).inclusion  # mkdocs-jupyter's wrapper loses it
            files.remove(file)
            files.append(page)


def read(file: File, config: MkDocsConfig) -> Notebook | None:
    if not (isinstance(file, NotebookFile) and file.abs_src_path):
        return None
    jupyter, path = config.plugins.get("mkdocs-jupyter"), Path(file.abs_src_path)
    options = dict(jupyter.config) if jupyter else {}
    download = posixpath.join(posixpath.dirname(file.dest_uri), path.with_suffix(".ipynb").name)
    return Notebook(file.src_uri, path, file.content_bytes, download, options)


def _original(file: File, config: MkDocsConfig) -> str | None:
    """The file that the author edits. The monorepo plugin copies all docs to a new folder for each build."""
    merger = getattr(config.plugins.get("monorepo"), "merger", None)
    for alias, docs_dir in reversed(merger.docs_dirs if merger else []):  # the last copy wins
        path = PurePosixPath(file.src_uri)
        if path.is_relative_to(alias) and (original := Path(docs_dir, path.relative_to(alias))).is_file():
            return os.path.abspath(original)
    return file.abs_src_path


def _is_claimed(file: File) -> bool:
    return type(file).__module__.startswith("mkdocs_jupyter")


def nav_paths(nav: Any) -> Iterator[str]:
    if isinstance(nav, str):
        yield posixpath.normpath(nav)
    elif nav:
        for item in nav.values() if isinstance(nav, dict) else nav:
            yield from nav_paths(item)
