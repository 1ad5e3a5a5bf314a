"""One page with one table of twelve students, built by each tool and then edited.

Each is set up as its own documentation advises. All import the same lab, whose decorators do nothing
outside Live Lab. The right number is the one that plain Python computes from the edited files.
"""

import json
import re
import shutil
import subprocess
import sys
from itertools import pairwise
from textwrap import dedent

from tests.benchmarks.measuring import ROUNDS, median, new_project, run, show
from tests.hosts.labs import notebook
from tests.project import REPOSITORY

TOLERANCE = 0.001  # of the mean AP, which the number of BLAS threads can move a little

MODEL = """\
    from lab.experiments.specialist import groups, spec_distill, student, teacher
    from lab.metrics import target_ap
    from lab.train import CE, FixedSource, train
    from lab.world import World, data

    def prepare():
        return data(), {teacher}

    def score(width, seed, d, t):
        m = student(width, 2, seed)
        if t is None:
            return target_ap(train(m, FixedSource(d.X, (d.y > 0) * 1), CE(), seed), d)
        return target_ap(spec_distill(m, t, groups(World())["binary"], seed), d)
    """
WIDTHS = "WIDTHS = [4, 8, 16, 32]"
SWEEP = f"""\
{WIDTHS}
shared = prepare()
means = {{w: sum(trial(w, seed, *shared) for seed in range(3)) / 3 for w in WIDTHS}}
rows = "".join(f"| {{w}} | {{ap:.4f}} |\\n" for w, ap in means.items())
report = f"Mean AP {{sum(means.values()) / len(means):.4f}}.\\n\\n| Width | AP |\\n|---|---|\\n{{rows}}"
"""
SCRIPT = f"from lab.study import prepare, score as trial\n{SWEEP}"
PROSE = "# Students\n\nSome prose.\n\n"

TOOLS = {
    "Live Lab": (
        "live-lab",
        {
            "lab/sweep.py": dedent(f"""\
                from lab.study import prepare, score
                from site_builder import experiment
                {WIDTHS}

                @experiment(grid={{"width": WIDTHS, "seed": range(3)}})
                def sweep(width, seed):
                    return {{"ap": score(width, seed, *prepare())}}
                """),
            "docs/index.md": PROSE + 'Mean AP {{ results("sweep").mean("ap") | fmt(".4f") }}.\n\n'
            '{{ table(results("sweep"), rows="width", value="ap") }}\n',
        },
    ),
    "mkdocs-macros with joblib": (
        "macros",
        {
            "main.py": dedent("""\
                from joblib import Memory
                from lab import study

                memory = Memory(".cache/joblib", verbose=0)
                prepare, trial = memory.cache(study.prepare), memory.cache(study.score, ignore=["d", "t"])
                """)
            + f"{SWEEP}\ndef define_env(env):\n    env.variables['report'] = report\n",
            "docs/index.md": PROSE + "{{ report }}\n",
        },
    ),
    "markdown-exec": (
        "markdown-exec",
        {"docs/index.md": f'{PROSE}```python exec="on"\n{SCRIPT}print(report)\n```\n'},
    ),
    "mkdocs-jupyter": (
        "mkdocs-jupyter: {execute: true, ignore: ['*.md']}",
        {"docs/index.ipynb": notebook(f"md:{PROSE}", f"{SCRIPT}print(report)")},
    ),
}
EDITS = {
    "Cold": None,
    "No change": None,
    "Prose": ("Some prose.", "Other words."),
    "New grid value": (WIDTHS, "WIDTHS = [4, 8, 16, 24, 32]"),
    "Helper": ("(last_of_tie + 1)", "(last_of_tie + 50)"),
}


def set_up(folder, plugin, files, teacher):
    shutil.rmtree(folder, ignore_errors=True)
    project = new_project(folder)
    project.env["PYTHONPATH"] = str(folder)
    shutil.copytree(REPOSITORY / "lab", folder / "lab")
    if "docs/index.ipynb" in files:
        (folder / "docs/index.md").unlink()
        document = json.loads(files["docs/index.ipynb"])
        document["metadata"]["kernelspec"]["name"] = "python3"
        files = {"docs/index.ipynb": json.dumps(document)}
    study = MODEL.format(teacher="teacher()" if teacher else None)
    project.write({"lab/study.py": study, **files}).replace("mkdocs.yml", "live-lab", plugin)
    return project


def edit(project, files, change):
    paths = [project.root / path for path in [*files, "lab/metrics.py"]]
    for path in paths if change else ():
        if change[0] in (text := path.read_text("utf-8")):
            path.write_text(text.replace(*change), "utf-8")


def mean_in(text):
    return float(re.findall(r"Mean AP (\d\.\d+)", text)[-1])


def right_numbers(home, teacher):
    files = {"script.py": SCRIPT + "print(report)"}
    project, numbers = set_up(home / "script", "live-lab", files, teacher), {}
    for name, change in EDITS.items():
        edit(project, files, change)
        if name in ("No change", "Prose"):
            numbers[name] = numbers["Cold"]
        else:
            numbers[name] = mean_in(
                subprocess.check_output([sys.executable, "script.py"], cwd=project.root, text=True)
            )
    moves = (abs(a - b) for a, b in pairwise(numbers[name] for name in ("Cold", "New grid value", "Helper")))
    assert min(moves) > 2 * TOLERANCE, numbers
    return numbers


def compare(home, teacher):
    right, costs, stale = right_numbers(home, teacher), {}, set()
    for _ in range(ROUNDS):
        for tool, (plugin, files) in TOOLS.items():
            project = set_up(home / "project", plugin, files, teacher)
            for name, change in EDITS.items():
                edit(project, files, change)
                costs.setdefault((tool, name), []).append(run(project, "mkdocs", "build"))
                if abs(mean_in(project.page().get_text()) - right[name]) > TOLERANCE:
                    stale.add((tool, name))
    cells = {
        key: f"{median(each).seconds:.2f}" + " **stale**" * (key in stale) for key, each in costs.items()
    }
    heading = "With the teacher" if teacher else "Labels only"
    show([heading, *EDITS], [[tool, *(cells[tool, name] for name in EDITS)] for tool in TOOLS])


def main(home):
    compare(home, teacher=True)
    compare(home, teacher=False)
