"""Which files the docs folder holds. Trials may save pictures there, after the host has listed it."""

import os
from pathlib import Path


def listing(docs_dir: Path) -> set[str]:
    """The paths of its files, from the docs folder and with forward slashes."""
    paths = set()
    for folder, _, names in os.walk(docs_dir, followlinks=True):
        prefix = Path(folder).relative_to(docs_dir).as_posix() + "/"
        paths |= {prefix.removeprefix("./") + name for name in names}
    return paths
