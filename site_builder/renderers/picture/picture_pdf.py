"""A picture that the lab made as a PDF, at the size that it has in a page."""

import io
import math
from importlib.util import find_spec
from pathlib import Path

import matplotlib.style
from matplotlib.figure import Figure
from PIL import Image
lazy import resvg_py
lazy import vl_convert

from site_builder.data.pictures import CSS_DPI, MOST_PIXELS, Picture
from site_builder.errors import LabError
from site_builder.renderers.picture.saving import METADATA

PRINT_DPI = 600


def picture_pdf(picture: Picture) -> bytes:
    """An SVG stays a drawing where vl-convert is installed. Otherwise it becomes a fine bitmap."""
    if picture.format != "svg":
        return _bitmap_pdf(picture, picture.data)
    drawing = picture.data.decode()
    if "<foreignObject" in drawing and "<switch" not in drawing:
        raise LabError("This SVG has labels in HTML, which a PDF cannot show. Draw them as <text> elements.")
    if find_spec("vl_convert"):
        return vl_convert.svg_to_pdf(drawing)
    return _bitmap_pdf(picture, _as_png(picture))


def _as_png(picture: Picture) -> bytes:
    zoom = min(PRINT_DPI / CSS_DPI, math.sqrt(MOST_PIXELS / (picture.width * picture.height)))
    fonts = Path(matplotlib.get_data_path(), "fonts", "ttf")  # so that text shows on a machine without fonts
    return resvg_py.svg_to_bytes(
        picture.data.decode(),
        zoom=zoom,
        dpi=CSS_DPI,
        font_dirs=[str(fonts)],
        font_family="DejaVu Sans",
        serif_family="DejaVu Serif",
        sans_serif_family="DejaVu Sans",
        monospace_family="DejaVu Sans Mono",
    )


def _bitmap_pdf(picture: Picture, bitmap: bytes) -> bytes:
    """Every pixel is kept as it is, which PIL's own PDFs do not do."""
    image, file = Image.open(io.BytesIO(bitmap)), io.BytesIO()
    pixels = image.point(lambda level: level / 257) if image.mode == "I;16" else image
    with matplotlib.style.context("default"):
        figure = Figure((picture.width / CSS_DPI, picture.height / CSS_DPI))
        axes = figure.add_axes((0, 0, 1, 1))
        axes.set_axis_off()
        axes.imshow(pixels.convert("RGBA"), interpolation="none", aspect="auto")
        figure.savefig(file, format="pdf", metadata=METADATA["pdf"])
    return file.getvalue()
