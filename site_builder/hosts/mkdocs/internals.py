"""All use of the private interfaces of MkDocs and of its search plugins.

The version bounds in pyproject.toml guard it.
"""

import os
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import click
from jinja2 import Environment
from mkdocs.commands import build
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import File, Files, InclusionLevel
from mkdocs.structure.nav import Navigation
from mkdocs.structure.pages import Page, _RelativePathTreeprocessor
lazy from mkdocs.livereload import LiveReloadServer

# MkDocs' own search and Material's, each with the attribute in which its index lists its entries.
SEARCH_PLUGINS = {
    f"{build.__name__.partition('.')[0]}.contrib.search": "_entries",  # ProperDocs has another name
    "material.plugins.search.plugin": "entries",
}


# Pages


def heading_title(page: Page) -> str | None:
    """The title that a page's first heading gives it."""
    return page._title_from_render


def set_heading_title(page: Page, title: str | None) -> None:
    page._title_from_render = title


def has_title_from_nav(page: Page) -> bool:
    return "title" in vars(page)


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


# The steps of a build


@dataclass(frozen=True)
class BuildSteps:
    """Does single steps of a finished build again, each with its plugin events."""

    config: MkDocsConfig
    files: Files
    nav: Navigation
    env: Environment

    def convert(self, page: Page) -> None:
        """Reads the page's file, and converts its Markdown."""
        build._populate_page(page, self.config, self.files)

    def write(self, page: Page, all_pages: list[File]) -> None:
        """Puts a page that has just been converted into the theme, and writes it."""
        is_draft = page.file.inclusion is InclusionLevel.DRAFT
        build._build_page(page, self.config, all_pages, self.nav, self.env, excluded=is_draft)

    def index(self, page: Page) -> None:
        """Shows a page that has just been converted to the search plugin, without the cost of the theme."""
        context = build.get_context(self.nav, [], self.config, page)
        self.config.plugins.on_page_context(context, page=page, config=self.config, nav=self.nav)

    def write_template(self, name: str) -> None:
        """Writes a file such as 404.html or sitemap.xml."""
        if name in self.config.extra_templates:
            build._build_extra_template(name, self.files, self.config, self.nav)
        else:
            build._build_theme_template(name, self.env, self.files, self.config, self.nav)


# Search


def is_search(plugin: object) -> bool:
    return type(plugin).__module__ in SEARCH_PLUGINS


def search_entries(plugin: Any) -> list[Any]:
    """The list to which a search plugin adds each page's entries, and from which it writes its index."""
    index = getattr(plugin, "search_index", None)  # there is none if it is switched off
    return getattr(index, SEARCH_PLUGINS[type(plugin).__module__]) if index else []


# The server


def has_live_reload() -> bool:
    """Whether `serve` was started without --no-livereload. No plugin event tells that in time."""
    context = click.get_current_context(silent=True)
    flags = context.params if context else {}
    if "no_livereload" in flags:  # ProperDocs
        return not flags["no_livereload"]
    return bool(flags.get("livereload", True))


def stop_watching(server: LiveReloadServer) -> Callable[[], list[str]]:
    """The server keeps its list of paths to watch, which the result gives, but looks at them no more."""
    paths = server._watched_paths

    def watch(path: str, func: None = None, *, recursive: bool = True) -> None:
        paths[os.path.abspath(path)] = 1

    def unwatch(path: str) -> None:
        del paths[os.path.abspath(path)]

    server.observer.unschedule_all()
    vars(server).update(watch=watch, unwatch=unwatch)
    return lambda: list(paths)


def reload_browsers(server: LiveReloadServer) -> None:
    with server._epoch_cond:
        now = max(round(time.monotonic() * 1000), server._wanted_epoch + 1)
        server._visible_epoch = server._wanted_epoch = now
        server._epoch_cond.notify_all()
