"""Fits mkdocs-jupyter's HTML into a site: shared styles, typeset maths, a table of contents."""

import re
from collections.abc import Callable
from html import unescape
from typing import Any

from markdown.extensions.toc import nest_toc_tokens, unique

from site_builder.errors import LabError
from site_builder.renderers.html.markup import markup
from site_builder.renderers.html.maths.typesetter import Formula, typeset_together

BODY = '<div class="jupyter-wrapper">'
STYLE = re.compile(r"<style[^>]*>(.*?)</style>", re.DOTALL)
SCRIPT = re.compile(r"<script.*?</script>", re.DOTALL)
DIAGRAM = re.compile(r'<div class="jp-Mermaid"><pre class="mermaid">(.*?)</pre></div>', re.DOTALL)
NOT_NEEDED = re.compile(r'mathjax|mermaid|src=""', re.IGNORECASE)
FORMULA = re.compile(r'<code class="ll-latex( ll-block)?">([^<]*)</code>')
HEADING = re.compile(r'<h([1-6]) id="([^"]*)">(.*?)<a class="anchor-link" href="[^"]*">', re.DOTALL)


def split(html: str) -> tuple[str, str]:
    """The styles, which are the same for all notebooks, and the rest."""
    head, _, body = html.partition(BODY)
    if body.rstrip().endswith("</style>"):  # a second copy
        body = body.rpartition("<style>")[0]
    scripts = [script for script in SCRIPT.findall(head) if not NOT_NEEDED.search(script)]
    return "\n".join(STYLE.findall(head)), "".join([*scripts, BODY, body])


def with_plain_diagrams(html: str) -> str:
    """As SuperFences writes Mermaid's code. Material draws that, and any other theme shows it as text."""
    return DIAGRAM.sub(lambda found: markup("notebook/diagram.html", code=unescape(found[1]).strip()), html)


def typeset(html: str, notify: Callable[[str], None]) -> str:
    """Jupyter knows more LaTeX than we do, so a formula that cannot be typeset stays as its source."""
    formulas = [Formula(unescape(found[2]), is_block=bool(found[1])) for found in FORMULA.finditer(html)]
    outcomes = iter(typeset_together(formulas))

    def swap(found: re.Match[str]) -> str:
        outcome = next(outcomes)
        if isinstance(outcome, LabError):
            notify(str(outcome))
            return found[0]
        return outcome

    return FORMULA.sub(swap, html)


def with_toc(html: str, depth: int) -> tuple[str, list[Any]]:
    """Gives repeated headings ids of their own, and lists all headings as Python-Markdown does."""
    headings: list[Any] = []
    taken: set[str] = set()

    def visit(found: re.Match[str]) -> str:
        level, anchor = int(found[1]), unique(found[2], taken)
        if level <= depth:
            headings.append({"level": level, "id": anchor, "name": re.sub("<[^>]*>", "", found[3])})
        heading = found[0].replace(f'id="{found[2]}"', f'id="{anchor}"')
        return heading.replace(f'"#{found[2]}"', f'"#{anchor}"')

    return HEADING.sub(visit, html), nest_toc_tokens(headings)
