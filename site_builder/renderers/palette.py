"""A colour such as "blue", "ink" or "#0072b2", spelt for a page or for paper.

The shades are in live-lab.css alone, where a site's own styles can override them.
"""

import re
from functools import cache

from site_builder.renderers.html import assets

VARIABLE = re.compile(r"var\(--ll-(\w+)\)")
DECLARATION = re.compile(r"--ll-(\w+): (#\w+);")


def css_color(color: str) -> str:
    """The colour as CSS that follows the page's palette, light or dark."""
    return f"var(--ll-{color})" if color in shades() else color


def with_shades(css: str, is_dark: bool = False) -> str:
    """Text in which each of the palette's variables has become its shade."""
    return VARIABLE.sub(lambda found: shades(is_dark).get(found[1], found[0]), css)


@cache
def shades(is_dark: bool = False) -> dict[str, str]:
    light, _, dark = (assets.SOURCE / "live-lab.css").read_text("utf-8").partition("@media")
    return dict(DECLARATION.findall(dark if is_dark else light))
