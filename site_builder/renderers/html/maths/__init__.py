"""LaTeX to MathML during the build, so that a formula needs no script."""

import re
from html import unescape

from site_builder.errors import LabError
from site_builder.renderers.html.markup import markup
from site_builder.renderers.html.maths.typesetter import Formula, typeset_together

# What pymdownx.arithmatex writes, with `generic: true` and without.
_FORMULA = re.compile(
    r"""<(?P<tag>span|div)\ class="arithmatex">
    (?: (?P<generic>[^<]*) | \s*<(?:span|div)\ class="MathJax_Preview">[^<]*</(?:span|div)>\s*
        <script\ type="math/tex[^"]*">(?P<script>.*?)</script>\s* )
    </(?P=tag)>""",
    re.VERBOSE | re.DOTALL,
)
_DELIMITED = re.compile(r"\s*(?:\\[(\[]|\$\$?)(.*?)(?:\\[)\]]|\$\$?)\s*", re.DOTALL)


def typeset(html: str) -> str:
    """Typesets a page's formulas. A faulty one shows its error, which the pipeline has reported already."""
    formulas = [_formula(found) for found in _FORMULA.finditer(html)]
    outcomes = iter(typeset_together(formulas))

    def swap(_: re.Match[str]) -> str:
        outcome = next(outcomes)
        return markup("status/error.html", error=outcome) if isinstance(outcome, LabError) else outcome

    return _FORMULA.sub(swap, html)


def mathml(latex: str, block: bool) -> str:
    """The HTML of a formula that stands alone, as in a figure's label."""
    [outcome] = typeset_together([Formula(latex, block)])
    if isinstance(outcome, LabError):
        raise outcome
    return outcome


def undelimited(formula: str) -> str:
    return found[1] if (found := _DELIMITED.fullmatch(formula)) else formula


def _formula(found: re.Match[str]) -> Formula:
    escaped = found["script"] or undelimited(found["generic"] or "")
    latex = re.sub(r"&(lt|gt|amp|quot);", lambda entity: unescape(entity[0]), escaped)
    return Formula(latex, is_block=found["tag"] == "div")
