"""Short, stable hashes of data and of files."""

import hashlib
import json
import operator
import os
import zlib
from typing import NamedTuple

LENGTH = 24  # hex digits: 96 bits

fields_of = operator.attrgetter("st_dev", "st_ino", "st_size", "st_mtime_ns", "st_ctime_ns")  # of a Signature


class Signature(NamedTuple):
    """What a save changes, even one that keeps the size and the mtime."""

    device: int
    inode: int
    size: int
    mtime: int
    ctime: int

    @classmethod
    def of(cls, status: os.stat_result) -> Signature:
        return cls._make(fields_of(status))


def digest(data: object) -> str:
    """The hash of bytes, or of anything that JSON can hold."""
    content = data if isinstance(data, bytes) else json.dumps(data, sort_keys=True).encode()
    return hashlib.sha256(content).hexdigest()[:LENGTH]


def short_hash(word: str) -> str:
    """Stands for a word in a list of them, so that the list is short and quotes no text of the code."""
    return f"{zlib.crc32(word.encode(errors='replace')) & 0xFFFFFF:06x}"


def file_digest(path: str | os.PathLike[str]) -> str:
    """The hash of a file's content, which is `digest` of its bytes, read in parts. Raises OSError."""
    hashed = hashlib.sha256()
    with open(path, "rb", buffering=0) as file:  # `hashlib.file_digest` takes twice as long for a small file
        while part := file.read(2**16):
            hashed.update(part)
    return hashed.hexdigest()[:LENGTH]


def signature(path: str | os.PathLike[str]) -> Signature | None:
    try:
        return Signature.of(os.stat(path))
    except OSError, ValueError:
        return None
