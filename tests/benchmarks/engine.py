"""What the engine adds to the work of the trials themselves."""

import json
import subprocess
import sys

from tests.benchmarks.measuring import ROUNDS, emptied, in_turns, new_project, run, show, this_site

EMPTY = """\
    from site_builder import experiment

    @experiment(grid={{"n": range({count})}})
    def empty(n):
        return {{"n2": 2 * n}}
    """

TIMED = """\
    import time
    from lab.experiments.specialist import CE, FixedSource, data, student, train
    from site_builder import experiment

    def add(a, b):
        return a + b

    def seconds(work):
        start = time.perf_counter()
        work()
        return time.perf_counter() - start

    def small_calls():
        for n in range(1_000_000):
            add(n, 1)

    @experiment
    def timed():
        source = FixedSource(data().X, data().y % 5)
        work = {
            "Training a student": lambda: train(student(8, 5, 0), source, CE(), 0),
            "A million calls of `add(a, b)`": small_calls,
        }
        return {name: min(seconds(each) for _ in range(10)) for name, each in work.items()}
    """


def empty_trials(home, count, rounds):
    project = new_project(home / str(count)).write({"lab/empty.py": EMPTY.format(count=count)})
    cold, warm = in_turns(
        {
            "cold": lambda: run(emptied(project), "site_builder", "run", "empty"),
            "warm": lambda: run(project, "site_builder", "run", "empty"),
        },
        rounds,
    ).values()
    each = 1000 * cold.seconds / count
    return f"{count:,}", f"{cold.seconds:.1f}", f"{each:.2f}", f"{cold.megabytes:.0f}", f"{warm.seconds:.2f}"


def tracking(home):
    """Each side's quickest time, measured inside the function, on one BLAS thread."""
    site = this_site(home).write({"lab/timed.py": TIMED})
    site.env["OPENBLAS_NUM_THREADS"] = "1"
    script = [sys.executable, "-c", "import json, lab.timed; print(json.dumps(lab.timed.timed()))"]
    tracked, plain = [], []
    for _ in range(2 * ROUNDS):
        tracked += json.loads(emptied(site).live_lab("export", "timed", "--json").stdout)
        plain.append(json.loads(subprocess.check_output(script, cwd=site.root, env=site.env)))
    for name in plain[0]:
        ours, theirs = (min(row[name] for row in rows) for rows in (tracked, plain))
        yield name, f"{1000 * theirs:.1f}", f"{1000 * ours:.1f}", f"{ours / theirs - 1:+.1%}"


def main(home):
    rows = [empty_trials(home, 10_000, ROUNDS), empty_trials(home, 100_000, 1)]
    show(["Empty trials", "Seconds", "ms each", "MB", "Seconds with nothing changed"], rows)
    show(["Tracking", "ms without", "ms with", "Cost"], list(tracking(home)))
