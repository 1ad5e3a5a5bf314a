"""Checks a page's formulas before Markdown runs, while their errors can still be given a line."""

import re

from site_builder.errors import LabError
from site_builder.renderers.html.maths import undelimited
from site_builder.renderers.html.maths.typesetter import Formula, typeset_together
from site_builder.templating.language.scanner import scan
from site_builder.templating.printer import Printer
from site_builder.templating.tokens import Place

MAY_HOLD_MATHS = re.compile(r"\$|\\[(\[]|\\begin")


def check(markdown: str, sources: dict[str, str], printer: Printer) -> str:
    """Swaps each faulty formula for its error. `sources` holds the page and its includes, as saved."""
    spans = [span for span in scan(markdown) if span.kind == "maths"]
    written = [markdown[span.start : span.end] for span in spans]
    outcomes = typeset_together([_formula(text) for text in written])
    parts, position = [], 0
    for span, text, outcome in zip(spans, written, outcomes, strict=True):
        if isinstance(outcome, LabError):
            printer.report(LabError(outcome.message, *_place(text, sources)))
            parts += [markdown[position : span.start], printer.new_errors()]
            position = span.end
    return "".join([*parts, markdown[position:]])


def _formula(written: str) -> Formula:
    unquoted = re.sub(r"\n[> ]*", "\n", written)
    return Formula(undelimited(unquoted), is_block=written.startswith(("$$", r"\[", r"\begin")))


def _place(formula: str, sources: dict[str, str]) -> Place:
    """Where the formula is written. If values were put into it, only its macros are found as they are."""
    whole = r"[\s>]+".join(map(re.escape, formula.split()))
    macros = ".*".join(map(re.escape, re.findall(r"\\\w+", formula)))
    for pattern in (whole, macros):
        for name, text in sources.items():
            if found := re.search(pattern, text):
                line = text.count("\n", 0, found.start()) + 1
                return name, line
    return next(iter(sources)), 1
