"""Cells behave as in Jupyter, and their outputs and links reach the page."""

import sys

import nbformat
import pytest

from tests.hosts.labs import FILES, configure, notebook, ran, text
from tests.project import Project

CHILD = "subprocess.run([sys.executable, '-c', {!r}]{});"
CELLS = {
    "shell": (
        "import asyncio, faulthandler, logging, os, subprocess, sys, threading\n"
        "print(type(get_ipython()).__name__, type(get_ipython().kernel).__name__)",
        "ZMQInteractiveShell IPythonKernel",
    ),
    "a child, in order": (
        "print('one', end=' ')\n" + CHILD.format("print('two')", "") + "\nprint('three')",
        "one two three",
    ),
    "a child's errors": (CHILD.format("raise SystemExit('oh')", ""), "oh"),
    "a stream handed to a child": (CHILD.format("print('handed')", ", stdout=sys.stdout"), "handed"),
    "more than a pipe holds": (CHILD.format("print('x' * 200_000 + '\\rlast')", ""), "last"),
    "descriptors": (
        "faulthandler.enable()\nos.write(sys.stdout.fileno(), 'é '.encode())\nsys.stdout.buffer.write(b'b');",
        "é b",
    ),
    "logging": ("logging.warning('logged')", "WARNING:root:logged"),
    "a thread": ("t = threading.Thread(target=print, args=['thread']); t.start(); t.join()", "thread"),
    "capture": ("%%capture caught\nprint('caught')", ""),
    "captured": ("caught.stdout.upper().strip()", "'CAUGHT'"),
    "a task starts": ("task = asyncio.get_running_loop().create_task(asyncio.sleep(0.01, 'woke'))", ""),
    "and ends a cell later": ("await task", "'woke'"),
    "no keyboard": (
        "try:\n    input()\nexcept Exception as e:\n    print(type(e).__name__)",
        "StdinNotImplementedError",
    ),
    "a display": ("handle = display('early', display_id=True)", "'late'"),
    "updated a cell later": ("handle.update('late')", ""),
    "text between displays": ("print(1)\ndisplay(2)\nprint(3)", "1 2 3"),
}
if sys.platform == "linux":
    CELLS["a fork"] = (
        "import multiprocessing\n"
        "p = multiprocessing.get_context('fork').Process(target=print, args=['forked']); p.start(); p.join()",
        "forked",
    )
    CELLS["a shell's redirection"] = ("os.system('echo a; echo b > /dev/stdout');", "a b")

ANIMATION = (
    "import plotly.graph_objects as go, plotly.io as pio\n"
    "figure = go.Figure(go.Bar(y=[1]), frames=[go.Frame(data=go.Bar(y=[2]), name='second frame')])\n"
    "figure"
)
PLOTS = notebook(
    ANIMATION,
    "pio.renderers.default = 'notebook'\nfigure.show()",
    "figure.show(renderer='notebook_connected')",
    "figure.show(renderer='colab')",
    "from IPython.display import HTML\nHTML('<b>Beside it</b>' + figure.to_html(full_html=False))",
)
WIDGETS = notebook(
    "md:```mermaid\ngraph LR; A-->B\n```",
    "import ipywidgets\nslider, out = ipywidgets.IntSlider(1), ipywidgets.Output()\ndisplay(slider, out)",
    "slider.value = 7\nwith out:\n    print('in the', 'widget')",
    "label = ipywidgets.Label('first')\ndisplay(ipywidgets.HBox([label, ipywidgets.IntProgress()]))",
    "label.value = '<last>'",
)
LINKS = notebook(
    "md:![dot](<a dot.svg>) [home](../index.md#home) [plots](../plots.ipynb) [by its URL](../../kernel/)"
    " [far](https://example.org/a.md) <img src='a dot.svg'> `<a href=\"../index.md\">`",
    "open('made.svg', 'w').write('<svg/>')\n"
    "from IPython.display import HTML\nHTML('<video src=\"made.svg\"></video>')",
)


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("kernel") / "project")
    configure(project, more="nav: [index.md, kernel.ipynb, plots.ipynb, widgets.ipynb, part/links.ipynb]\n")
    project.write(
        {
            "docs/kernel.ipynb": notebook(*(code for code, _ in CELLS.values())),
            "docs/plots.ipynb": PLOTS,
            "docs/widgets.ipynb": WIDGETS,
            "docs/part/links.ipynb": LINKS,
            "docs/part/a dot.svg": "<svg/>",
        }
    ).without_kaleido().build("--strict")
    return project


@pytest.mark.parametrize("name", CELLS)
def test_a_cell_shows_what_jupyter_would(built, name):
    cell = built.page("kernel/index.html").select(".jp-CodeCell .jp-CodeCell")[list(CELLS).index(name)]
    shown = " ".join(output.get_text() for output in cell.select(".jp-OutputArea-output"))
    assert " ".join(shown.split()) == CELLS[name][1]


def test_plotly_is_drawn_by_the_sites_script_whatever_the_renderer(built):
    page = built.page("plots/index.html")
    figures = page.select("live-figure")
    assert len(figures) == 5
    assert all("second frame" in str(figure) for figure in figures)
    assert "Beside it" in page.select(".jp-OutputArea-output")[-1].get_text()
    assert len(str(page)) < 200_000
    assert "cdn.plot.ly" not in str(page) and not page.select('script[src*="//"]')


def test_widgets_show_what_they_last_held_and_the_download_keeps_their_state(built):
    page = built.page("widgets/index.html")
    outputs = [" ".join(output.get_text().split()) for output in page.select(".jp-OutputArea-output")]
    assert outputs == ["IntSlider(value=1)", "in the widget", "<last>"]
    assert "html-manager" not in str(page)
    download = nbformat.read(built.root / "site/widgets/widgets.ipynb", 4)
    nbformat.validate(download)
    (saved,) = download.metadata.widgets.values()
    assert {model.model_name: model.state.get("value") for model in saved.state.values()}[
        "IntSliderModel"
    ] == 7


def test_a_diagram_is_left_for_the_theme_to_draw(built):
    assert built.page("widgets/index.html").select_one("pre.mermaid > code").text == "graph LR; A-->B"


def test_links_lead_from_the_notebooks_file(built):
    article = built.page("part/links/index.html").article
    assert {link.text: link["href"] for link in article.select(".jp-RenderedMarkdown a")} == {
        "home": "../../#home",
        "plots": "../../plots/",
        "by its URL": "../../kernel/",
        "far": "https://example.org/a.md",
    }
    assert [each["src"] for each in article.select("img, video")] == [*["../a%20dot.svg"] * 2, "../made.svg"]
    assert (built.root / "site/part/made.svg").exists()
    assert '<a href="../index.md">' in article.get_text()


def test_under_the_monorepo_plugin_a_notebook_runs_once_and_in_its_own_folder(project):
    cell = "from lab import marks\nmarks.mark('notebook')\nprint('read', open('../input.txt').read())"
    configure(project, "[monorepo, live-lab]", "nav: [n.ipynb, Part: '!include part/mkdocs.yml']\n")
    project.write(FILES | {"docs/index.md": "", "part/mkdocs.yml": "site_name: part\nnav: [n.ipynb]\n"})
    project.write({"input.txt": "top", "part/input.txt": "part"})
    project.write(dict.fromkeys(["docs/n.ipynb", "part/docs/n.ipynb"], notebook(cell))).build()
    assert ran(project) == ["notebook", "notebook"]
    project.build()
    assert ran(project) == []
    assert "read top" in text(project, "n/index.html") and "read part" in text(project, "part/n/index.html")
