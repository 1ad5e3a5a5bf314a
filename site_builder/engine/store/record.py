"""A record as a text file that git can diff and merge, with its pictures as files beside it.

The format is in the manual.
"""

import base64
import json
import re
import shutil
import zlib
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from site_builder.data.pictures import Picture
from site_builder.errors import LabError

VERSION = 1
SUFFIX, PICTURES = ".record", ".pictures"
HEADER = re.compile(r"live-lab record (\d+)")
END = "end"
PICTURE = re.compile(r'\{"\$":\["picture",(\{"format":.*?,"(?:base64|file)":"[\w+/=.]*"\})\]\}')
CONFLICT = ("<<<<<<<", "=======", ">>>>>>>", "|||||||")


@dataclass(frozen=True)
class Entry:
    """One result."""

    arguments: str  # for the reader of a diff
    traces: tuple[str, ...]  # the ids of the parts of its trace
    run: str  # the id of what is known of the run
    details: dict[str, Any]
    value: str  # JSON


@dataclass
class Record:
    address: str
    traces: dict[str, dict[str, str | None]] = field(default_factory=dict)
    runs: dict[str, dict[str, Any]] = field(default_factory=dict)  # day, versions, processor, kept
    entries: dict[str, Entry] = field(default_factory=dict)  # by key


def read(path: Path, shown_as: str) -> Record:
    """Raises LabError for a file that is not whole."""

    def damaged(fault: str, line: int | None = None) -> LabError:
        advice = "Restore it from git, or replace it with `live-lab record --force`."
        return LabError(f"This record {fault}. {advice}", shown_as, line)

    try:
        lines = path.read_text("utf-8-sig", errors="replace").rstrip().split("\n")
    except OSError as error:
        raise damaged(f"cannot be read: {error.strerror}") from None
    for number, line in enumerate(lines, 1):
        if line.startswith(CONFLICT):
            raise damaged("holds the markers of a merge conflict", number)
    if not (header := HEADER.fullmatch(lines[0].strip())) or lines[-1].strip() != END:
        raise damaged("is damaged: its first or last line is missing")
    if int(header[1]) > VERSION:
        raise LabError(
            f"This record has format {header[1]}, which takes a later release of Live Lab.", shown_as
        )
    record = Record("")
    for number, line in enumerate(lines[1:-1], 2):
        text, _, checksum = line.rstrip().rpartition(" #")
        if checksum != _checksum(text):
            raise damaged("is damaged: this line does not match its checksum", number)
        try:
            _take_line(record, text, path.with_suffix(PICTURES))
        except (OSError, ValueError) as error:
            raise damaged(
                f"is damaged: {getattr(error, 'strerror', None) or error} ({_file_of(error)})", number
            ) from None
    parts = [
        (entry.run in record.runs, *(each in record.traces for each in entry.traces))
        for entry in record.entries.values()
    ]
    if not record.address or not all(map(all, parts)):
        raise damaged("is damaged: a line is missing")
    return record


def write(path: Path, record: Record) -> None:
    """Whole or not at all: the pictures first, and then the file that names them."""
    pictures: dict[str, bytes] = {}
    lines = [f"of - {json.dumps(record.address)}"]
    lines += [f"run {name} {_compact(run)}" for name, run in sorted(record.runs.items())]
    lines += [f"trace {name} {_compact(trace)}" for name, trace in sorted(record.traces.items())]
    for key, entry in record.entries.items():
        about = _compact([entry.arguments, entry.traces, entry.run, entry.details])
        value = PICTURE.sub(lambda found: _set_aside(found, pictures), entry.value)
        lines.append(f"result {key} {about}\t{value}")
    text = "\n".join(
        [f"live-lab record {VERSION}", *(f"{line} #{_checksum(line)}" for line in lines), END, ""]
    )
    folder, draft = path.with_suffix(PICTURES), path.with_name(f".{path.name}.draft")
    try:
        (folder if pictures else path.parent).mkdir(parents=True, exist_ok=True)
        for name, content in pictures.items():
            (folder / name).write_bytes(content)
        draft.write_bytes(text.encode())
        draft.replace(path)
        for file in list(folder.iterdir()) if folder.is_dir() else ():
            if file.name not in pictures:
                file.unlink()
    except OSError as error:
        draft.unlink(missing_ok=True)
        raise LabError(f"{path.name} cannot be written: {error.strerror}.") from None


def delete(path: Path) -> None:
    path.unlink()
    shutil.rmtree(path.with_suffix(PICTURES), ignore_errors=True)


def _take_line(record: Record, text: str, pictures: Path) -> None:
    sort, name, content = text.split(" ", 2)
    if sort == "of":
        record.address = json.loads(content)
    elif sort == "result":
        about, _, value = content.partition("\t")
        arguments, traces, run, details = json.loads(about)
        value = PICTURE.sub(lambda found: _bring_back(found, pictures), value)
        record.entries[name] = Entry(arguments, tuple(traces), run, details, value)
    else:
        (record.runs if sort == "run" else record.traces)[name] = json.loads(content)


def _set_aside(found: re.Match[str], pictures: dict[str, bytes]) -> str:
    fields = json.loads(found[1])
    picture = Picture.from_json(fields)
    pictures[picture.file_name] = picture.data
    del fields["base64"]
    return found[0].replace(found[1], _compact(fields | {"file": picture.file_name}))


def _bring_back(found: re.Match[str], folder: Path) -> str:
    fields = json.loads(found[1])
    name = fields.pop("file")
    content = (folder / Path(name).name).read_bytes()
    for version in (content, content.replace(b"\r\n", b"\n")):  # git may have changed an SVG's line ends
        fields["base64"] = base64.b64encode(version).decode()
        if Picture.from_json(fields).file_name == name:
            return found[0].replace(found[1], _compact(fields))
    raise ValueError(f"the picture {name} has changed")


def _file_of(error: Exception) -> str:
    return Path(getattr(error, "filename", None) or "this line").name


def _compact(value: object) -> str:
    return json.dumps(value, separators=(",", ":"))


def _checksum(text: str) -> str:
    return f"{zlib.crc32(text.encode()):08x}"
