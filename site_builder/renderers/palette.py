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
    return f"var(--ll-{color})" if color in light_shades() else color


def on_paper(css: str) -> str:
    """Text in which each of the palette's variables has become its light shade."""
    return VARIABLE.sub(lambda found: light_shades().get(found[1], found[0]), css)


@cache
def light_shades() -> dict[str, str]:
    styles = (assets.SOURCE / "live-lab.css").read_text("utf-8")
    light_part = styles.partition("@media")[0]
    return dict(DECLARATION.findall(light_part))
