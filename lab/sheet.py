"""Many small images as one picture."""

import numpy as np
from numpy.typing import NDArray
from PIL import Image

GAP = 2  # between two images, in their own pixels


def contact_sheet(images: NDArray[np.uint8], zoom: int) -> Image.Image:
    """Lays out (rows, columns, side, side) images, grey or with a last axis of RGB."""
    rows, columns, side = images.shape[:3]
    size, gap = side * zoom, GAP * zoom
    pitch = size + gap
    sheet = Image.new("RGBA", (columns * pitch + gap, rows * pitch + gap))
    for row, column in np.ndindex(rows, columns):
        tile = Image.fromarray(images[row, column])
        enlarged = tile.resize((size, size), Image.Resampling.NEAREST)
        sheet.paste(enlarged, (column * pitch + gap, row * pitch + gap))
    return sheet
