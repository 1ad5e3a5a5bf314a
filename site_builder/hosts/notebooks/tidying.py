"""Fits mkdocs-jupyter's HTML into a site: shared styles, typeset maths, a table of contents."""

import re
from collections.abc import Callable
from html import unescape
from typing import Any

from markdown.extensions.toc import nest_toc_tokens, unique

from site_builder.errors import LabError
from site_builder.renderers.html.maths.typesetter import Formula, typeset_together

BODY = '<div class="jupyter-wrapper">'
STYLE = re.compile(r"<style[^>]*>(.*?)</style>", re.DOTALL)
SCRIPT = re.compile(r"<script.*?</script>", re.DOTALL)
FOR_MATHJAX = re.compile(r'mathjax|src=""', re.IGNORECASE)
FORMULA = re.compile(r'<code class="ll-latex( ll-block)?">([^<]*)</code>')
HEADING = re.compile(r'<h([1-6]) id="([^"]*)">(.*?)<a class="anchor-link" href="[^"]*">', re.DOTALL)


def split(html: str) -> tuple[str, str]:
    """The styles, which are the same for all notebooks, and the rest."""
    head, _, body = html.partition(BODY)
    if body.rstrip().endswith("</style>"):  # a second copy
        body = body.rpartition("<style>")[0]
    scripts = [script for script in SCRIPT.findall(head) if _is_needed(script, body)]
    return "\n".join(STYLE.findall(head)), "".join([*scripts, BODY, body])


def _is_needed(script: str, body: str) -> bool:
    """Maths is typeset in the build. Mermaid comes from a CDN, so only a page with a diagram asks for it."""
    if "mermaid" in script.lower():
        return "jp-Mermaid" in body
    return not FOR_MATHJAX.search(script)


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
