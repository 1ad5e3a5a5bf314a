"""Pictures as results: what matplotlib, seaborn and PIL draw, and SVG, as the bytes of a file.

Libraries are known by their methods, so that none is imported for a value that is no picture.
"""

import base64
import hashlib
import io
import math
import struct
import sys
from dataclasses import dataclass, field
from typing import Any, Self

from site_builder.data import svg
from site_builder.errors import LabError

MOST_BYTES = 10_000_000
MOST_PIXELS = 25_000_000
MOST_SVG_BYTES = 1_000_000  # a plot of more shapes than this holds is smaller and quicker as a PNG
CSS_DPI = 96
PNG_MODES = ("1", "L", "LA", "P", "RGB", "RGBA", "I;16")


@dataclass(frozen=True)
class Picture:
    """An image file, and the size in pixels at which a page shows it."""

    format: str  # "svg", "png" or "jpeg"
    width: int
    height: int
    data: bytes = field(repr=False)
    description: str = ""  # what the picture says of itself, such as its title

    @property
    def file_name(self) -> str:
        """A name that changes only with the content."""
        return f"{hashlib.sha256(self.data).hexdigest()[:20]}.{self.format}"

    def to_json(self) -> dict[str, Any]:
        encoded = base64.b64encode(self.data).decode()
        size = {"width": self.width, "height": self.height}
        return {"format": self.format, **size, "description": self.description, "base64": encoded}

    @classmethod
    def from_json(cls, fields: dict[str, Any]) -> Self:
        data = base64.b64decode(fields["base64"])
        return cls(fields["format"], fields["width"], fields["height"], data, fields["description"])

    def __str__(self) -> str:
        return self.description or f"A picture of {self.width} by {self.height} pixels"


def as_picture(value: Any, what: str = "The picture") -> Picture | None:
    """The picture that a value draws, or None if it draws none. `what` names the value in an error."""
    if isinstance(value, Picture):
        return value
    picture = _drawn(value, what)
    if picture:
        _check_bytes(len(picture.data), what)
    return picture


def _drawn(value: Any, what: str) -> Picture | None:
    if isinstance(value, str):
        return _from_svg(value, what) if svg.is_svg(value) else None
    if figure := _matplotlib_figure(value):
        return _from_matplotlib(figure)
    if _is_instance(value, "PIL.Image", "Image"):
        return _from_pil(value, what)
    if hasattr(type(value), "_repr_svg_") and isinstance(text := value._repr_svg_(), str):
        return _from_svg(text, what)
    return None


def _is_instance(value: Any, module: str, name: str) -> bool:
    return module in sys.modules and isinstance(value, getattr(sys.modules[module], name))


def _check_bytes(size: int, what: str) -> None:
    if size > MOST_BYTES:
        raise LabError(
            f"{what} takes {size / 1e6:.1f} MB, over a picture's limit of {MOST_BYTES // 10**6} MB. "
            "Make it smaller."
        )


def _from_svg(text: str, what: str) -> Picture:
    _check_bytes(len(text), what)
    drawing = svg.read(text, what)
    return Picture("svg", drawing.width, drawing.height, drawing.data, drawing.title)


def _matplotlib_figure(value: Any) -> Any:
    """The figure behind a Figure, an Axes, an array of Axes or one of seaborn's grids and plots."""
    if "matplotlib.figure" not in sys.modules:
        return None
    if _is_instance(value, "seaborn.objects", "Plot"):
        figure = sys.modules["matplotlib.figure"].Figure()
        value.on(figure).plot()
        return figure
    if _is_instance(value, "numpy", "ndarray") and value.dtype == object and value.size:
        value = value.flat[0] if _is_instance(value.flat[0], "matplotlib.axes", "Axes") else None
    if _is_instance(value, "seaborn.axisgrid", "_BaseGrid"):
        return value.figure
    if _is_instance(value, "matplotlib.artist", "Artist") and value.figure is not None:
        return value.figure.figure  # the whole figure, also from inside a subfigure
    return None


def _from_matplotlib(figure: Any) -> Picture:
    description = _description(figure)
    drawing = _saved(figure, format="svg", metadata={"Date": None, "Creator": None})
    if len(drawing) <= MOST_SVG_BYTES:
        read = svg.read(drawing.decode(), "The figure")
        return Picture("svg", read.width, read.height, read.data, description)
    data = _saved(figure, format="png", metadata={"Software": None})
    width, height = struct.unpack(">II", data[16:24])
    return Picture("png", math.ceil(width / 2), math.ceil(height / 2), data, description)


def _saved(figure: Any, **options: Any) -> bytes:
    """The figure as a file that needs no fonts, and is the same each time."""
    import matplotlib

    file = io.BytesIO()
    with matplotlib.rc_context(
        {"svg.hashsalt": "live-lab", "svg.fonttype": "path", "svg.image_inline": True}
    ):
        figure.savefig(file, dpi=2 * CSS_DPI, bbox_inches="tight", **options)
    return file.getvalue()


def _description(figure: Any) -> str:
    """The titles of a matplotlib figure and what its axes show, as sentences."""
    parts = [figure.get_suptitle()]
    for axes in figure.axes:
        parts += [axes.get_title(side) for side in ("left", "center", "right")]
        parts.append(" against ".join(filter(None, (axes.get_ylabel(), axes.get_xlabel()))))
    return ". ".join(dict.fromkeys(filter(None, parts)))


def _from_pil(image: Any, what: str) -> Picture:
    from PIL import ImageOps

    if not 0 < image.width * image.height <= MOST_PIXELS:
        size = f"{image.width:,} by {image.height:,} pixels"
        raise LabError(f"{what} has {size}. A picture has from 1 to {MOST_PIXELS:,} in all. Resize it.")
    is_photograph = image.format in ("JPEG", "MPO")
    upright = ImageOps.exif_transpose(image)
    assert upright is not None
    if upright.mode not in PNG_MODES:
        upright = upright.convert("RGBA" if upright.mode[-1] in "Aa" else "RGB")
    file = io.BytesIO()  # neither format is given the EXIF data, which may say where a photograph was taken
    if is_photograph:
        upright.save(file, "jpeg", quality=92, comment=b"")
    else:
        upright.save(file, "png")
    return Picture("jpeg" if is_photograph else "png", upright.width, upright.height, file.getvalue())
