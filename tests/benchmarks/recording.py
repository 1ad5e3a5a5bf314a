"""Hands measurements to the experiments of lab/benchmarks.py, and records those."""

import json
import os
import subprocess
import sys

from site_builder.engine.execution.machine import processor

MEASURED = ["site_builder", "lab", "tests/benchmarks", ":!lab/results"]  # where an edit can move a figure


def circumstances(repository):
    """What every row says of the code and the machine. The record adds the day."""

    def git(*args):
        return subprocess.check_output(["git", *args], cwd=repository, text=True).strip()

    commit = git("rev-parse", "--short", "HEAD")
    is_edited = git("status", "--porcelain", "--", *MEASURED)
    return {
        "commit": f"{commit} with edits" if is_edited else commit,
        "cores": os.process_cpu_count(),
        "processor": processor(),
    }


def record(repository, name, rows):
    """If recording fails, the rows stay in their file, so that `live-lab record` can try again."""
    file = repository / ".benchmarks" / f"{name}.json"
    file.parent.mkdir(exist_ok=True)
    file.write_text(json.dumps(rows), "utf-8")
    command = [sys.executable, "-m", "site_builder", "record", "--force", f"benchmark_{name}"]
    subprocess.run(command, cwd=repository, check=True)
    file.unlink()  # or it would contradict a newer record that came by git
