"""The small project that the tests of panels build."""

import pytest

from site_builder.renderers.html.panel import pyodide
from tests.project import CONFIG, REPOSITORY, Project

CACHE = REPOSITORY / ".cache/live-lab"
RUNTIME = pyodide.folder(CACHE)
ODD = "<img src=x onerror=alert(1)>, 50% & 'é'"

MATERIAL = CONFIG.replace(
    "theme: {name: material, font: false}",
    """\
site_url: !ENV SITE_URL
theme:
  name: material
  font: false
  features: [navigation.instant]
  palette:
    - {media: "(prefers-color-scheme: light)", scheme: default}
    - {media: "(prefers-color-scheme: dark)", scheme: slate}""",
)

FILES = {
    "lab/__init__.py": "",
    "lab/private.py": "TEXT = 'not for readers'\n",
    "lab/offset.txt": "0.125\n",
    "lab/sweep.py": """\
        import time
        from pathlib import Path

        import numpy as np

        from site_builder import experiment, step

        CALLS = []
        HEADS = {"plain": 0.5, "rich": 0.25, "lean": 0.75}


        @step
        def teacher(level):
            return np.full(4, float(level))


        def train(steps):
            for _ in range(steps):
                time.sleep(0.001)


        @experiment(title="Heads", grid={"width": [2, 4, 8], "head": list(HEADS)})
        def sweep(width: int, head: str, steps: int = 1, level: int = 1, rate: float = 1):
            CALLS.append(width)
            train(steps)
            assert width != 13, "unlucky"
            offset = float(Path(__file__).with_name("offset.txt").read_text())
            score = teacher(level).mean() * rate * HEADS[head] + width / 100 + offset
            return {"score": score, "params": np.int64(width * 1000), "calls": len(CALLS)}
        """,
    "lab/others.py": f"""\
        from site_builder import experiment


        @experiment(grid=[{{"depth": [1, 2], "kind": ["flat"]}}, {{"depth": [2, 3], "kind": [{ODD!r}]}}])
        def sparse(depth, kind):
            return {{"gain": depth * len(kind) - 5.5, "note": kind}}


        @experiment(grid={{"rate": [0.1, 0.5]}})
        def curve(rate):
            return [{{"epoch": epoch, "loss": (1 - rate) ** epoch}} for epoch in range(5)]


        @experiment(grid={{"year": [2022, 2023], "dose": [0.5, 1500.0]}})
        def harvest(year, dose):
            return {{"tonnes": dose + 38.25, "share": 0.125, "history": [1, 2]}}


        @experiment(grid={{"n": range(30)}})
        def many(n):
            return {{"root": n**0.5 if n != 7 else float("nan")}}
        """,
    "docs/index.md": """\
        # Live

        [Stored](stored.md)

        {{ panel("sweep", live=true, x="params", log_x=true, labels={"score": "Score"},
                 formats={"score": ".3f"}, lines={"Teacher": 0.9, "Bayes": 0.99}, start={"width": 4},
                 bounds={"steps": [1, 100000], "width": [1, 64]},
                 suggestions={"All heads at 8": {"width": 8, "head": ["plain", "rich", "lean"]},
                              "In between": [{"width": 5}, {"width": 6, "rate": 0.5}]}) }}

        ## Further down

        [Wide](?sweep.width=8&sweep-run=width:8)
        """,
    "docs/stored.md": """\
        # Stored

        [Live](index.md)

        {{ panel("sweep") }}

        {{ panel("sweep", best="min") }}

        {{ panel("sparse") }}

        {{ panel("many") }}

        ??? note "Folded"

            {{ panel("curve", best="min", suggestions={"Both": {"rate": [0.1, 0.5]}}) }}
        """,
}


def panel_project(root):
    return Project(root).write(FILES | {"mkdocs.yml": MATERIAL})


def publish(project, serve, folder="site", *flags):
    """Builds the project with `site_url` set to the address at which it is then served."""
    url = serve(project.root / folder, "/sub/path/")
    project.env["SITE_URL"] = url
    project.build("-d", folder, *flags)
    return url


def need_runtime():
    if not RUNTIME.is_dir():
        pytest.skip("no browser runtime: run `live-lab runtime` in the repository")
