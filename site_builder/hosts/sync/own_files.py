"""The files that sync keeps in a folder, which may also hold the author's.

A list in the folder names them. It is how sync knows which files it may replace or remove, and what each
picture shows: two machines draw the same figure with different bytes.
"""

import json
import re
from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path

from site_builder.errors import LabError
from site_builder.hosts.sync.changes import Change
from site_builder.renderers.latex import HEADER
from site_builder.sources.digests import digest

LIST = "live-lab.json"
_PLAIN_NAME = re.compile(r"[\w-]+\.\w+")

Entry = dict[str, str]  # of a picture: a hash of what it "shows", and one of its "file". Empty for a text


@dataclass(frozen=True)
class PictureFile:
    shows: str  # changes when the figure does
    draw: Callable[[], bytes]


def changes_in(folder: Path, wanted: Mapping[str, str | PictureFile]) -> list[Change]:
    """What makes the folder hold these files, and no others of ours."""
    _check_distinct(folder, wanted)
    before = _read_list(folder / LIST)
    after: dict[str, Entry] = {}
    changes = []
    for name, content in sorted(wanted.items()):
        file = folder / name
        old = file.read_bytes() if file.exists() else None
        new, after[name] = _updated(content, old, before.get(name))
        if new != old:
            if old is not None and not _is_ours(old, before.get(name)):
                raise LabError(f"{file} is in the way, and sync did not write it. Move it, or change the id.")
            changes.append(Change(file, new))
    for name in sorted(before.keys() - after.keys()):
        if (folder / name).is_file() and _is_untouched((folder / name).read_bytes(), before[name]):
            changes.append(Change(folder / name, None))
    if after != before:
        listing = json.dumps({"files": after}, indent=2) + "\n"
        changes.append(Change(folder / LIST, listing.encode() if after else None))
    return changes


def _updated(content: str | PictureFile, old: bytes | None, entry: Entry | None) -> tuple[bytes, Entry]:
    if isinstance(content, str):
        line_end = "\r\n" if old and b"\r\n" in old else "\n"
        return content.replace("\n", line_end).encode(), {}
    if old is not None and entry == {"shows": content.shows, "file": _hash(old)}:
        return old, entry
    new = content.draw()
    return new, {"shows": content.shows, "file": _hash(new)}


def _is_ours(content: bytes, entry: Entry | None) -> bool:
    return entry is not None or content.startswith(HEADER.encode())


def _is_untouched(content: bytes, entry: Entry) -> bool:
    return content.startswith(HEADER.encode()) or entry.get("file") == _hash(content)


def _hash(content: bytes) -> str:
    return digest(content.replace(b"\r\n", b"\n"))  # git may change the line ends of an SVG


def _read_list(file: Path) -> dict[str, Entry]:
    if not file.exists():
        return {}
    try:
        entries = {name: dict(entry) for name, entry in json.loads(file.read_bytes())["files"].items()}
    except ValueError, KeyError, TypeError, AttributeError:
        entries = None
    if entries is None or not all(map(_PLAIN_NAME.fullmatch, entries)):
        raise LabError(
            f"{file} is damaged. Delete it and the pictures that sync wrote beside it, and sync again."
        )
    return entries


def _check_distinct(folder: Path, wanted: Mapping[str, object]) -> None:
    counts = Counter(name.lower() for name in wanted)
    if alike := [name for name in wanted if counts[name.lower()] > 1]:
        raise LabError(f"{' and '.join(alike)} in {folder} are one file on macOS and Windows. Change an id.")
