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
    outputs: tuple[Path, ...] = ()  # folders that the build writes
    low_priority: bool = False  # trials give way to other processes
    docs_dir: Path | None = None  # what a task writes here is needed by the site
    record_dir: Path | None = None
    mark_outdated: bool = False  # a record that no longer holds is shown, marked, and is no error
    ignore_hosts: tuple[str, ...] = ()
    ignore_files: tuple[str, ...] = ()

    @property
    def own_folders(self) -> tuple[Path, ...]:
        """What Live Lab and the site's builder write. None of it is a task's input."""
        return (self.cache_dir, *self.outputs)


@dataclass(frozen=True)
class Mode:
    """What a session is for."""

    force: bool = False  # run everything that is asked for again
    dry: bool = False  # run nothing: what is missing stays pending
    renews_records: bool = False  # what a record lacks is run, so that the record can be written anew
