"""A site's pages as a build would find them, for the commands that build nothing."""

import contextlib
import tempfile
from collections.abc import Callable, Iterator

from mkdocs.config import load_config
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import Files, get_files, set_exclusions
from mkdocs.structure.nav import get_navigation

from site_builder.engine.session import Session
from site_builder.hosts.console import Console
from site_builder.hosts.mkdocs.adapter import read_sources, site_of
from site_builder.hosts.mkdocs.languages import each_language, untranslated
from site_builder.hosts.project import Project
from site_builder.hosts.rendered_site import RenderedSite


@contextlib.contextmanager
def survey(
    project: Project, open_session: Callable[[], Session], console: Console
) -> Iterator[tuple[RenderedSite, list[str]]]:
    """Renders all pages as far as the session allows. Gives them with their errors, while it is open."""
    rendered_site = RenderedSite(open_session, convert_notebooks=False)
    errors = []
    with contextlib.closing(rendered_site), _started_config(project) as config:
        for _ in each_language(config):
            files = _files(config)
            sources, unreadable = read_sources(project, config, files)
            errors += unreadable
            rendered_site.read(site_of(project, config, files), sources, untranslated(config, files))
        rendered_site.complete(console)
        yield rendered_site, [*dict.fromkeys(errors), *rendered_site.errors]


@contextlib.contextmanager
def _started_config(project: Project) -> Iterator[MkDocsConfig]:
    """The configuration with its plugins started. Whatever they write goes into a temporary folder."""
    with tempfile.TemporaryDirectory() as scratch:
        config = load_config(str(project.config_file), site_dir=scratch, strict=False)
        config.plugins.on_startup(command="build", dirty=False)
        try:
            yield config
        finally:
            config.plugins.on_shutdown()


def _files(config: MkDocsConfig) -> Files:
    """Other plugins add and drop pages, so they get the first steps of a build."""
    config = config.plugins.on_config(config)
    config.plugins.on_pre_build(config=config)
    files = config.plugins.on_files(get_files(config), config=config)
    set_exclusions(files, config)
    get_navigation(files, config)  # gives each page its neighbours, which a template may ask for
    return files
