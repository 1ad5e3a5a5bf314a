"""Puts MkDocs' configuration and files in the terms of the core."""

import contextlib
import os
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import File, Files, InclusionLevel, set_exclusions
from mkdocs.structure.pages import Page
from mkdocs.utils import get_relative_url
from mkdocs.utils.meta import get_data

from site_builder.errors import LabError
from site_builder.hosts.docs_folder import listing
from site_builder.hosts.edition import Source
from site_builder.hosts.mkdocs.languages import language_of
from site_builder.hosts.notebooks import adoption
from site_builder.hosts.page_variable import PageVariables
from site_builder.hosts.project import Project
from site_builder.templating.page import Site


def project_of(config: MkDocsConfig, options: object) -> Project:
    return Project.of(
        Path(config.config_file_path).parent,
        options,
        docs_dir=config.docs_dir,
        site_dir=config.site_dir,
        repo_url=config.repo_url,
        edit_uri=config.edit_uri,
    )


@dataclass(frozen=True)
class PageUrls:
    """The URL of one page or file from another. A class, so that two sites can be compared."""

    urls: dict[str, str]

    def __call__(self, page: str, target: str) -> str:
        return get_relative_url(self.urls.get(target, target), self.urls.get(page, page))


def site_of(project: Project, config: MkDocsConfig, files: Files, *, preview: bool = False) -> Site:
    pages = files.documentation_pages(inclusion=InclusionLevel.all)
    return Site(
        project.docs_dir,
        project.settings.cache_dir,
        link=PageUrls({file.src_uri: file.url for file in pages}),
        source_url=project.source_url,
        colors=project.options.colors,
        maths=project.options.maths,
        language=language_of(config),
        config=config,
        pages=PageVariables(files.src_uris, config),
        preview=preview,
    )


def read_sources(
    project: Project, config: MkDocsConfig, files: Files, *, drafts: bool = False
) -> tuple[dict[str, Source], list[str]]:
    """The pages that are ours, and an error for each that cannot be read."""
    sources: dict[str, Source] = {}
    errors = []
    shown = InclusionLevel.is_in_serve if drafts else InclusionLevel.is_included
    for file in files.documentation_pages(inclusion=shown):
        if project.options.selects(file.src_uri):
            try:
                sources[file.src_uri] = source_of(file, config)
            except LabError as error:
                errors.append(str(error))
                file.content_string = f"    {error}"  # MkDocs would stop at it, and so would its server
    return sources, errors


def source_of(file: File, config: MkDocsConfig) -> Source:
    """Raises LabError if the file cannot be read."""
    return adoption.read(file, config) or _text(file)


@contextlib.contextmanager
def collecting_new_files(project: Project, files: Files, config: MkDocsConfig) -> Iterator[None]:
    """Adds to the site what trials save into the docs folder meanwhile, and drops what they delete."""
    before = listing(project.docs_dir)
    yield
    after = listing(project.docs_dir)
    for path in before - after:
        if path in files.src_uris:
            files.remove(files.src_uris[path])
    for path in sorted(after - before - files.src_uris.keys()):
        file = File(path, str(project.docs_dir), config.site_dir, config.use_directory_urls)
        set_exclusions([file], config)
        files.append(file)
        if file.is_documentation_page():
            Page(None, file, config)  # which sets `file.page`


def with_body(text: str, body: str) -> str:
    """The file as if it held this body, which another plugin made. Lines keep their numbers."""
    saved = get_data(text)[0]
    return text if saved == body else text[: len(text) - len(saved)] + body


def _text(file: File) -> str:
    try:
        return file.content_string
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise LabError(f"{file.src_uri}:{line}: This page is not UTF-8. Save it as UTF-8.") from None
    except OSError as error:
        if file.generated_by or not os.path.exists(file.abs_src_path or ""):
            return ""  # its plugin supplies the text later
        raise LabError(f"{file.src_uri}:1: This page cannot be read: {error.strerror}.") from None
