"""Files of keyed lines that are only appended to. Each has a checksum, so damage costs only that line."""

import contextlib
import os
import zlib
from collections.abc import Iterator, Mapping
from pathlib import Path

from site_builder.errors import LabError


def append(path: Path, lines: Mapping[str, str]) -> None:
    """A line starts with its line break, so one that was cut short cannot swallow the next."""
    name = path.stem.encode()
    texts = (f"{key} {value}".encode() for key, value in lines.items())
    content = b"".join(b"\n%s %s" % (_checksum(name, text), text) for text in texts)
    with writing(), open(path, "ab") as file:
        file.write(content)


def read(path: Path) -> dict[str, str]:
    """Of two lines with one key, the later counts, and takes the later place."""
    lines: dict[str, str] = {}
    name = path.stem.encode()
    with contextlib.suppress(OSError):
        for line in path.read_bytes().splitlines():
            if line[:8] == _checksum(name, line[9:]):
                key, _, value = line[9:].decode().partition(" ")
                lines.pop(key, None)
                lines[key] = value
    return lines


def rewrite(path: Path, lines: Mapping[str, str]) -> None:
    """Replaces the file whole, and keeps its time."""
    draft = path.with_suffix(".draft")
    with writing():
        draft.unlink(missing_ok=True)
        append(draft, lines)
        status = path.stat()
        os.utime(draft, ns=(status.st_atime_ns, status.st_mtime_ns))
        draft.replace(path)


@contextlib.contextmanager
def writing() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise cannot_write(error) from None


def cannot_write(error: OSError) -> LabError:
    return LabError(f"The cache folder cannot be written: {error.strerror}. Finished trials are kept.")


def _checksum(name: bytes, content: bytes) -> bytes:
    return b"%08x" % zlib.crc32(name + content)
