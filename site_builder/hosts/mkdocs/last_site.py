"""Keeps the last good site while a build may still fail. MkDocs empties the folder before it reads a page."""

import shutil
from contextlib import suppress
from pathlib import Path

from mkdocs.utils import clean_directory

SHELF = ".live-lab-last-site"  # MkDocs spares hidden names, and a move within a folder costs nothing


def shelve(site: Path) -> None:
    entries = [entry for entry in site.glob("*") if not entry.name.startswith(".")]
    if entries and not (site / SHELF).exists():  # a killed build leaves its shelf, which is the good site
        with suppress(OSError):  # what cannot be moved is left to MkDocs
            (site / SHELF).mkdir()
            for entry in entries:
                entry.rename(site / SHELF / entry.name)


def restore(site: Path) -> None:
    if (site / SHELF).exists():
        with suppress(OSError):  # it must not hide why the build failed
            clean_directory(str(site))
            for entry in list((site / SHELF).iterdir()):
                entry.rename(site / entry.name)
            discard(site)


def discard(site: Path) -> None:
    shutil.rmtree(site / SHELF, ignore_errors=True)
