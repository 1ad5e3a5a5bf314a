"""Checks a page's formulas before Markdown runs, while their errors can still be given a line."""

import re

from site_builder.errors import LabError
from site_builder.renderers.html.maths import mathml, undelimited
from site_builder.templating.language.scanner import scan
from site_builder.templating.printer import Printer
from site_builder.templating.tokens import Place

MAY_HOLD_MATHS = re.compile(r"\$|\\[(\[]|\\begin")


def check(markdown: str, sources: dict[str, str], printer: Printer) -> str:
    """Swaps each faulty formula for its error. `sources` holds the page and its includes, as saved."""
    parts, position = [], 0
    for span in scan(markdown):
        if span.kind == "maths":
            formula = markdown[span.start : span.end]
            try:
                mathml(undelimited(re.sub(r"\n[> ]*", "\n", formula)), formula[:2] in ("$$", r"\[", r"\b"))
            except LabError as error:
                printer.report(LabError(error.message, *_place(formula, sources)))
                parts += [markdown[position : span.start], printer.new_errors()]
                position = span.end
    return "".join([*parts, markdown[position:]])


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
