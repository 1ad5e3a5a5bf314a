"""Copies the starter site, and never over anything."""

import os
from pathlib import Path

from site_builder.errors import LabError
from site_builder.sources.snapshot import walk

STARTER = Path(__file__).with_name("starter")


def write_starter(folder: Path) -> None:
    sources = [place / name for place, names in walk(STARTER) for name in names]
    files = {source.relative_to(STARTER): source for source in sources}
    if taken := [path.as_posix() for path in files if os.path.lexists(folder / path)]:
        raise LabError(
            f"{folder} already has {', '.join(taken)}, so nothing was written. Name another folder. "
            "To use Live Lab in an existing site, add live-lab to its plugins."
        )
    try:
        for path in files:
            (folder / path).parent.mkdir(parents=True, exist_ok=True)
        for path, source in files.items():
            (folder / path).write_bytes(source.read_bytes())
    except OSError as error:
        raise LabError(f"{error.filename} cannot be written: {error.strerror}.") from None
