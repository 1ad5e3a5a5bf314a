"""Notebooks as pages, kept fresh by the engine."""

import json

import nbclient
import nbformat
import pytest

from tests.hosts.labs import FILES, MEAN, configure, notebook, ran, text
from tests.project import REPOSITORY, Project

STORED = {"outputs": [{"output_type": "stream", "name": "stdout", "text": "stored output"}]}
USES_THE_LAB = "from lab import helper, marks\nmarks.mark('notebook')\nprint('bonus', helper.bonus())"
PLOT = "import plotly.graph_objects as go\ngo.Figure(go.Bar(y=[1, 2])).show()"
RICH = notebook(
    "md:# A `rich` one\n\nInline $a^2 < b$, code `$x$`, {{ kept }}."
    "\n\n$$\\frac{1}{2}$$\n\n## Part\n\n## Part",
    USES_THE_LAB,
    STORED,
    f"from site_builder import results\n{MEAN}",
    f"{PLOT}\ngo.Figure(go.Bar(y=[3]))",
    "%matplotlib inline\nimport matplotlib.pyplot as plt\nplt.plot([1, 2]);",
    "from IPython.display import HTML, Math, clear_output\nprint('wi' + 'ped')\nclear_output(wait=True)\n"
    "display(HTML('<i>old</i>'), display_id=True).update(HTML('<i>new</i>'))\nMath('x^3')",
    "import warnings\nwarnings.warn('careful')\nprint('1%\\r100%', '<b>text</b>')",
    "{}['meant']",
    {"metadata": {"tags": ["raises-exception"]}},
    "1 / 0",
    {"metadata": {"tags": ["skip-execution"]}},
)


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("notebooks") / "project").write(FILES)
    options = "{execute: true, include_source: true, ignore: [raw.ipynb], execute_ignore: [slow.ipynb]}"
    configure(project, f"[search, live-lab, mkdocs-jupyter: {options}]", "exclude_docs: gone.ipynb\n").write(
        {
            "docs/rich.ipynb": b"\xef\xbb\xbf" + RICH,
            "docs/script.py": "# %%\nprint('from a', 'script')\n",
            "docs/r.ipynb": notebook("stop('no')", STORED, language="R"),
            **dict.fromkeys(
                ["docs/slow.ipynb", "docs/raw.ipynb", "docs/gone.ipynb"], notebook("1 / 0", STORED)
            ),
        }
    ).without_kaleido().build("--strict")
    return project


@pytest.fixture(scope="module")
def rich(built):
    return built.page("rich/index.html")


def test_each_kind_of_output_is_shown(rich):
    outputs = [output.get_text().strip() for output in rich.select(".jp-OutputArea-output")]
    assert {"bonus 100", "102.0", "new", "UserWarning: careful", "100% <b>text</b>"} <= set(outputs)
    assert "KeyError: 'meant'" in outputs
    assert not {"stored output", "wiped", "old"} & set(outputs)
    assert len(rich.select(".jp-OutputArea live-figure")) == 2
    assert len(rich.select('.jp-OutputArea img[src^="data:image/png"]')) == 1


def test_maths_is_typeset_and_the_rest_is_no_template(rich):
    assert len(rich.select("article math")) == 3
    assert "code $x$, {{ kept }}." in rich.article.get_text()


def test_the_title_and_the_toc_come_from_the_headings(rich):
    assert rich.title.get_text() == "A rich one - Test"
    anchors = {link["href"] for link in rich.select(".md-nav--secondary a")}
    assert anchors == {f"#{heading['id']}" for heading in rich.select("h2")}
    assert len(anchors) == 2


def test_styles_are_one_shared_file_and_nothing_comes_from_outside(built, rich):
    assert len(list(built.root.glob("site/assets/live-lab/notebook*.css"))) == 1
    assert len(str(rich)) < 200_000
    assert not rich.select('article style, script[src*="//"], link[href*="//"]')


def test_the_download_is_a_valid_notebook_with_fresh_outputs(built, rich):
    download = nbformat.read(built.root / "site/rich" / rich.select_one("a[download]")["href"], 4)
    nbformat.validate(download)
    assert download.cells[1].outputs[0].text == "bonus 100\n"
    assert str(built.root) not in json.dumps(download)


def test_the_options_of_mkdocs_jupyter_are_honoured(built):
    assert "stored output" in text(built, "slow/index.html")
    assert "stored output" in text(built, "r/index.html")
    assert "from a script" in text(built, "script/index.html")
    assert (built.root / "site/raw.ipynb").exists()
    assert not (built.root / "site/gone").exists()
    assert ran(built) == ["demo", "demo", "notebook"]


def test_a_notebook_runs_again_only_when_its_code_or_what_it_used_changes(project):
    configure(project, more="nav: [n.ipynb]\n").write(FILES | {"docs/index.md": ""})
    project.write({"docs/n.ipynb": notebook("md:Some prose", USES_THE_LAB, PLOT)}).without_kaleido().build()
    assert ran(project) == ["notebook"]

    project.root = project.root.rename(project.root.with_name("moved"))
    project.env |= {"PYTHONPROFILEIMPORTTIME": "1", "TERM": "another"}
    project.write({"notes.txt": "", "docs/more.md": ""})
    assert "nbconvert" not in project.build()
    project.replace("docs/n.ipynb", "Some prose", "Other words")
    project.build()
    assert ran(project) == []
    assert "Other words" in text(project, "n/index.html")

    project.replace("lab/helper.py", "100", "200")
    project.build()
    assert "bonus 200" in text(project, "n/index.html")


def test_a_failing_cell_or_a_damaged_file_fails_every_build(project):
    configure(project, more="nav: [n.ipynb, cut.ipynb]\n").write(FILES | {"docs/index.md": ""})
    project.write(
        {"docs/n.ipynb": notebook(USES_THE_LAB, "md:Text", "x = 0\n1 / x"), "docs/cut.ipynb": RICH[:99]}
    )
    for _ in range(2):
        log = project.failure()
        for part in (
            "n.ipynb",
            "code cell 2",
            "line 2",
            "1 / x",
            "ZeroDivisionError",
            "cut.ipynb: This is not",
        ):
            assert part in log
        assert ran(project) == ["notebook"]


def test_the_shipped_notebook_has_no_outputs_and_finds_the_lab_in_plain_jupyter():
    file = REPOSITORY / "docs/notebooks/build-a-specialist.ipynb"
    shipped = nbformat.read(file, 4)
    cells = [cell for cell in shipped.cells if cell.cell_type == "code"]
    assert not any(cell.outputs for cell in cells)
    shipped.cells = [
        cells[0],
        nbformat.v4.new_code_cell("print(groups(World())[HEAD].shape)"),
    ]  # trains nothing
    nbclient.execute(shipped, cwd=file.parent)
    assert shipped.cells[1].outputs[0].text == "(20, 2)\n"
