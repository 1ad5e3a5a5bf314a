"""A site's pages as a build would find them, for the commands that build nothing."""

from __future__ import annotations

import contextlib
import tempfile
from collections.abc import Callable, Iterator

from mkdocs.config import load_config
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import Files, get_files, set_exclusions

from site_builder.engine.lab import Lab
from site_builder.hosts.console import Console
from site_builder.hosts.contents import Contents
from site_builder.hosts.mkdocs_site import read_sources, site_of
from site_builder.hosts.project import Project


@contextlib.contextmanager
def survey(
    project: Project, open_lab: Callable[[], Lab], console: Console
) -> Iterator[tuple[Contents, list[str]]]:
    """Renders all pages as far as their lab allows. Gives them with their errors, while the lab is open."""
    with _files(project) as (config, files):
        sources, unreadable = read_sources(project, config, files)
        contents = Contents(site_of(project, files), open_lab, convert_notebooks=False)
        try:
            contents.read(sources)
            contents.complete(console)
            yield contents, [*unreadable, *contents.errors]
        finally:
            contents.lab.close()


@contextlib.contextmanager
def _files(project: Project) -> Iterator[tuple[MkDocsConfig, Files]]:
    """Other plugins add and drop pages, so they get the first steps of a build, into a folder of no value."""
    with tempfile.TemporaryDirectory() as scratch:
        config = load_config(str(project.config_file), site_dir=scratch, strict=False)
        config.plugins.on_startup(command="build", dirty=False)
        try:
            config = config.plugins.on_config(config)
            config.plugins.on_pre_build(config=config)
            files = config.plugins.on_files(get_files(config), config=config)
            set_exclusions(files, config)
            yield config, files
        finally:
            config.plugins.on_shutdown()
