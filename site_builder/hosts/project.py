"""A project as its mkdocs.yml describes it, read without loading its theme or plugins."""

import os
import re
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Any

lazy import yaml
lazy from mkdocs.exceptions import ConfigurationError
lazy from mkdocs.utils.yaml import get_yaml_loader, yaml_load

from site_builder.engine.settings import Settings
from site_builder.errors import LabError
from site_builder.hosts.options import PluginOptions
lazy from site_builder.data.results import Results
lazy from site_builder.engine.session import Session

CONFIG_NAMES = ("mkdocs.yml", "mkdocs.yaml", "properdocs.yml", "properdocs.yaml")


@dataclass(frozen=True)
class Project:
    settings: Settings
    options: PluginOptions
    docs_dir: Path
    source_url: str | None = None
    config_file: Path | None = None

    @classmethod
    def of(
        cls,
        root: Path,
        options: object,
        *,
        docs_dir: str | Path = "docs",
        site_dir: str | Path = "site",
        repo_url: str | None = None,
        edit_uri: str | None = None,
        config_file: Path | None = None,
    ) -> Project:
        chosen, root = PluginOptions.parse(options), root.resolve()
        lab, cache, docs, site = (
            Path(os.path.normpath(root / os.path.expanduser(folder)))
            for folder in (chosen.lab_dir, chosen.cache_dir, docs_dir, site_dir)
        )
        _check_folders(root, lab.resolve(), cache.resolve(), docs.resolve(), site.resolve())
        records = Path(os.path.normpath(root / os.path.expanduser(chosen.record_dir or lab / "results")))
        _check_record_dir(records.resolve(), cache.resolve(), site.resolve())
        settings = Settings(
            root,
            lab,
            cache,
            workers=chosen.workers,
            timeout=chosen.timeout,
            scheduler=chosen.scheduler or None,
            frozen=chosen.frozen,
            outputs=(site,),
            docs_dir=docs,
            record_dir=records,
            mark_outdated=chosen.outdated_records == "mark",
            ignore_hosts=tuple(chosen.ignore_hosts),
            ignore_files=tuple(chosen.ignore_files),
        )
        return cls(settings, chosen, docs, _source_url(repo_url, edit_uri, root, docs), config_file)

    @classmethod
    def load(cls, config_file: Path | None = None) -> Project:
        """From this file, or else from the nearest mkdocs.yml."""
        file = (config_file or _nearest_config()).absolute()
        config = _read(file)
        options = _entry(config.get("plugins"), "live-lab") or _entry(
            config.get("markdown_extensions"), "live_lab"
        )
        shared = {
            key: str(config[key])
            for key in ("docs_dir", "site_dir", "repo_url", "edit_uri")
            if config.get(key)
        }
        return cls.of(file.parent, options or {}, config_file=file, **shared)


def results_of_nearest_site(name: str) -> Results:
    """What `site_builder.results` does in a script, or in plain Jupyter."""
    with Session(Project.load().settings, report=lambda line: print(line, file=sys.stderr)) as lab:
        results: Results = lab.finish(lambda: lab.results(name))
    return results


def _nearest_config() -> Path:
    here = Path.cwd()
    for folder in (here, *here.parents):
        for name in CONFIG_NAMES:
            if (folder / name).is_file():
                return folder / name
    raise LabError(f"There is no mkdocs.yml in {here} or above it. To start a project: live-lab new DIR")


def _read(file: Path) -> dict[str, Any]:
    loader = get_yaml_loader(getattr(yaml, "CSafeLoader", yaml.SafeLoader))
    loader.add_constructor(None, lambda *_: None)  # such tags as python/name concern only the theme
    try:
        with file.open("rb") as stream:
            config = yaml_load(stream, loader)
    except (OSError, ConfigurationError, TypeError, AttributeError, RecursionError) as error:
        raise LabError(f"{file.name} cannot be read: {error}") from None
    if not isinstance(config, dict):
        raise LabError(f"{file.name} must hold `name: value` lines.")
    return config


def _entry(section: object, name: str) -> object:
    """MkDocs takes plugins and extensions as one mapping, or as a list of names and mappings."""
    items = section if isinstance(section, list) else [section]
    return next((item[name] for item in items if isinstance(item, dict) and name in item), None)


def _check_folders(root: Path, lab: Path, cache: Path, docs: Path, site: Path) -> None:
    """`live-lab clean` deletes inside the cache folder, and MkDocs publishes docs and empties site."""
    if root.is_relative_to(lab):
        raise LabError("The lab_dir holds the whole project. Put the experiments in a folder such as lab/.")
    for what, folder in (("project", root), ("lab", lab), ("docs folder", docs), ("site folder", site)):
        if folder.is_relative_to(cache):
            raise LabError(f"The cache_dir holds the {what}. Give the cache a folder of its own.")
    for what, folder in (("lab", lab), ("docs folder", docs), ("site folder", site)):
        if cache.is_relative_to(folder):
            raise LabError(f"The cache_dir lies inside the {what}. Give the cache a folder outside it.")
    if lab.is_relative_to(site):
        raise LabError("The lab_dir lies inside the site folder, which each build empties. Move it out.")
    for option, folder in (("lab_dir", lab), ("cache_dir", cache)):
        if any(os.path.isfile(each) for each in (folder, *folder.parents)):
            raise LabError(f"The {option} must be a folder, but a file is in its place.")


def _check_record_dir(records: Path, cache: Path, site: Path) -> None:
    for what, folder in (("cache", cache), ("site", site)):
        if records.is_relative_to(folder):
            raise LabError(f"The record_dir lies inside the {what} folder, where records would be lost.")


def _source_url(repo_url: str | None, edit_uri: str | None, root: Path, docs: Path) -> str | None:
    """An `edit_uri` tells the branch, and where the project lies in its repository."""
    if not repo_url:
        return None
    inside = f"/{docs.relative_to(root).as_posix()}/" if docs.is_relative_to(root) else "/"
    edit = re.fullmatch(rf"/?(?:-/)?(edit|blob|tree|src)/(.+){re.escape(inside)}?", edit_uri or "")
    view = "src" if edit and edit[1] == "src" else "blob"
    # MkDocs guesses these two branches when it is told none.
    place = edit[2] if edit and edit[2] not in ("master", "default") else "HEAD"
    return f"{repo_url.rstrip('/').removesuffix('.git')}/{view}/{place}/"
