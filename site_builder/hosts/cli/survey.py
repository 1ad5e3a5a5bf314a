"""A site's pages as a build would find them, for the commands that build nothing."""

from __future__ import annotations

import contextlib
import tempfile
from collections.abc import Callable, Iterator

from mkdocs.config import load_config
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import Files, get_files, set_exclusions

from site_builder.engine.session import Session
from site_builder.hosts.console import Console
from site_builder.hosts.mkdocs.site import read_sources, site_of
from site_builder.hosts.project import Project
from site_builder.hosts.rendered_site import RenderedSite


@contextlib.contextmanager
def survey(
    project: Project, open_session: Callable[[], Session], console: Console
) -> Iterator[tuple[RenderedSite, list[str]]]:
    """Renders all pages as far as their lab allows. Gives them with their errors, while the lab is open."""
    with _files(project) as (config, files):
        sources, unreadable = read_sources(project, config, files)
        rendered_site = RenderedSite(site_of(project, files), open_session, convert_notebooks=False)
        try:
            rendered_site.read(sources)
            rendered_site.complete(console)
            yield rendered_site, [*unreadable, *rendered_site.errors]
        finally:
            rendered_site.session.close()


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
