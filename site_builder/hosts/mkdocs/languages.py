"""The languages of a site. mkdocs-static-i18n builds each in a build of its own, nested in the first."""

from collections.abc import Iterator
from importlib import import_module
from typing import Any

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import File, Files

from site_builder.hosts.notebooks.adoption import NotebookFile, nav_paths


def language_of(config: MkDocsConfig) -> str:
    """The language that is being built. Material calls it `language`, and other themes `locale`."""
    if i18n := _i18n(config):
        return _as_locale(i18n.current_language)
    return _as_locale(config.theme.get("language") or config.theme.get("locale") or "en")


def untranslated(config: MkDocsConfig, files: Files) -> dict[str, str]:
    """The language of each page that stands in for a missing translation."""
    language = language_of(config)
    written_in = {file.src_uri: _as_locale(getattr(file, "locale", language)) for file in files}
    return {path: other for path, other in written_in.items() if other != language}


def each_language(config: MkDocsConfig) -> Iterator[None]:
    """Switches to each language in turn, the main one first, as a build would."""
    yield
    if i18n := _i18n(config):
        main = i18n.current_language
        for language in i18n.build_languages:
            if language != main:
                i18n.current_language = language
                yield


def restore_notebooks(files: Files, config: MkDocsConfig, adopted: set[str]) -> None:
    """Makes pages again of the notebooks, which mkdocs-static-i18n takes for files to copy.

    `adopted` are those that were pages before it ran. A translation of one in the nav is a page too.
    """
    i18n = _i18n(config)
    if i18n is None:
        return
    named = {path for path in nav_paths(config.nav) if path.endswith(".ipynb")}
    for file in list(files):
        if file.src_uri in adopted or getattr(file, "norm_src_uri", None) in named:
            page: Any = _notebook_page(file, i18n.current_language, config)
            if i18n.config.fallback_to_default:
                for language in i18n.build_languages:
                    page.alternates.setdefault(language, _notebook_page(file, language, config))
            files.remove(file)
            files.append(page)
    i18n.i18n_files_per_language[i18n.current_language] = files.documentation_pages()  # for the sitemap


def _notebook_page(file: File, language: str, config: MkDocsConfig) -> NotebookFile:
    i18n = _i18n(config)
    localise = import_module(f"mkdocs_static_i18n.{i18n.config.docs_structure}").create_i18n_file
    page = NotebookFile(
        file.src_uri, config.docs_dir, config.site_dir, config.use_directory_urls, inclusion=file.inclusion
    )
    vars(page).update(vars(localise(page, language, i18n.default_language, i18n.all_languages, config)))
    return page


def _i18n(config: MkDocsConfig) -> Any:
    plugin = config.plugins.get("i18n")
    return plugin if hasattr(plugin, "build_languages") else None


def _as_locale(language: object) -> str:
    return str(language).replace("-", "_")
