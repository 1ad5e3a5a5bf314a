"""Which colour and marker a series gets. The shades, light and dark, are in live-lab.css."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from itertools import chain, count
from typing import Any

from site_builder.errors import LabError, suggest

PALETTE = ("blue", "orange", "green", "red", "purple", "sky", "gold", "grey")
SYMBOLS = ("circle", "square", "diamond", "triangle-up", "triangle-down", "x", "star", "cross")


@dataclass(frozen=True)
class Style:
    color: str
    symbol: str


def styles(values: Iterable[Any], pinned: Mapping[Any, str]) -> dict[Any, Style]:
    """Pinned values keep their colours. The others take the colours that are left, in order."""
    pins = {str(name): color for name, color in pinned.items()}
    series = list(dict.fromkeys(values))
    taken = [pins[str(value)] for value in series if str(value) in pins]
    free = chain((i for i, color in enumerate(PALETTE) if color not in taken), count(len(PALETTE)))
    return {value: style(pins[str(value)]) if str(value) in pins else _nth(next(free)) for value in series}


def style(color: str) -> Style:
    if color in PALETTE:
        return _nth(PALETTE.index(color))
    if not re.fullmatch(r"#([0-9a-fA-F]{3}){1,2}", str(color)):
        raise LabError(
            f'colors: {color!r} is not of the palette, nor like "#0072b2".{suggest(str(color), PALETTE)}'
        )
    return Style(color, SYMBOLS[int(color[1:], 16) % len(SYMBOLS)])


def _nth(n: int) -> Style:
    """Each time that the colours run out the shapes shift by one, so 64 series differ."""
    lap, place = divmod(n, len(PALETTE))
    return Style(f"var(--ll-{PALETTE[place]})", SYMBOLS[(place + lap) % len(SYMBOLS)])
