"""The benchmarks, as experiments whose records the manual's page shows.

A timing cannot be taken in a trial, where the engine watches all that runs, and would
slow plain Python too. So `python -m tests.benchmarks` measures outside the engine,
leaves the rows in a file, records the experiment that reads it, and deletes the file.
No edit to the plugin outdates such a record. Each row names the commit it measured.
"""

import json
from pathlib import Path

from site_builder import experiment

Rows = list[dict[str, str | float]]


def measured(benchmark: str) -> Rows:
    file = Path(".benchmarks", f"{benchmark}.json")
    if not file.exists():
        raise FileNotFoundError(f"To measure: python -m tests.benchmarks {benchmark}")
    rows: Rows = json.loads(file.read_text("utf-8"))
    return rows


@experiment
def benchmark_preview() -> Rows:
    """From a save until the server shows it, against Zensical."""
    return measured("preview")


@experiment
def benchmark_alternatives() -> Rows:
    """One page through a series of edits, under six tools."""
    return measured("alternatives")


@experiment
def benchmark_training() -> Rows:
    """The lab's largest sweep, against a plain script."""
    return measured("training")


@experiment
def benchmark_engine() -> Rows:
    """What the engine adds to the work of the trials."""
    return measured("engine")


@experiment
def benchmark_site() -> Rows:
    """This site and the starter, as an author builds them."""
    return measured("site")


@experiment
def benchmark_browser() -> Rows:
    """What a reader downloads and waits for."""
    return measured("browser")


@experiment
def benchmark_scale() -> Rows:
    """Each kind of input at its usual size, and at ten times that."""
    return measured("scale")
