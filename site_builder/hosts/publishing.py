"""Writes what the pages publish beside their HTML."""

from collections.abc import Mapping
from pathlib import Path

from mkdocs.utils import copy_file, write_file

from site_builder.hosts import diff
from site_builder.sources.digests import signature
from site_builder.templating.page import Page


def publish(site_dir: Path, files: Mapping[str, bytes | Path], pages: list[Page]) -> None:
    """Not through MkDocs' list of files, where `--dirty` would judge them by their mtimes."""
    publisher = Publisher(site_dir)
    publisher.write(files)
    for page in pages:
        publisher.write(page.files)
    publisher.write_numbers(pages)


class Publisher:
    """Writes a file that many pages share, such as Plotly's script, only once."""

    def __init__(self, site_dir: Path) -> None:
        self._site_dir = site_dir
        self._written: dict[str, object] = {}  # the bytes, or the signature of the file that was copied

    def write(self, files: Mapping[str, bytes | Path]) -> None:
        for path, content in files.items():
            version = content if isinstance(content, bytes) else signature(content)
            if path in self._written and self._written[path] == version:
                continue
            if isinstance(content, bytes):
                write_file(content, str(self._site_dir / path))
            else:
                copy_file(str(content), str(self._site_dir / path))
            self._written[path] = version

    def write_numbers(self, pages: list[Page]) -> None:
        self.write({diff.NUMBERS: diff.encode({page.path: page.numbers for page in pages})})
