"""One page with one table of twelve students, under each tool, set up as its own documentation advises.

All import the same lab, whose decorators do nothing outside Live Lab.
"""

import json
from dataclasses import dataclass, field
from textwrap import dedent

from tests.benchmarks.measuring import LIVE_LAB, MKDOCS_BUILD
from tests.hosts.labs import notebook

# What every tool calls. SQLite's own code reads the data file, which says how many examples to score.
STUDY = """\
    import sqlite3
    from contextlib import closing

    from lab.experiments.specialist import groups, spec_distill, student, teacher
    from lab.metrics import average_precision, probabilities
    from lab.train import CE, FixedSource, train
    from lab.world import World, data

    def prepare():
        return data(), {teacher}

    def score(width, seed, d, t):
        m = student(width, 2, seed)
        if t is None:
            train(m, FixedSource(d.X, (d.y > 0) * 1), CE(), seed)
        else:
            spec_distill(m, t, groups(World())["binary"], seed)
        with closing(sqlite3.connect("scoring.db")) as database:
            [(n,)] = database.execute("select examples from scoring")
        return average_precision(probabilities(m, d.test_X[:n])[:, 0], d.test_y[:n])
    """
PROSE = "# Students\n\nSome prose.\n\n"
WIDTHS = "[4, 8, 16, 32]"
MEANS = f"""\
shared = prepare()
means = {{w: sum(trial(w, seed, *shared) for seed in range(3)) / 3 for w in {WIDTHS}}}
"""
REPORT = """\
rows = "".join(f"| {w} | {ap:.4f} |\\n" for w, ap in means.items())
report = f"Mean AP {sum(means.values()) / len(means):.4f}.\\n\\n| Width | AP |\\n|---|---|\\n{rows}"
"""
SCRIPT = f"from lab.study import prepare, score as trial\n{MEANS}{REPORT}print(report)\n"


@dataclass(frozen=True)
class Tool:
    plugin: str  # its entry in mkdocs.yml
    files: dict[str, str]
    build: list[tuple[str, ...]] = field(default_factory=lambda: [MKDOCS_BUILD])
    set_up: list[tuple[str, ...]] = field(default_factory=list)
    before_commit: list[tuple[str, ...]] = field(default_factory=list)


LIVE_LAB_FILES = {
    "lab/sweep.py": dedent(f"""\
        from lab.study import prepare, score
        from site_builder import experiment

        @experiment(grid={{"width": {WIDTHS}, "seed": range(3)}})
        def sweep(width, seed):
            return {{"ap": score(width, seed, *prepare())}}
        """),
    "docs/index.md": PROSE + 'Mean AP {{ results("sweep").mean("ap") | fmt(".4f") }}.\n\n'
    '{{ table(results("sweep"), rows="width", value="ap") }}\n',
}

JOBLIB_FILES = {
    "main.py": dedent("""\
        from joblib import Memory
        from lab import study

        memory = Memory(".cache/joblib", verbose=0)
        prepare, trial = memory.cache(study.prepare), memory.cache(study.score, ignore=["d", "t"])
        """)
    + f"{MEANS}{REPORT}\ndef define_env(env):\n    env.variables['report'] = report\n",
    "docs/index.md": PROSE + "{{ report }}\n",
}

QUARTO_FILES = {
    "_quarto.yml": """\
        project: {type: website, output-dir: site, render: [index.qmd]}
        execute: {freeze: auto, daemon: false}
        """,
    "index.qmd": f"{PROSE}```{{python}}\n#| echo: false\n#| output: asis\n{SCRIPT}```\n",
}

# Every input is declared by hand. The teacher's stage lists only its own modules, to outlast other edits.
DVC_FILES = {
    ".dvcignore": "__pycache__\n",
    "params.yaml": f"widths: {WIDTHS}\n",
    "dvc.yaml": """\
        stages:
          prepare:
            cmd: python prepare.py
            deps: [prepare.py, lab/study.py, lab/teacher.py, lab/train.py, lab/world.py, lab/model.py,
                   lab/network.py, lab/optimiser.py, lab/arrays.py]
            outs: [shared.pickle]
          train:
            foreach: ${widths}
            do:
              cmd: python train.py ${item}
              deps: [train.py, lab, scoring.db, shared.pickle]
              outs: [{"scores/${item}": {cache: false}}]
          report:
            cmd: python report.py
            deps: [report.py, scores]
            outs: [{report.md: {cache: false}}]
        """,
    "prepare.py": """\
        import pathlib, pickle
        from lab.study import prepare
        pathlib.Path("shared.pickle").write_bytes(pickle.dumps(prepare()))
        pathlib.Path("scores").mkdir(exist_ok=True)
        """,
    "train.py": """\
        import pathlib, pickle, sys
        from lab.study import score
        width, shared = int(sys.argv[1]), pickle.loads(pathlib.Path("shared.pickle").read_bytes())
        mean = sum(score(width, seed, *shared) for seed in range(3)) / 3
        pathlib.Path(f"scores/{width}").write_text(str(mean))
        """,
    "report.py": "import pathlib\n"
    "means = {file.name: float(file.read_text()) for file in pathlib.Path('scores').iterdir()}\n"
    f"{REPORT}pathlib.Path('report.md').write_text(report)\n",
    "docs/index.md": PROSE + '--8<-- "report.md"\n',
}


def jupyter_files():
    document = json.loads(notebook(f"md:{PROSE}", f"import os\nos.chdir(os.environ['PROJECT'])\n{SCRIPT}"))
    document["metadata"]["kernelspec"]["name"] = "python3"
    return {"docs/index.ipynb": json.dumps(document)}


TOOLS = {
    "Live Lab": Tool("live-lab", LIVE_LAB_FILES, before_commit=[(*LIVE_LAB, "record")]),
    "mkdocs-macros with joblib": Tool("macros", JOBLIB_FILES),
    "markdown-exec": Tool("markdown-exec", {"docs/index.md": f'{PROSE}```python exec="on"\n{SCRIPT}```\n'}),
    "mkdocs-jupyter": Tool("mkdocs-jupyter: {execute: true, ignore: ['*.md']}", jupyter_files()),
    "Quarto with freeze": Tool("", QUARTO_FILES, build=[("quarto", "render")]),
    "DVC with MkDocs": Tool(
        "",
        DVC_FILES,
        build=[("dvc", "repro"), MKDOCS_BUILD],
        set_up=[("dvc", "init"), ("dvc", "config", "core.check_update", "false")],
    ),
}
