"""The digests of folders' listings, and the files that count as the project's data."""

import os
import posixpath
from collections.abc import Iterable
from pathlib import Path

from site_builder.engine.dependencies.disk import Disk
from site_builder.engine.settings import Settings
from site_builder.engine.store.writers import Writers
from site_builder.sources.digests import digest
from site_builder.sources.snapshot import relative, walk

TEXTS = (".md", ".markdown", ".ipynb")
NO_DATA = (*TEXTS, ".record", "~")
CONFIGURATION = ("mkdocs.yml", "mkdocs.yaml", "properdocs.yml", "properdocs.yaml", "zensical.toml")


class Folders:
    def __init__(self, settings: Settings, disk: Disk, writers: Writers) -> None:
        self.settings, self.disk, self.writers = settings, disk, writers
        own = [
            relative(folder, settings.root)
            for folder in filter(None, [*settings.own_folders, settings.record_dir])
        ]
        around = (folder for path in own for folder in with_folders(path))
        self._own = {*own, *(folder for folder in around if posixpath.basename(folder).startswith("."))}

    def listing(self, folder: str, names: list[str] | None, without: Iterable[str] = ()) -> str | None:
        """`names` are as `Disk` gives them. `without` are paths that do not count."""
        if names is None:
            return None
        skipped = {*self._own, *without}
        entries = ((name.rstrip("/"), name.endswith("/")) for name in names)
        return digest(sorted(each for each in entries if joined(folder, each[0]) not in skipped))

    def others(
        self, folder: str, names: list[str] | None, address: str, changed: Iterable[str] = ()
    ) -> str | None:
        """A listing without what one function's tasks have put there. A missing folder is an empty one."""
        own = [
            file
            for file in self.writers.files()
            if any(w.task.address == address for w in self.writers.of(file))
        ]
        return self.listing(
            folder, names or [], {each for file in (*own, *changed) for each in with_folders(file)}
        )

    def written_paths(self) -> set[str]:
        """What tasks and the build have written, and the folders around it."""
        return {*self._own, *(each for file in self.writers.files() for each in with_folders(file))}

    def modules(self, names: list[str] | None) -> str | None:
        return None if names is None else digest([name for name in names if name.endswith(".py")])

    def data(self, folder: str) -> str | None:
        """A listing without code and hidden files."""
        names = self.disk.names(folder)
        return (
            None if names is None else digest(sorted(n.rstrip("/") for n in names if _is_data(n.rstrip("/"))))
        )

    def within(self, path: Path) -> tuple[list[str], list[str]]:
        """The folders and the files at a path and below it, hidden ones aside."""
        root = self.settings.root
        if not path.is_dir():
            return [], [relative(path, root)]
        found = [(relative(folder, root), names) for folder, names in walk(path, self.settings.own_folders)]
        return [folder for folder, _ in found], [
            joined(folder, name) for folder, names in found for name in names
        ]

    def project_files(self) -> list[str]:
        """All that native code may read: the project less its pages, its records and its configuration."""
        _, files = self.within(self.settings.root)
        return [
            file
            for file in files
            if not file.endswith(NO_DATA) and file not in CONFIGURATION and ".pictures/" not in file
        ]

    def texts(self) -> list[str]:
        """The Markdown files and notebooks that are no pages."""
        root = self.settings.root
        docs = f"{relative(self.settings.docs_dir or root / 'docs', root)}/"
        return [file for file in self.within(root)[1] if file.endswith(TEXTS) and not file.startswith(docs)]

    def project_data(self, files: Iterable[str]) -> str:
        """The digest of the names of those that are no code, and that no task wrote."""
        return digest(
            [file for file in files if _is_data(os.path.basename(file)) and not self.writers.of(file)]
        )


def joined(folder: str, name: str) -> str:
    return name if folder == "." else f"{folder}/{name}"


def with_folders(path: str) -> list[str]:
    """A path, and the folders that it lies in."""
    found = [path]
    while (folder := posixpath.dirname(found[-1])) not in ("", found[-1]):
        found.append(folder)
    return found


def _is_data(name: str) -> bool:
    return not name.startswith(".") and not name.endswith((".py", "__pycache__", "~"))
