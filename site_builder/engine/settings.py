"""Where a project lies and how its trials run."""

from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Settings:
    """All paths are absolute."""

    root: Path  # the folder of mkdocs.yml
    lab_dir: Path
    cache_dir: Path
    workers: int | None = None  # one per core by default
    timeout: float | None = None  # seconds per trial
    scheduler: str | None = None  # the address of a Dask scheduler
    frozen: bool = False
    outputs: tuple[Path, ...] = ()  # folders that the build writes, which a cluster is not sent
    low_priority: bool = False  # trials give way to other processes
