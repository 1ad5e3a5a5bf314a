"""Tells which files have changed. It looks when asked, so a request just after a save sees that save."""

import os
from collections.abc import Iterable

from site_builder.sources.digests import Signature, signature

Signatures = dict[str, Signature]  # by absolute path


class WatchedFiles:
    def __init__(self) -> None:
        self._signatures: dict[str, Signatures] = {}  # by the file or folder that is watched

    def add(self, paths: Iterable[str]) -> None:
        """Watches these files and folders from now on. They need not exist."""
        for path in paths:
            if path not in self._signatures:
                self._signatures[path] = _scan(path)

    def changes(self) -> set[str]:
        """The files that were saved, made or deleted since the last call."""
        changed: set[str] = set()
        for path, before in self._signatures.items():
            now = self._signatures[path] = _scan(path)
            if now != before:
                changed |= {file for file, _ in before.items() ^ now.items()}
        return changed


def _scan(path: str) -> Signatures:
    files = [path] if os.path.isfile(path) else _files_under(path)
    return {file: found for file in files if (found := signature(file))}


def _files_under(top: str) -> Iterable[str]:
    for folder, _, names in os.walk(top, followlinks=True):
        yield from (folder + os.sep + name for name in names)
