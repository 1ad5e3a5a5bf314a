"""Measures the benchmarks, and records them in lab/results/ for the manual's page.

Install the extra `bench` first, and leave the machine otherwise idle.
"""

import argparse
import importlib
import os
import sys
import tempfile
import time
import traceback
from pathlib import Path

from rich.console import Console
from rich.table import Table

from tests.benchmarks import recording
from tests.benchmarks.measuring import Effort
from tests.project import REPOSITORY

BENCHMARKS = ["preview", "alternatives", "training", "engine", "site", "browser", "scale"]


def show(rows):
    names = list(dict.fromkeys(name for row in rows for name in row))
    table = Table(*names, box=None)
    for row in rows:
        table.add_row(*(str(row.get(name, "")) for name in names))
    Console(width=160, markup=False).print(table)


def measure(name, home, quick):
    start, circumstances = time.monotonic(), recording.circumstances(REPOSITORY)
    module = importlib.import_module(f"tests.benchmarks.{name}")
    rows = list(module.measure(home, Effort(quick)))
    show(rows)
    if not quick:
        recording.record(REPOSITORY, name, [row | circumstances for row in rows])
    print(f"{name} took {time.monotonic() - start:.0f} s", flush=True)


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.benchmarks", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", choices=BENCHMARKS, help=", ".join(BENCHMARKS))
    parser.add_argument("--quick", action="store_true", help="one round on small inputs; records nothing")
    options = parser.parse_args()
    if options.quick:  # on a busy machine, BLAS threads spend minutes waiting for each other
        os.environ["OPENBLAS_NUM_THREADS"] = "1"
    failed = []
    with tempfile.TemporaryDirectory() as home:
        for name in options.names or BENCHMARKS:
            print(f"\n## {name}", flush=True)
            try:
                measure(name, Path(home), options.quick)
            except Exception:  # the others are still worth their minutes
                traceback.print_exc()
                failed.append(name)
    if failed:
        sys.exit(f"Failed, and not recorded: {', '.join(failed)}")


main()
