"""Writes what the pages publish beside their HTML."""

from collections.abc import Mapping
from pathlib import Path

from mkdocs.utils import copy_file, write_file

from site_builder.hosts import diff
from site_builder.templating.page import Page


def publish(site_dir: Path, files: Mapping[str, bytes | Path], pages: list[Page]) -> None:
    """Not through MkDocs' list of files, where `--dirty` would judge them by their mtimes."""
    everything = {**files, diff.NUMBERS: diff.encode({page.path: page.numbers for page in pages})}
    for page in pages:
        everything |= page.files
    for path, content in everything.items():
        if isinstance(content, bytes):
            write_file(content, str(site_dir / path))
        else:
            copy_file(str(content), str(site_dir / path))
