"""Times whole commands, as a user meets them."""

import contextlib
import shutil
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from dataclasses import dataclass

import psutil

from tests.project import REPOSITORY, Project

ROUNDS = 3


@dataclass(frozen=True)
class Cost:
    seconds: float
    megabytes: float  # the peak of resident memory, summed over all its processes
    workers: int  # the processes that it was seen to start


def run(project, module, *args):
    """Runs `python -m module` in the project. It must pass."""
    with tempfile.TemporaryFile() as log:
        start = time.perf_counter()
        process = subprocess.Popen(
            [sys.executable, "-m", module, *map(str, args)],
            cwd=project.root,
            env=project.env,
            stdout=subprocess.DEVNULL,
            stderr=log,
        )
        sizes, children, ended = [0], set(), threading.Event()
        threading.Thread(
            target=_sample, args=(psutil.Process(process.pid), sizes, children, ended), daemon=True
        ).start()
        status = process.wait()
        seconds = time.perf_counter() - start
        ended.set()
        if status:
            log.seek(0)
            raise SystemExit(f"{module} {args} failed:\n{log.read().decode()[-3000:]}")
    return Cost(seconds, max(sizes) / 1e6, len(children))


def _sample(process, sizes, children, ended):
    while not ended.wait(0.1):
        with contextlib.suppress(psutil.Error):
            family = process.children(recursive=True)
            children.update(child.pid for child in family)
            sizes.append(sum(each.memory_info().rss for each in [process, *family]))


def in_turns(contestants, rounds=ROUNDS):
    """The median cost of each. They take turns, so that a slow minute of the machine hits them all."""
    costs = [{name: measure() for name, measure in contestants.items()} for _ in range(rounds)]
    return {name: median([turn[name] for turn in costs]) for name in contestants}


def median(costs):
    seconds = statistics.median(cost.seconds for cost in costs)
    return Cost(seconds, max(cost.megabytes for cost in costs), max(cost.workers for cost in costs))


def new_project(folder):
    project = Project(folder)
    project.env.pop("PYTHONDONTWRITEBYTECODE", None)  # or every tool would be compiled anew at each start
    return project


def this_site(home):
    """A copy of this project's site, with an empty cache."""
    project = new_project(home / "site")
    for folder in ("docs", "lab"):
        shutil.copytree(REPOSITORY / folder, project.root / folder, dirs_exist_ok=True)
    shutil.copy(REPOSITORY / "mkdocs.yml", project.root)
    return project


def emptied(project):
    shutil.rmtree(project.root / ".cache", ignore_errors=True)
    return project


def show(headings, rows):
    lines = [headings, ["---"] * len(headings), *rows]
    print("", *(f"| {' | '.join(map(str, line))} |" for line in lines), sep="\n", flush=True)
