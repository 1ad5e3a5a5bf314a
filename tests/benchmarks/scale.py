"""Each kind of input at its usual size and at ten times that, through each interface."""

import os
import sys

from tests.benchmarks.measuring import LIVE_LAB, MKDOCS_BUILD, Cost, megabytes, run, summary
from tests.benchmarks.projects import HOME_PAGE, MEAN, demo_lab, emptied, many_pages, new_project
from tests.benchmarks.serving import prose_edit, wait_for, wait_until_idle
from tests.hosts.labs import notebook
from tests.hosts.served import Served


def home_page(*tags):
    return {"docs/index.md": HOME_PAGE + "\n\n".join(tags)}


def pages(n):
    return demo_lab() | many_pages(n)


def trials(n):
    return demo_lab(points=n // 4) | home_page(MEAN, '{{ table(results("demo"), rows="seed", id="t") }}')


def table_rows(n):
    rows = f"rows = lambda: [{{'i': i, 'a': i / 7, 'b': i**0.5, 'c': f'row {{i}}'}} for i in range({n})]"
    return demo_lab(top=rows) | home_page('{{ table(run("lab.demo.rows"), id="t") }}')


def figures(n):
    tag = '{{{{ figure(results("demo"), x="x", y="y", color="seed", title="Run {0}", id="f{0}") }}}}'
    return demo_lab() | home_page(*map(tag.format, range(n)))


def pictures(n):
    top = (
        "import random\nfrom PIL import Image\n"
        "noise = lambda: Image.frombytes('RGB', (64, 64), random.randbytes(64 * 64 * 3))"
    )
    return demo_lab(max(1, n // 4), top, "noise()") | home_page('{{ table(results("demo"), id="t") }}')


def comparisons(n):
    """Each sentence compares two groups of its own, so the trials grow with the sentences."""
    tag = '{{{{ results("demo").compare("y", {{"x": {0}}}, {{"x": 0}}).high | id("c{0}") }}}}'
    return demo_lab(n + 1, y="x / 7 + (seed * x + 3) % 11") | home_page(*map(tag.format, range(1, n + 1)))


def files_read(n):
    top = "import pathlib\ntotal = lambda: sum(len(f.read_bytes()) for f in pathlib.Path('data').iterdir())"
    return demo_lab(1, top, "total()") | {f"data/{i}.bin": os.urandom(100) for i in range(n)}


def modules(n):
    code = "".join(f"def f{i}(x):\n    total = x * K + {i}\n    return total / 3\n\n" for i in range(20))
    imports = "".join(f"from lab import m{i}\n" for i in range(n))
    files = {f"lab/m{i}.py": f"K = {i}\n\n{code}" for i in range(n)}
    return files | demo_lab(top=imports, y=" + ".join(f"m{i}.f0(x)" for i in range(n)))


def data_file(n):
    top = "@step\ndef head():\n    return open('lab/data.bin', 'rb').read(9)"
    return demo_lab(top=top, y="len(head())") | {"lab/data.bin": os.urandom(10**6) * n}


def step_value(n):
    top = f"import numpy\n@step\ndef big():\n    return numpy.arange({n} * 125_000.0)"
    return demo_lab(1, top, "big()[x]")


def notebook_figures(n):
    plot = "import plotly.graph_objects as go\ngo.Figure(go.Scatter(y=[1, {0}, 2])).show()\nprint({0})"
    cells = (cell for i in range(n) for cell in (f"md:## Part {i}\n\nWith $x_{i}$.", plot.format(i)))
    return demo_lab() | {"docs/n.ipynb": notebook(*cells)}


def panel_points(n):
    return demo_lab(max(1, n // 4)) | home_page('{{ panel("demo", live=true) }}')


def served_edit(project):
    """The median of three, as one is too short to compare."""
    with Served(project) as server:
        wait_for(server, "", "Some prose")
        wait_until_idle(server)
        edits = [prose_edit(server, project.root / "docs/index.md", "") for _ in range(3)]
        return Cost(summary(edits)["seconds"], megabytes(server.process.pid))


def keep(project):
    project.replace("lab/demo.py", "def demo(x, seed):\n", "def demo(x, seed):\n    print(x)\n")
    return run(project, *LIVE_LAB, "keep", "demo", "--reason", "A log line")


# In the order in which they run. The first runs the trials.
USUAL = {
    "Cold build": lambda project: run(project, *MKDOCS_BUILD),
    "No change": lambda project: run(project, *MKDOCS_BUILD),
    "status": lambda project: run(project, *LIVE_LAB, "status"),
    "export": lambda project: run(project, *LIVE_LAB, "export", "demo"),
    "diff": lambda project: run(project, *LIVE_LAB, "diff", "site", "site"),
    "Zensical": lambda project: run(project, sys.executable, "-m", "zensical", "build"),
    "Served edit": served_edit,
}
SYNC = {"sync": lambda project: run(project, *LIVE_LAB, "sync", "paper")}
RECORD = {
    "record": lambda project: run(project, *LIVE_LAB, "record", "demo"),
    "From the record": lambda project: run(emptied(project), *MKDOCS_BUILD),
    "keep": keep,
}

# For each kind: its files, its usual size, and the interfaces that have work to do on it.
INPUTS = {
    "pages": (pages, 50, USUAL),
    "trials": (trials, 200, USUAL | SYNC | RECORD),
    "table rows": (table_rows, 1000, USUAL | SYNC),
    "figures": (figures, 5, USUAL | SYNC),
    "pictures": (pictures, 40, USUAL | SYNC | RECORD),
    "comparisons": (comparisons, 30, USUAL | SYNC),
    "files that a trial reads": (files_read, 1000, USUAL | RECORD),
    "lab modules": (modules, 20, USUAL | RECORD),
    "MB of data": (data_file, 100, USUAL),
    "MB in a step": (step_value, 100, USUAL),
    "notebook figures": (notebook_figures, 2, USUAL),
    "points in a panel": (panel_points, 200, USUAL),
}


def project_of(home, files):
    project = new_project(home / "scale").write(files)
    project.replace("mkdocs.yml", "font: false", "font: false, features: [navigation.prune]")
    nav = "nav: [index.md, n.ipynb]\n" if "docs/n.ipynb" in files else ""
    project.replace("mkdocs.yml", "markdown_extensions:\n", f"{nav}markdown_extensions:\n  - live_lab\n")
    return project


def measure(home, effort):
    for name, (files, usual, interfaces) in INPUTS.items():
        for times in (1,) if effort.quick else (1, 10):
            size = times * effort.size(usual)
            project = project_of(home, files(size))
            for interface, use in interfaces.items():
                costs = summary([use(project)])
                yield {"input": name, "times": times, "size": size, "interface": interface, **costs}
