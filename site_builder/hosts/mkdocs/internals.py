"""All use of the private interfaces of MkDocs. The version bounds in pyproject.toml guard it."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from mkdocs.structure.pages import _RelativePathTreeprocessor

if TYPE_CHECKING:
    from mkdocs.config.defaults import MkDocsConfig
    from mkdocs.structure.files import File, Files
    from mkdocs.structure.pages import Page


def heading_title(page: Page) -> str | None:
    """The title that a page's first heading gives it."""
    return page._title_from_render


def set_heading_title(page: Page, title: str | None) -> None:
    page._title_from_render = title


def replace_conversion(page: Page, convert: Callable[[], None]) -> None:
    """For a page that is no Markdown, so that neither MkDocs nor a plugin reads it as such."""
    page.markdown = ""
    vars(page).update(read_source=lambda *_: None, render=lambda *_: convert())


def mark_modified(file: File) -> None:
    """Makes `--dirty` build the page, where it would look only at the file's mtime."""
    vars(file)["is_modified"] = lambda: True


def link_resolver(file: File, files: Files, config: MkDocsConfig) -> Callable[[str], str]:
    """What MkDocs does to a link in this file: it gives the target's URL, or warns that there is none."""
    return _RelativePathTreeprocessor(file, files, config).path_to_url
