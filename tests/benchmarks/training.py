"""The lab's training from an empty cache, against the script that a researcher would write."""

import shutil
import sys
from pathlib import Path

from tests.benchmarks.measuring import LIVE_LAB, in_turns, run
from tests.benchmarks.projects import copy_from_repository, emptied, new_project

CASE = "specialist_size"


def measure(home, effort):
    project = copy_from_repository(new_project(home / "training"), "lab")
    for script in ("plain_script.py", "jax_script.py"):
        shutil.copy(Path(__file__).with_name(script), project.root)
    contestants = {
        "Live Lab": lambda: run(emptied(project), *LIVE_LAB, "run", CASE),
        "Plain numpy": lambda: run(project, sys.executable, "plain_script.py"),
    }
    yield from in_turns(CASE, contestants, effort.rounds(2))
    yield from in_turns(CASE, {"JAX": lambda: run(project, sys.executable, "jax_script.py")}, rounds=1)
