"""Typesets the formulas of one page, which share their macros, equation numbers and labels."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from xml.etree.ElementTree import Element, tostring

lazy from math_core import LatexError, LatexToMathML

from site_builder.errors import LabError, suggest
from site_builder.renderers.html.markup import markup
from site_builder.renderers.html.maths import latex_source, mending

MACROS = Path(__file__).with_name("macros.tex")
MAX_CHARACTERS = 20_000
MAX_EXPANSIONS = 10_000

_ONLY_A_REFERENCE = re.compile(r"\s*\\(eq)?ref\s*\{[^{}]*\}\s*")
_UNKNOWN = re.compile(r'Unknown (command|environment) "(.*)"')


@dataclass(frozen=True)
class Formula:
    latex: str
    is_block: bool  # whether it stands on a line of its own


def typeset_together(formulas: Sequence[Formula]) -> list[str | LabError]:
    """The HTML of each formula, or else its error."""
    if not formulas:
        return []
    converter = _converter()
    numbers: dict[str, str] = {}  # of the equations, by anchor
    trees = [_tree(converter, formula, numbers) for formula in formulas]
    return [
        tree if isinstance(tree, LabError) else _html(formula, tree, numbers)
        for formula, tree in zip(formulas, trees, strict=True)
    ]


def _converter() -> LatexToMathML:
    converter = LatexToMathML(
        allow_unreliable_rendering=True,  # \widetilde and its like, which `mending` and our font mend
        fancy_error=False,
        global_group=True,
        max_expansions=MAX_EXPANSIONS,
    )
    converter.convert_with_global_state(MACROS.read_text("utf-8"), displaystyle=False)
    return converter


def _tree(converter: LatexToMathML, formula: Formula, numbers: dict[str, str]) -> Element | LabError:
    """Converts a formula, and adds its labels to `numbers`."""
    if len(formula.latex) > MAX_CHARACTERS:
        return _error(formula, f"It has more than {MAX_CHARACTERS:,} characters. Split it.")
    try:
        latex = latex_source.translated(formula.latex, formula.is_block)
        tree = mending.parsed(converter.convert_with_global_state(latex, displaystyle=formula.is_block))
        _note_labels(tree, latex_source.anchors(latex), numbers)
    except LatexError as error:
        return _error(formula, _explained(str(error)))
    except LabError as error:
        return _error(formula, error.message)
    except RecursionError:
        return _error(formula, "It is nested too deeply.")
    return tree


def _note_labels(tree: Element, anchors: list[str], numbers: dict[str, str]) -> None:
    numbered = {cell.get("id"): "".join(cell.itertext()) for cell in tree.iter("mtd")}
    for anchor in anchors:
        if anchor in numbers:
            raise LabError(f"Another equation on this page has the label {latex_source.label(anchor)!r}.")
        if anchor not in numbered:
            raise LabError(f"The label {latex_source.label(anchor)!r} is on a row that has no number.")
        numbers[anchor] = numbered[anchor].removeprefix("(").removesuffix(")")


def _html(formula: Formula, tree: Element, numbers: dict[str, str]) -> str | LabError:
    """Fills in the numbers of the equations that the formula refers to, which may come later in the page."""
    link = None
    for element, anchor in mending.references(tree):
        if anchor not in numbers:
            label = latex_source.label(anchor)
            hint = suggest(label, map(latex_source.label, numbers))
            return _error(formula, f"No equation on this page has the label {label!r}.{hint}")
        element.text = numbers[anchor]
        if _ONLY_A_REFERENCE.fullmatch(formula.latex):  # screen readers reach no link within a formula
            link = anchor
    if len(tree) == 0:  # it only defines macros
        return ""
    written = tostring(tree, encoding="unicode", short_empty_elements=False)
    return markup("text/formula.html", mathml=written, block=formula.is_block, link=link)


def _explained(complaint: str) -> str:
    """From math-core's message, which starts with a position in the translated text."""
    cause = complaint.partition(": ")[2]
    unknown = _UNKNOWN.match(cause)
    if unknown is None:
        return cause
    kind, name = unknown.groups()
    if kind == "environment":
        return f"The environment {name!r} is not known.{suggest(name, latex_source.ENVIRONMENTS)}"
    return (
        f"The macro {name} is not known. Define it with \\newcommand, "
        f"or for a function's name write \\operatorname{{{name[1:]}}}."
    )


def _error(formula: Formula, cause: str) -> LabError:
    return LabError(f"Cannot typeset {' '.join(formula.latex.split()):.200} {cause}")
