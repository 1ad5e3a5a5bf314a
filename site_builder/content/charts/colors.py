"""Which colour and marker a series gets, and the colours of a heat map.

A colour is a name of the palette, whose light and dark shades are in live-lab.css, or is like "#0072b2".
"""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from itertools import chain, count
from typing import Any

from site_builder.errors import LabError, suggest

PALETTE = ("blue", "orange", "green", "red", "purple", "sky", "gold", "grey")
SYMBOLS = ("circle", "square", "diamond", "triangle-up", "triangle-down", "x", "star", "cross")
# Viridis, whose lightness rises evenly, so that it also reads in grey and to colour-blind readers.
HEAT = ("#440154", "#472d7b", "#3b528b", "#2c728e", "#21918c", "#28ae80", "#5ec962", "#addc30", "#fde725")


@dataclass(frozen=True)
class Style:
    color: str
    symbol: str


def styles(values: Iterable[Any], pinned: Mapping[Any, str]) -> dict[Any, Style]:
    """Pinned values keep their colours. The others take the colours that are left, in order."""
    pins = {value: _pin(value, pinned) for value in values}
    taken = list(pins.values())
    free = chain((i for i, color in enumerate(PALETTE) if color not in taken), count(len(PALETTE)))
    return {value: style(pin) if pin else _nth(next(free)) for value, pin in pins.items()}


def style(color: str) -> Style:
    if color in PALETTE:
        return _nth(PALETTE.index(color))
    if not re.fullmatch(r"#([0-9a-fA-F]{3}){1,2}", str(color)):
        raise LabError(
            f'colors: {color!r} is not of the palette, nor like "#0072b2".{suggest(str(color), PALETTE)}'
        )
    return Style(color, SYMBOLS[int(color[1:], 16) % len(SYMBOLS)])


def heat_color(share: float) -> str:
    """The colour that lies this far along the scale, from 0 to 1."""
    position = share * (len(HEAT) - 1)
    index = min(int(position), len(HEAT) - 2)
    below, above = (bytes.fromhex(color[1:]) for color in HEAT[index : index + 2])
    mixed = (round(a + (b - a) * (position - index)) for a, b in zip(below, above, strict=True))
    return f"#{bytes(mixed).hex()}"


def text_color_on_heat(share: float) -> str:
    """White or black, whichever has a contrast of 4.5 or more with the colour at this share."""
    return "#ffffff" if share < 0.43 else "#000000"


def _pin(value: Any, pinned: Mapping[Any, str]) -> str | None:
    """A value is pinned as itself or as its text. Among parameters, None has become its text already."""
    return pinned.get(value) or pinned.get(None if value == "None" else str(value))


def _nth(n: int) -> Style:
    """Each time that the colours run out the shapes shift by one, so 64 series differ."""
    lap, place = divmod(n, len(PALETTE))
    return Style(PALETTE[place], SYMBOLS[(place + lap) % len(SYMBOLS)])
