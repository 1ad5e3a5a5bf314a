"""Each kind of input at its usual size and at ten times that, through each interface."""

import os
import time

from tests.benchmarks.authoring import seconds_to_serve
from tests.benchmarks.measuring import Cost, new_project, run, show
from tests.hosts.labs import notebook
from tests.hosts.served import Served

HOME = "# Home\n\nSome prose.\n\n"
MEAN = '{{ results("demo").mean("y") }}'
FIGURE = '{{{{ figure(results("demo"), x="x", y="y", color="seed", caption="Figure {n}") }}}}\n\n'


def lab(points=10, top="", body="x / 7 + seed"):
    return {
        "lab/demo.py": f"from site_builder import experiment, step\n{top}\n"
        f"@experiment(grid={{'x': range({points}), 'seed': range(4)}})\n"
        f"def demo(x, seed):\n    return {{'y': {body}}}\n",
        "docs/index.md": HOME + MEAN,
    }


def pages(n):
    text = "Words that a reader would read, with `code` and *stress*. " * 12 + "\n\n"
    live = f'{MEAN} {{% claim results("demo").max("y") > 1 %}}It is so.{{% endclaim %}}\n\n'
    blocks = '{{ table(results("demo"), rows="x", value="y") }}\n\n{{ source("lab.demo.demo") }}\n'
    page = f'{(text + live) * 4}{{{{ ref("lab.demo") }}}}\n\n{blocks}'
    return lab() | {f"docs/part{i // 25}/page{i}.md": f"# Page {i}\n\n{page}" for i in range(n)}


def table_rows(n):
    rows = f"rows = lambda: [{{'i': i, 'a': i / 7, 'b': i**0.5, 'c': f'row {{i}}'}} for i in range({n})]"
    return lab(top=rows) | {"docs/index.md": HOME + '{{ table(run("lab.demo.rows")) }}'}


def figures(n):
    return lab() | {"docs/index.md": HOME + "".join(FIGURE.format(n=i) for i in range(n))}


def modules(n):
    code = "".join(f"def f{i}(x):\n    total = x * K + {i}\n    return total / 3\n\n" for i in range(20))
    imports = "".join(f"from lab import m{i}\n" for i in range(n))
    files = {f"lab/m{i}.py": f"K = {i}\n\n{code}" for i in range(n)}
    return files | lab(top=imports, body=" + ".join(f"m{i}.f0(x)" for i in range(n)))


def data_file(megabytes):
    top = "@step\ndef head():\n    return open('lab/data.bin', 'rb').read(9)"
    return lab(top=top, body="len(head())") | {"lab/data.bin": os.urandom(10**6) * megabytes}


def step_value(megabytes):
    top = f"import numpy\n@step\ndef big():\n    return numpy.arange({megabytes} * 125_000.0)"
    return lab(points=2, top=top, body="big()[x]")


def cells(n):
    plot = "import plotly.graph_objects as go\ngo.Figure(go.Scatter(y=[1, {0}, 2])).show()\nprint({0})"
    document = notebook(
        *(cell for i in range(n) for cell in (f"md:## Part {i}\n\nWith $x_{i}$.", plot.format(i)))
    )
    return lab() | {"docs/n.ipynb": document}


def panel_points(n):
    return lab(points=n // 4) | {"docs/index.md": HOME + '{{ panel("demo", live=true) }}'}


INPUTS = {
    "pages": (pages, 50),
    "table rows": (table_rows, 1000),
    "figures": (figures, 10),
    "lab modules": (modules, 20),
    "MB of data": (data_file, 100),
    "MB in a step": (step_value, 100),
    "notebook figures": (cells, 10),
    "points in a panel": (panel_points, 200),
}


def prose_edit(project):
    with Served(project) as server:
        server.until(lambda: b"Some prose" in server.html(""))
        time.sleep(1)
        return Cost(seconds_to_serve(server, project.root / "docs/index.md", ""), 0, 0)


INTERFACES = {
    "Cold build": lambda project: run(project, "mkdocs", "build"),
    "No change": lambda project: run(project, "mkdocs", "build"),
    "`status`": lambda project: run(project, "site_builder", "status"),
    "`export`": lambda project: run(project, "site_builder", "export", "demo"),
    "`diff`": lambda project: run(project, "site_builder", "diff", "site", "site"),
    "Zensical": lambda project: run(project, "zensical", "build"),
    "Served edit": prose_edit,
}


def measure(folder, files):
    project = new_project(folder).write(files)
    project.replace("mkdocs.yml", "font: false", "font: false, features: [navigation.prune]")
    nav = "nav: [index.md, n.ipynb]\n" if "docs/n.ipynb" in files else ""
    project.replace("mkdocs.yml", "markdown_extensions:\n", f"{nav}markdown_extensions:\n  - live_lab\n")
    time.sleep(0.1)
    return [interface(project) for interface in INTERFACES.values()]


def main(home, inputs=INPUTS):
    rows = []
    for name, (files, size) in inputs.items():
        usual, large = (measure(home / f"{name} {n}", files(n)) for n in (size, 10 * size))
        times = [f"{a.seconds:.2f} → {b.seconds:.2f}" for a, b in zip(usual, large, strict=True)]
        worst = max(b.seconds / a.seconds for a, b in zip(usual, large, strict=True))
        memory = f"{usual[0].megabytes:,.0f} → {large[0].megabytes:,.0f}"
        rows.append([f"{size:,} → {10 * size:,} {name}", *times, f"{worst:.1f}", memory])
    show(["Seconds", *INTERFACES, "Worst ratio", "MB, cold"], rows)
