import io
import json

import numpy as np
import pytest
from matplotlib.figure import Figure
from PIL import Image

from site_builder.data import pictures
from site_builder.data.pictures import Picture, as_picture
from site_builder.errors import LabError


def peak():
    figure = Figure(figsize=(4, 3))
    figure.gca().plot([1, 3, 2])
    figure.gca().set(title="A peak", xlabel="Step", ylabel="Height")
    return figure


def test_a_matplotlib_figure_gives_the_same_file_each_time_and_describes_itself():
    picture = as_picture(peak())
    assert (picture.format, str(picture)) == ("svg", "A peak. Height against Step")
    assert 300 < picture.width < 450
    assert as_picture(peak().gca()) == picture
    assert Picture.from_json(json.loads(json.dumps(picture.to_json()))) == picture


def test_an_array_of_axes_and_seaborn_s_plots_are_their_figure():
    objects = pytest.importorskip("seaborn.objects")
    import seaborn

    data = {"a": [1, 2], "b": [3, 4]}
    assert as_picture(Figure().subplots(1, 2)).format == "svg"
    assert str(as_picture(seaborn.relplot(data, x="a", y="b"))) == "b against a"
    assert str(as_picture(objects.Plot(data, x="a", y="b").add(objects.Dot()))) == "b against a"


def test_a_plot_of_very_many_shapes_becomes_a_sharp_png(monkeypatch):
    monkeypatch.setattr(pictures, "MOST_SVG_BYTES", 100)
    picture = as_picture(peak())
    assert Image.open(io.BytesIO(picture.data)).width == pytest.approx(2 * picture.width, abs=1)


@pytest.mark.parametrize("mode", ["1", "L", "P", "RGBA", "CMYK", "F"])
def test_a_pil_image_of_any_mode_is_a_png(mode):
    picture = as_picture(Image.new(mode, (8, 6)))
    assert (picture.format, Image.open(io.BytesIO(picture.data)).size) == ("png", (8, 6))


def test_a_photograph_is_turned_upright_and_loses_its_exif_data():
    exif, file = Image.Exif(), io.BytesIO()
    exif.update({0x0112: 6, 0x013B: "A secret name"})
    Image.new("RGB", (8, 6)).save(file, "jpeg", exif=exif)
    picture = as_picture(Image.open(file))
    assert (picture.format, picture.width, picture.height) == ("jpeg", 6, 8)
    assert b"secret" not in picture.data


@pytest.mark.parametrize(
    ("text", "size"),
    [
        ('<svg width="30" height="20"></svg>', (30, 20)),
        ('\ufeff<?xml version="1.0"?>\r\n<!-- x -->\n<svg viewBox="-5,0,40,10" width="100%"/>', (40, 10)),
        ('<!DOCTYPE svg>\n<svg viewBox="0 0 40 10" width="1in"/>', (96, 24)),
    ],
)
def test_svg_has_the_size_that_a_browser_gives_it(text, size):
    picture = as_picture(text)
    assert (picture.width, picture.height) == size
    assert b'xmlns="http://www.w3.org/2000/svg"' in picture.data


def test_svg_keeps_what_draws_and_loses_what_runs():
    picture = as_picture("""<svg xmlns:x="http://www.w3.org/1999/xlink" onload="run()"><title>Dot</title>
        <script>run()</script><a x:href="javascript:run()"><circle id="dot" r="4" onclick="run()"/></a>
        <a><set attributeName="x:href" to="javascript:run()"/></a><use x:href="#dot"/>
        <foreignObject><p xmlns="http://www.w3.org/1999/xhtml">Words<iframe srcdoc="run()"/></p>
        </foreignObject></svg>""")
    assert b"run()" not in picture.data
    assert all(part in picture.data for part in (b"<circle", b'<use href="#dot"', b"Words"))
    assert str(picture) == "Dot"


def test_other_values_are_no_pictures():
    assert [as_picture(value) for value in ("<b>svg</b>", 1, np.zeros((2, 2)), [peak])] == [None] * 4


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: "<svg><g></svg>", "not well-formed SVG: mismatched tag: line 1"),
        (lambda: "<svg>" + " " * 10**7 + "</svg>", "limit of 10 MB"),
        (lambda: Image.new("1", (6000, 6000)), "6,000 by 6,000 pixels"),
    ],
)
def test_a_broken_or_huge_picture_is_refused(make, message):
    with pytest.raises(LabError, match=message):
        as_picture(make())
