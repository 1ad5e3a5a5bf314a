"""Builds a site out of sight, so that the last one stays whole if the build fails or is killed."""

import shutil
from pathlib import Path

from site_builder.sources.digests import Signature, signature

# Both lie inside the site folder, where a move costs nothing and the build is sure to be allowed to write.
NEXT = ".live-lab-next"
LAST = ".live-lab-last"


class NextSite:
    """The build writes into `folder`. With `dirty`, that starts as a copy of the last site."""

    def __init__(self, site_dir: Path, *, dirty: bool) -> None:
        self.site_dir, self.folder = site_dir, site_dir / NEXT
        self.discard()  # what a killed build has left
        self._signatures = self._visible_files()
        if dirty:
            for file in self._signatures:
                self._copy(file)

    def commit(self) -> None:
        """Puts the new site in the place of the last. If that raises OSError, the last one is back."""
        for file, now in self._visible_files().items():
            if now != self._signatures.get(file):  # by a hook that spells out the site folder's name
                self._copy(file)
        last = self.site_dir / LAST
        last.mkdir()
        moves = [(entry, last / entry.name) for entry in _visible(self.site_dir)]
        moves += [(entry, self.site_dir / entry.name) for entry in _visible(self.folder)]
        _move_all_or_none(moves)
        shutil.copytree(self.folder, self.site_dir, dirs_exist_ok=True, copy_function=shutil.move)
        self.discard()

    def discard(self) -> None:
        for name in (NEXT, LAST):
            shutil.rmtree(self.site_dir / name, ignore_errors=True)

    def _visible_files(self) -> dict[Path, Signature | None]:
        paths = (path for entry in _visible(self.site_dir) for path in (entry, *entry.rglob("*")))
        return {path: signature(path) for path in paths if path.is_file()}

    def _copy(self, file: Path) -> None:
        copy = self.folder / file.relative_to(self.site_dir)
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copy2(file, copy)


def _visible(folder: Path) -> list[Path]:
    """MkDocs never deletes a hidden name at the top of a site, such as .git, and neither do we."""
    return [entry for entry in folder.glob("*") if not entry.name.startswith(".")]


def _move_all_or_none(moves: list[tuple[Path, Path]]) -> None:
    done = []
    try:
        for source, target in moves:
            shutil.move(source, target)
            done.append((source, target))
    except BaseException:
        for source, target in reversed(done):
            shutil.move(target, source)
        raise
