"""What the engine adds to the work of the trials themselves."""

import json
import subprocess
import sys
import tarfile
from functools import partial

import numpy as np
from PIL import Image

from tests.benchmarks.measuring import LIVE_LAB, Cost, in_turns, run
from tests.benchmarks.projects import copy_from_repository, emptied, new_project
from tests.project import REPOSITORY

FIRST_RELEASE = "d6f91637529b8d5bc21c715d44df08c388aa7e58"  # 0.1.0

EMPTY = """\
    from site_builder import experiment

    @experiment(grid={{"n": range({count})}})
    def empty(n):
        return {{"n2": 2 * n}}
    """

SHORT = """\
    import subprocess
    import sys
    from sklearn.datasets import make_classification
    from sklearn.linear_model import LogisticRegression
    from site_builder import experiment

    @experiment(grid={"seed": range(24)})
    def short(seed):
        subprocess.run([sys.executable, "-c", "pass"], check=True)
        X, y = make_classification(2000, random_state=seed)
        return {"accuracy": LogisticRegression().fit(X, y).score(X, y)}
    """

# Each of these defines `work`, which TIMED times from inside, in a trial and in plain Python.
TIMED = """
import time
from site_builder import experiment

@experiment
def timed():
    times = []
    for _ in range(REPEATS):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return {"seconds": min(times)}
"""
WORK = {
    "Training a student": """
import functools
from lab.teacher import student
from lab.train import CE, FixedSource, train
from lab.world import data
REPEATS = 8

@functools.cache  # so that only the first repeat pays for the data
def source():
    return FixedSource(data().X, data().y % 5)

def work():
    train(student(8, 5, 0), source(), CE(), 0)
""",
    "Decoding small images": """
from pathlib import Path
import numpy as np
from PIL import Image
REPEATS = 1  # a file that is opened a second time may cost less

def work():
    for file in sorted(Path("images").iterdir()):
        with Image.open(file) as image:
            np.asarray(image).mean()
""",
    "A million calls of a tiny function": """
REPEATS = 5

def add(a, b):
    return a + b

def work():
    for n in range(1_000_000):
        add(n, 1)
""",
}


def first_release(home):
    """A folder with the plugin as it was, from git's history."""
    archive = home / "release.tar"
    command = ["git", "archive", "-o", archive, FIRST_RELEASE, "site_builder"]
    subprocess.run(command, cwd=REPOSITORY, check=True)
    with tarfile.open(archive) as files:
        files.extractall(home / "release")
    return home / "release"


def empty_trials(home, count):
    files, case = {"lab/empty.py": EMPTY.format(count=count)}, "Empty trials"
    today, before = (new_project(home / name).write(files) for name in ("today", "before"))
    before.env["PYTHONPATH"] = str(first_release(home))
    run_today, run_before = (partial(run, each, *LIVE_LAB, "run", "empty") for each in (today, before))
    yield from in_turns(case, {"Live Lab": run_today, "Live Lab 0.1": run_before}, rounds=1)
    yield from in_turns(f"{case}, stored", {"Live Lab": run_today, "Live Lab 0.1": run_before}, rounds=3)
    run(today, *LIVE_LAB, "record", "empty")
    check = {"Live Lab": lambda: run(emptied(today), *LIVE_LAB, "status", "empty")}
    yield from in_turns(f"{case}, recorded", check, rounds=3)


def short_trials(home, rounds):
    project = new_project(home / "short").write({"lab/__init__.py": "", "lab/short.py": SHORT})
    loop = "from lab.short import short\nfor seed in range(24): short(seed)"
    contestants = {
        "Live Lab": lambda: run(emptied(project), *LIVE_LAB, "run", "short"),
        "Plain Python": lambda: run(project, sys.executable, "-c", loop),
    }
    return in_turns("Short trials", contestants, rounds)


def write_images(folder, count):
    """Blurred noise, 64 pixels square, which is about as large in JPEG as a photograph is."""
    folder.mkdir()
    rng = np.random.default_rng(0)
    for n in range(count):
        noise = Image.fromarray(rng.integers(0, 256, (16, 16, 3), np.uint8))
        noise.resize((64, 64)).save(folder / f"{n}.jpg")


def watching(project, case, rounds):
    """The same function in a trial and in plain Python, on one BLAS thread."""
    project.write({"lab/timed.py": WORK[case] + TIMED})
    project.env["OPENBLAS_NUM_THREADS"] = "1"

    def inside(*command):
        output = subprocess.check_output(
            command, cwd=emptied(project).root, env=project.env, stderr=subprocess.DEVNULL
        )
        return Cost(json.loads(output)[0]["seconds"])

    call = "import json, lab.timed; print(json.dumps([lab.timed.timed()]))"
    contestants = {
        "Live Lab": lambda: inside(*LIVE_LAB, "export", "timed", "--json"),
        "Plain Python": lambda: inside(sys.executable, "-c", call),
    }
    return in_turns(case, contestants, rounds)


def measure(home, effort):
    count = effort.size(10_000)
    yield from ({"size": count} | row for row in empty_trials(home, count))
    yield from short_trials(home, effort.rounds())
    project = copy_from_repository(new_project(home / "watched"), "lab")
    write_images(project.root / "images", count)
    for case in WORK:
        yield from watching(project, case, effort.rounds())
