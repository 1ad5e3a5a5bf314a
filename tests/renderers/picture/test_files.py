"""Figures as files that stand alone."""

import io
import json
import subprocess
import sys
from shutil import which

import matplotlib.figure
import plotly.graph_objects as go
import psutil
import pytest
from PIL import Image

from site_builder.data.values import Figure
from site_builder.errors import LabError
from site_builder.renderers.picture.files import chart_file
from site_builder.templating.functions.figure import figure
from tests.figures import SWEEP, new_page

needs_poppler = pytest.mark.skipif(not which("pdftoppm"), reason="poppler is not installed")


@pytest.fixture
def export(tmp_path):
    def file(format, *args, **options):
        page = new_page(tmp_path)
        return chart_file(figure(page, *args, **options), format, page.provider.memo)[1]

    return file


def poppler(tool, pdf, *args):
    return subprocess.run([tool, "-", *args], input=pdf, capture_output=True, check=True).stdout


def share_of(color, pdf):
    """How much of the page has about this colour."""
    image = Image.open(io.BytesIO(poppler("pdftoppm", pdf, "-png", "-r", "50"))).convert("RGB")
    counts = image.getcolors(10**6)
    near = (n for n, each in counts if max(abs(a - b) for a, b in zip(each, color, strict=True)) < 60)
    return sum(near) / (image.width * image.height)


@needs_poppler
def test_a_chart_s_pdf_has_its_words_in_embedded_fonts(export):
    labels = {"ap": r"Cost in $ & % of $\sigma^2$", "width": "Größe_1"}
    pdf = export("pdf", SWEEP, "width", "ap", "head", labels=labels, lines={"goal": 0.8})
    text = poppler("pdftotext", pdf, "-").decode()
    assert all(word in text for word in ("binary", "full", "goal", "Größe_1", "Cost in $ & % of", "0.9"))
    fonts = poppler("pdffonts", pdf).decode().splitlines()[2:]
    assert fonts and all("TrueType" in font and "yes yes" in font for font in fonts)


@needs_poppler
def test_a_formula_s_spaces_and_letters_beside_it_all_have_glyphs(export, caplog):
    labels = {"a": r"$\log_2 n \leq 3$", "b": "★ ☃ $x^2$"}
    pdf = export("pdf", [{"a": -2, "b": 1}, {"a": 2, "b": 2}], "a", "b", labels=labels)
    text = poppler("pdftotext", pdf, "-").decode()
    assert all(sign in text for sign in ("≤", "☃", "−2")) and not caplog.records


@pytest.mark.parametrize("format", ["pdf", "svg", "png"])
def test_a_file_is_the_same_each_time_whatever_matplotlib_s_settings(tmp_path, format):
    def drawn(folder):
        page = new_page(tmp_path / folder)
        return chart_file(figure(page, SWEEP, "width", "ap", kind="bar"), format, page.provider.memo)

    first = drawn("a")
    with matplotlib.rc_context({"text.usetex": True, "font.size": 30, "savefig.bbox": "tight"}):
        assert drawn("b") == first


@needs_poppler
@pytest.mark.parametrize("converter", ["vl_convert", "resvg_py"])
def test_a_matplotlib_figure_keeps_its_hatched_bars_in_a_pdf(export, monkeypatch, converter):
    pytest.importorskip(converter)
    if converter == "resvg_py":
        monkeypatch.setitem(sys.modules, "vl_convert", None)
    drawing = matplotlib.figure.Figure((3, 2))
    drawing.gca().bar([1, 2], [2, 3], hatch="/", color="#ff0000")
    assert share_of((255, 0, 0), export("pdf", drawing)) > 0.25


@needs_poppler
@pytest.mark.parametrize(("mode", "fill"), [("RGB", (128, 128, 128)), ("L", 128), ("I;16", 32896)])
def test_a_bitmap_keeps_its_shades_in_a_pdf(export, mode, fill):
    assert share_of((128, 128, 128), export("pdf", Image.new(mode, (200, 100), fill))) > 0.9


def test_an_svg_whose_labels_a_pdf_would_lose_is_refused(export):
    with pytest.raises(LabError, match="labels in HTML"):
        export("pdf", "<svg><foreignObject/></svg>")


def test_a_plotly_figure_needs_kaleido(export, monkeypatch):
    monkeypatch.setitem(sys.modules, "kaleido", None)
    with pytest.raises(LabError, match="pip install kaleido"):
        export("pdf", Figure({"data": []}))


@needs_poppler
def test_kaleido_draws_a_plotly_figure_in_the_site_s_colours(export):
    pytest.importorskip("kaleido")
    if not which("chromium"):
        pytest.skip("no Chromium")
    bars = go.Figure(go.Bar(x=["a"], y=[1]), {"xaxis_title": "Letter"})
    pdf = export("pdf", Figure(json.loads(bars.to_json())))
    assert "Letter" in poppler("pdftotext", pdf, "-").decode()
    assert share_of((0, 114, 178), pdf) > 0.3

    opened = set(psutil.Process().children())
    assert export("svg", Figure(json.loads(bars.to_json()))).startswith(b"<svg")
    assert opened and set(psutil.Process().children()) == opened  # one Chrome serves all figures
