"""Runs the benchmarks and prints their tables: python -m tests.benchmarks [SECTION...]

Install the extra `bench` first, and leave the machine otherwise idle.
"""

import argparse
import importlib
import os
import platform
import tempfile
from pathlib import Path

SECTIONS = ["training", "alternatives", "authoring", "engine", "scale", "browser"]

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("sections", nargs="*", metavar="SECTION", help=", ".join(SECTIONS))
chosen = parser.parse_args().sections or SECTIONS
if unknown := set(chosen) - set(SECTIONS):
    parser.error(f"there is no section {min(unknown)}")

print(f"{platform.machine()}, {os.cpu_count()} cores, Python {platform.python_version()}")
for name in chosen:
    print(f"\n## {name}", flush=True)
    with tempfile.TemporaryDirectory() as home:
        importlib.import_module(f"tests.benchmarks.{name}").main(Path(home))
