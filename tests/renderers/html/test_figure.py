import io
import json
import subprocess
import sys

import numpy as np
import plotly.graph_objects as go
import pytest
from bs4 import BeautifulSoup
from PIL import Image

from site_builder.data.values import Figure
from site_builder.renderers.html.dispatch import to_html
from site_builder.renderers.html.search import searchable
from site_builder.templating.functions.figure import figure
from tests.figures import SWEEP, new_page
from tests.project import REPOSITORY


@pytest.fixture
def page(tmp_path):
    return new_page(tmp_path, preview=True)


@pytest.fixture
def soup(page):
    return lambda *args, **options: rendered(page, *args, **options)


def rendered(page, *args, **options):
    return BeautifulSoup(to_html(figure(page, *args, **options), page.output), "html.parser")


def spec(html):
    return json.loads(html.find("live-figure")["data-spec"])


def cells(html):
    return [[cell.get_text() for cell in row.select("th, td")] for row in html.select("tr")]


def test_a_figure_has_a_title_a_caption_a_text_alternative_and_a_table(page, soup):
    html = soup(SWEEP, "params", "ap", "head", labels={"ap": "AP"}, lines={"teacher": 0.99})
    assert html.select_one(".ll-figure-title").get_text() == "A sweep"
    assert "AP against params, by head. Mean ± standard deviation over 2 seeds." in html.figcaption.get_text()
    assert "binary: 0.610 at 200 to 0.910 at 800" in html.find("live-figure")["aria-label"]
    assert cells(html)[:2] == [["head", "width", "params", "AP"], ["binary", "2", "200", "0.610 ± 0.010"]]
    assert "0.610 ± 0.010" in page.numbers.values()
    assert BeautifulSoup(searchable(str(html)), "html.parser").table is None


def test_latex_is_raw_nowhere(tmp_path):
    html = rendered(new_page(tmp_path), SWEEP, "width", "ap", labels={"ap": r"$\sigma^2$"}, title=r"On $\mu$")
    assert html.select(".ll-figure-title math") and html.select("figcaption math")
    assert "σ²" in html.find("live-figure")["aria-label"]
    assert "sigma" not in html.get_text() + json.dumps(spec(html))


def test_a_caption_takes_a_formula_of_several_lines(soup):
    html = soup(SWEEP, "width", "ap", caption=r"With $\begin{pmatrix} a \\ b \end{pmatrix}$.")
    assert len(html.select("figcaption mtr")) == 2


def test_the_preview_skips_pictures_and_a_build_has_one_for_each_width(soup, tmp_path):
    assert not soup(SWEEP, "width", "ap").select("svg")
    pictures = rendered(new_page(tmp_path), SWEEP, "width", "ap", "head").select("svg")
    assert ["binary" in picture.get_text() for picture in pictures] == [True, True]


def test_a_kept_picture_needs_no_heavy_library(tmp_path):
    rendered(new_page(tmp_path), SWEEP, "width", "ap")
    code = (
        "import sys, pathlib; from tests.figures import *;"
        "from site_builder.renderers.html.dispatch import to_html;"
        "from site_builder.templating.functions.figure import figure;"
        "page = new_page(pathlib.Path(sys.argv[1]));"
        "assert '<svg' in to_html(figure(page, SWEEP, 'width', 'ap'), page.output);"
        "assert all(path.is_file() for path in page.files.values()) and page.files;"
        "assert not {'matplotlib', 'plotly', 'numpy', 'pandas', 'babel'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code, tmp_path], cwd=REPOSITORY, check=True)


def test_many_points_are_a_bitmap_beside_the_page(tmp_path):
    page = new_page(tmp_path)
    rows = [{"a": n * 7919 % 6007, "b": n} for n in range(6000)]
    images = rendered(page, rows, "a", "b", kind="scatter").select("svg image")
    assert len(images) == 2
    assert all(page.files[image["xlink:href"]].startswith(b"\x89PNG") for image in images)


def test_a_picture_is_a_file_with_its_size_and_words(page, soup):
    html = soup(Image.new("L", (8, 4)), caption="A digit.")
    assert (html.img["width"], html.img["height"], html.img["alt"]) == ("96", "48", "A digit.")
    assert Image.open(io.BytesIO(page.files[html.img["src"]])).size == (8, 4)
    assert not html.select("button, live-figure") and len(page.files) == 1
    assert soup('<svg width="9" height="9"><title>Dot</title></svg>').img["alt"] == "Dot"


def test_a_plotly_figure_is_read_back_from_its_typed_arrays(soup):
    heatmap = go.Figure(go.Heatmap(z=np.array([[1.5, 2], [3, 4]]), x=["a", "b"], y=np.array([10, 300])))
    heatmap.update_layout(title="Heat", xaxis_title="Letter", height=300)
    assert "bdata" in heatmap.to_json()
    html = soup(Figure(json.loads(heatmap.to_json())))
    assert cells(html)[:4] == [
        ["Letter", "y", "z"],
        ["a", "10", "1.5"],
        ["b", "10", "2.0"],
        ["a", "300", "3.0"],
    ]
    assert html.select_one(".ll-figure-title").get_text() == "Heat"
    assert spec(html)["sizes"]["wide"]["layout"]["height"] == 300
    assert "#E5ECF6" not in str(html)


def test_plotly_traces_take_the_site_s_colours_unless_they_chose_one(soup):
    traces = [{"name": "pinned", "line": {"color": "#636EFA"}}, {"name": "free"}, {"line": {"color": "pink"}}]
    colors = [trace["line"]["color"] for trace in spec(soup(Figure({"data": traces})))["data"]]
    assert colors == ["var(--ll-red)", "var(--ll-blue)", "pink"]


def test_a_large_figure_shows_its_first_rows_and_says_so(soup):
    html = soup(Figure({"data": [{"x": list(range(2000)), "y": list(range(2000))}]}))
    assert len(html.select("tbody tr")) == 500
    assert "first 500 rows" in html.get_text()
