"""Outputs that the author saves by an absolute path outside the project, as on a scratch disk."""

import os
from collections.abc import Iterable

from site_builder.engine.dependencies.folders import with_folders
from site_builder.engine.reports import Report
from site_builder.engine.store.writers import Writers
from site_builder.sources.snapshot import relative


def adopt_far_outputs(report: Report, strings: Iterable[str], writers: Writers, root: str) -> None:
    """Names them from the root, like any other output.

    A file in a place that the author never names is a library's cache. It keeps its path, and has no owner.
    """
    files = report.files
    tables = (files.read, files.tested, files.listed, files.links, files.outputs)
    far = {path for table in (*tables, files.changed) for path in table if os.path.isabs(path)}
    if not far:
        return
    texts = places_named([*strings, *report.given], report.own_variables)
    owned = [relative(path, root) for path in far if path in files.outputs and is_named(path, texts, root)]
    places = {place for name in (*owned, *writers.files()) for place in with_folders(name)}
    for path in far:
        name = relative(path, root)
        if name in places and name.strip("./"):
            for table in (each for each in tables if path in each):
                table[name] = table.pop(path)  # type: ignore[assignment]
            if path in files.changed:
                files.changed = files.changed - {path} | {name}


def places_named(strings: Iterable[str], variables: Iterable[str]) -> set[str]:
    values = (os.environ.get(name, "") for name in variables if name not in ("HOME", "USERPROFILE", "TMPDIR"))
    return {os.path.expanduser(text).rstrip("/\\") for text in (*strings, *values) if text.strip("~/")}


def is_named(path: str, texts: set[str], root: str) -> bool:
    """By a folder that it lies in, by its own name, or by the name of its folder beside the project."""
    beside = relative(path, os.path.dirname(root)).partition("/")[0]
    folders = set(with_folders(path.replace(os.sep, "/")))
    starts = (text for text in texts if os.path.isabs(text) and text.count("/") > 1)
    is_in_a_folder = bool(folders & texts) or any(path.startswith(text) for text in starts)
    return is_in_a_folder or os.path.basename(path) in texts or (beside != ".." and beside in texts)
