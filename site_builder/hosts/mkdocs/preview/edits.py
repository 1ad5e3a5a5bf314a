"""What some changed files mean for a built site."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from mkdocs.structure.files import File, InclusionLevel, set_exclusions

from site_builder.hosts.mkdocs.internals import BuildSteps


@dataclass(frozen=True)
class Edits:
    pages: list[str] = field(default_factory=list)  # that were saved, by path in the docs folder
    static_files: list[File] = field(default_factory=list)  # that were saved, such as styles and pictures
    readers: list[str] = field(default_factory=list)  # the pages for which an extension read a changed file
    any_file: bool = False


def edits_of(
    changed: set[str], steps: BuildSteps, files_read: Mapping[str, set[str]], lab_dir: Path
) -> Edits | None:
    """None if they need a whole build: if a published file came or went, or the configuration may differ."""
    if not changed:
        return Edits()
    config = steps.config
    readers = [page for page, files in files_read.items() if files & changed]
    edits = Edits(readers=readers, any_file=True)
    for path in map(Path, changed):
        if not path.is_relative_to(config.docs_dir):
            is_read = any(str(path) in files_read[page] for page in readers)
            if str(path) == config.config_file_path or not (is_read or path.is_relative_to(lab_dir)):
                return None
            continue
        in_docs = path.relative_to(config.docs_dir).as_posix()
        if in_docs in config.extra_templates:
            return None
        file = steps.files.src_uris.get(in_docs)
        if _is_excluded(in_docs, steps) or (file is None and not os.path.exists(path)):
            continue
        if file is None or file.abs_src_path != str(path) or not os.path.exists(path):
            return None
        if file.is_documentation_page():
            edits.pages.append(in_docs)
        else:
            edits.static_files.append(file)
    return edits


def _is_excluded(in_docs: str, steps: BuildSteps) -> bool:
    file = File(in_docs, steps.config.docs_dir, steps.config.site_dir, steps.config.use_directory_urls)
    set_exclusions([file], steps.config)
    return file.inclusion is InclusionLevel.EXCLUDED
