"""A small lab whose trials leave a mark, so that tests can count them."""

import json

from tests.project import CONFIG

MEAN = 'results("demo").mean("score")'
FILES = {
    "lab/helper.py": "def bonus():\n    return 100\n",
    "lab/marks.py": """
        def mark(what):
            with open(__file__.replace("marks.py", "../../marks.txt"), "a") as marks:
                print(what, file=marks)
        """,
    "lab/demo.py": """
        from lab import helper
        from lab.marks import mark
        from site_builder import experiment

        @experiment(grid={"width": [1, 3]})
        def demo(width):
            mark("demo")
            print("chatter")
            return {"score": width + helper.bonus()}

        @experiment
        def spare():
            mark("spare")
            return {"score": 7, "note": "=Größe"}
        """,
    "docs/index.md": f"# Home\n\nSome prose. The score is {{{{ {MEAN} | fmt('.0f') }}}}.\n",
}


def ran(project):
    """What has run since the last call."""
    file = project.root.parent / "marks.txt"
    marks = file.read_text().split() if file.exists() else []
    file.write_text("")
    return sorted(marks)


def configure(project, plugins="[search, live-lab]", more=""):
    return project.write({"mkdocs.yml": CONFIG.replace("[search, live-lab]", plugins) + more})


def text(project, path="index.html"):
    return " ".join(project.page(path).article.get_text().split())


def notebook(*cells, language="python"):
    """A cell that starts with "md:" is Markdown. A dict is added to the cell before it."""
    made = []
    for cell in cells:
        if isinstance(cell, dict):
            made[-1] |= cell
        elif cell.startswith("md:"):
            made.append({"cell_type": "markdown", "metadata": {}, "source": cell[3:]})
        else:
            made.append(
                {"cell_type": "code", "metadata": {}, "source": cell, "outputs": [], "execution_count": None}
            )
    metadata = {"kernelspec": {"name": language, "display_name": language, "language": language}}
    return json.dumps({"cells": made, "metadata": metadata, "nbformat": 4, "nbformat_minor": 4}).encode()
