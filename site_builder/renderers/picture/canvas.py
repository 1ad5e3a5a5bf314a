"""A matplotlib figure that is drawn on in a frame's pixels. Importing this imports matplotlib."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Rectangle
from matplotlib.transforms import Affine2D

from site_builder.renderers.layout import labels
from site_builder.renderers.layout.frame import Box
from site_builder.renderers.layout.labels import Note

ALIGNMENTS = {"start": "left", "middle": "center", "end": "right"}
BASELINE = 0.35  # how far below its middle a line's letters stand, in units of their size


@dataclass(frozen=True)
class Medium:
    """What differs between a picture for a page and one for paper."""

    points_per_pixel: float
    color: Callable[[str], str]  # matplotlib's colour for one of ours
    text: Callable[[str], str]  # what matplotlib is given for a line of a label
    rasterizes: bool = False  # whether the marks are a bitmap, which is smaller where they are many
    background: str = "none"
    text_scale: float = 1


class Canvas:
    def __init__(self, width: int, height: int, medium: Medium) -> None:
        self.width, self.height, self.medium = width, height, medium
        self.figure = Figure((self.points(width) / 72, self.points(height) / 72), facecolor=medium.background)
        self._pixels = Affine2D().scale(1 / width, -1 / height).translate(0, 1) + self.figure.transFigure

    def points(self, pixels: float) -> float:
        return pixels * self.medium.points_per_pixel

    def stroke(self, color: str, width: float, dashes: Sequence[float] = ()) -> dict[str, Any]:
        """The options of a matplotlib line, whose dashes are multiples of its width."""
        style = (0, [length / width for length in dashes]) if dashes else "-"
        return {"color": self.medium.color(color), "linewidth": self.points(width), "linestyle": style}

    def line(self, xs: Sequence[float], ys: Sequence[float], **options: Any) -> None:
        self.figure.add_artist(Line2D(xs, ys, transform=self._pixels, solid_capstyle="butt", **options))

    def fill(self, box: Box, color: str) -> None:
        look: dict[str, Any] = {"facecolor": self.medium.color(color), "linewidth": 0}
        self.figure.add_artist(Rectangle(box[:2], box.width, box.height, transform=self._pixels, **look))

    def write(self, note: Note) -> None:
        lines, angle = note.label.split("\n"), math.radians(note.angle)
        for index, line in enumerate(lines):
            down = note.size * ((index - (len(lines) - 1) / 2) * labels.LINE_HEIGHT + BASELINE)
            self.figure.text(
                note.x + down * math.sin(angle),
                note.y + down * math.cos(angle),
                self.medium.text(line),
                transform=self._pixels,
                color=self.medium.color(note.color),
                fontsize=self.points(note.size) * self.medium.text_scale,
                horizontalalignment=ALIGNMENTS[note.anchor],
                rotation=note.angle,
                rotation_mode="anchor",
            )

    def plot_area(self, box: Box) -> Any:
        """Bare matplotlib axes that fill a box."""
        across = (box.left / self.width, box.width / self.width)
        up = (1 - box.bottom / self.height, box.height / self.height)
        axes = self.figure.add_axes((across[0], up[0], across[1], up[1]), zorder=1)
        axes.set_axis_off()
        return axes
