"""Builds the page of `tools` under each tool, through a series of edits.

The right number is the one that plain Python computes from the edited files.
"""

import os
import re
import shutil
import sqlite3
import subprocess
import sys
from collections import defaultdict
from contextlib import closing
from itertools import pairwise

from tests.benchmarks.measuring import CommandFailed, Cost, run, summary
from tests.benchmarks.projects import copy_from_repository, new_project
from tests.benchmarks.tools import SCRIPT, STUDY, TOOLS, WIDTHS, Tool

TOLERANCE = 0.001  # of the mean AP, which the number of BLAS threads can move a little
COLD, NEW_VALUE, CLONE = "Cold", "New grid value", "Clone"
CLOSEST = ["Live Lab", "mkdocs-macros with joblib", "markdown-exec"]  # the targets name these
IGNORED = "__pycache__\n.cache\n.quarto\n/site\n"
COMMIT = ("git", "-c", "user.name=benchmark", "-c", "user.email=", "commit", "--no-gpg-sign", "-m", "Results")


def replacing(old, new):
    def edit(project, tool):
        for path in [*tool.files, "lab/metrics.py"]:
            file = project.root / path
            if old in (text := file.read_text("utf-8")):
                file.write_text(text.replace(old, new), "utf-8")

    return edit


def score_on(project, examples):
    with closing(sqlite3.connect(project.root / "scoring.db", autocommit=True)) as database:
        database.execute("create table if not exists scoring (examples)")
        database.execute("delete from scoring")
        database.execute("insert into scoring values (?)", [examples])


EDITS = {
    COLD: lambda project, tool: None,
    "No change": lambda project, tool: None,
    "Prose": replacing("Some prose.", "Other words."),
    NEW_VALUE: replacing(WIDTHS, "[4, 8, 16, 24, 32]"),
    "Helper": replacing("(last_of_tie + 1)", "(last_of_tie + 50)"),
    "Data file": lambda project, tool: score_on(project, 2000),
}
HARMLESS = ["No change", "Prose"]


def placed(project):
    """Tells each tool where the lab is, which Python to use, and to report nothing to its makers."""
    root = str(project.root)
    project.env |= {"PYTHONPATH": root, "PROJECT": root, "QUARTO_PYTHON": sys.executable}
    project.env["DVC_NO_ANALYTICS"] = "1"
    return project


def set_up(home, tool, has_teacher):
    project = copy_from_repository(placed(new_project(home / "students")), "lab")
    (project.root / "docs/index.md").unlink()
    study = STUDY.format(teacher="teacher()" if has_teacher else None)
    project.write({"lab/study.py": study, ".gitignore": IGNORED, **tool.files})
    shutil.rmtree(project.root / "lab/results", ignore_errors=True)
    project.replace("mkdocs.yml", "live-lab", tool.plugin)
    project.replace("mkdocs.yml", "  - admonition\n", "  - admonition\n  - pymdownx.snippets\n")
    score_on(project, 10_000)
    for command in [("git", "init"), *tool.set_up]:
        run(project, *command)
    return project


class NoNumber(Exception):
    """A tool's build has passed, and published a traceback or a bare tag."""


def mean_in(text):
    if not (found := re.findall(r"Mean AP (\d\.\d+)", text)):
        raise NoNumber(text)
    return float(found[-1])


def right_numbers(home, has_teacher, edits):
    tool = Tool("", {"script.py": SCRIPT})
    project, numbers = set_up(home, tool, has_teacher), {}
    for name in (name for name in edits if name not in HARMLESS):
        EDITS[name](project, tool)
        output = subprocess.check_output([sys.executable, "script.py"], cwd=project.root, text=True)
        numbers[name] = mean_in(output)
    moves = [abs(before - after) for before, after in pairwise(numbers.values())]
    assert min(moves) > 2 * TOLERANCE, f"An edit moves the number too little to show staleness: {numbers}"
    return numbers | dict.fromkeys([*HARMLESS, CLONE], numbers[COLD])


def build(project, commands):
    """The cost of the commands, and the number that they publish."""
    costs = [run(project, *command) for command in commands]
    return Cost(sum(cost.seconds for cost in costs)), mean_in(project.page().get_text())


def build_a_clone(home, project, tool):
    """Only the site's builder runs there, and numpy cannot be imported. None stands for a failure."""
    author, clone = (placed(new_project(home / name)) for name in ("author", "clone"))
    shutil.rmtree(author.root)
    shutil.rmtree(clone.root)
    shutil.copytree(project.root, author.root)  # so that the series goes on without a record
    for command in [*tool.before_commit, ("git", "add", "."), COMMIT]:
        run(author, *command)
    run(author, "git", "clone", ".", clone.root)
    clone.write({"../absent/sitecustomize.py": "import sys; sys.modules['numpy'] = None"})
    clone.env["PYTHONPATH"] = os.pathsep.join([str(home / "absent"), str(clone.root)])
    try:
        return build(clone, tool.build[-1:])
    except NoNumber:
        return None
    except CommandFailed as failure:
        if "import of numpy halted" not in str(failure):
            raise
        return None


def series(home, tool, has_teacher, edits):
    """Each edit's name and build. A whole series also builds a clone of the first state."""
    project = set_up(home, tool, has_teacher)
    for name in edits:
        EDITS[name](project, tool)
        yield name, build(project, tool.build)
        if name == COLD and len(edits) == len(EDITS):
            yield CLONE, build_a_clone(home, project, tool)


def row(builds, right):
    if None in builds:
        return {"outcome": "fails"}
    is_stale = any(abs(number - right) > TOLERANCE for _, number in builds)
    return {"outcome": "stale" if is_stale else "right", **summary([cost for cost, _ in builds])}


def compare(home, has_teacher, rounds):
    """`rounds` holds the tools and the edits of each round. The first has every edit that a later one has."""
    right, builds = right_numbers(home, has_teacher, rounds[0][1]), defaultdict(list)
    for tools, edits in rounds:
        for tool in tools:
            for edit, built in series(home, TOOLS[tool], has_teacher, edits):
                builds[tool, edit].append(built)
    for (tool, edit), each in builds.items():
        yield {"teacher": has_teacher, "case": edit, "contestant": tool, **row(each, right[edit])}


def measure(home, effort):
    path = new_project(home / "students").env["PATH"]
    if missing := [name for name in ("quarto", "dvc") if not shutil.which(name, path=path)]:
        raise FileNotFoundError(f"Install {' and '.join(missing)}, as docs/manual/benchmarks.md says.")
    whole, short = (list(TOOLS), list(EDITS)), (CLOSEST, [COLD, NEW_VALUE])
    yield from compare(home, True, [whole, *[short] * (effort.rounds() - 1)])
    yield from compare(home, False, [short] * effort.rounds())
