"""A graph as a file that stands alone: a PDF for a paper, or an SVG or PNG for a README."""

import re
from collections.abc import Container
from dataclasses import replace
from functools import partial
from itertools import groupby

from matplotlib import font_manager

from site_builder.content.charts.graph import Graph
from site_builder.errors import LabError
from site_builder.renderers.layout.formulas import plain, runs
from site_builder.renderers.layout.frame import WIDTHS, frame, row_height
from site_builder.renderers.palette import shades
from site_builder.renderers.picture.canvas import Medium
from site_builder.renderers.picture.saving import save

POINTS_PER_PIXEL = 0.75
PAPER_WIDTH = 528  # 5.5 inches, at which the text is of 9 to 10 points
PAPER_HEIGHT = 0.85  # of the height in a page
MOST_SHAPES = 20_000
IN_PRINT = {"ink": "#000000", "muted": "#222222", "rule": "#444444", "grid": "#e0e0e0"}
SERIF, SANS = "STIXGeneral", "DejaVu Sans"  # both come with matplotlib, and the first goes with Times
SCRIPTS = {1: "^", -1: "_"}
MINUS = re.compile(r"^-(?=\d)")


def paper_file(graph: Graph, format: str) -> bytes:
    """A PDF has a journal's measures, with its fonts embedded. The others look as the page does, on white."""
    is_pdf = format == "pdf"
    if is_pdf:
        graph = replace(graph, height=round(row_height(graph) * PAPER_HEIGHT))
    colors = shades() | (IN_PRINT if is_pdf else {})
    rasterizes = graph.mark_count > MOST_SHAPES
    families = [SERIF, SANS] if is_pdf else [SANS, SERIF]
    spell = partial(_spelt, _letters_of(families[0]))
    medium = Medium(POINTS_PER_PIXEL, lambda color: colors.get(color, color), spell, rasterizes, "#ffffff")
    settings = {
        "font.family": _fonts(families, graph),
        "mathtext.fontset": "stix" if is_pdf else "dejavusans",
        "pdf.fonttype": 42,  # publishers refuse the default, Type 3
        "svg.hashsalt": "live-lab",
    }
    if not is_pdf:
        medium = replace(medium, text_scale=0.9)  # this font is wider than the one that a frame allows for
    laid_out = frame(graph, PAPER_WIDTH if is_pdf else WIDTHS["wide"])
    return save(graph, laid_out, medium, format, 600 if is_pdf else 192, settings)


def _spelt(known: Container[int], line: str) -> str:
    """In a line that has a formula matplotlib uses only the first font, whose letters are `known`."""
    prose = "".join(run.text for run in runs(line) if not run.shift and not run.italic)
    if all(ord(letter) in known or letter.isspace() for letter in prose):
        return _mathtext(MINUS.sub("−", line))
    return plain(line).replace("$", r"\$")


def _mathtext(line: str) -> str:
    """Only italics, exponents and indices go through matplotlib's own typesetter."""
    text = ""
    for (shift, italic), group in groupby(runs(line), key=lambda run: (run.shift, run.italic)):
        letters = "".join(run.text for run in group)
        if not shift and not italic:
            text += re.sub(r"\s", " ", letters).replace("$", r"\$")
            continue
        escaped = "".join(map(_in_mathtext, letters))
        formula = rf"\mathit{{{escaped}}}" if italic else rf"\mathrm{{{escaped}}}"
        text += f"${{}}{SCRIPTS[shift]}{{{formula}}}$" if shift else f"${formula}$"
    return text


def _in_mathtext(letter: str) -> str:
    special = {"\\": r"\backslash ", "^": "ˆ", "~": "∼", "'": "′", "\u2009": r"\,"}
    return special.get(letter, f"\\{letter}" if letter in "$%#_{} " else f"{{{letter}}}")


def _letters_of(family: str) -> set[int]:
    path = font_manager.findfont(font_manager.FontProperties(family=[family]))
    return set(font_manager.get_font(path).get_charmap())


def _fonts(families: list[str], graph: Graph) -> list[str]:
    """These fonts, and then installed ones for any letters that they lack, such as Chinese."""
    lacking = {ord(letter) for label in graph.labels for run in runs(label) for letter in run.text}
    lacking = {code for code in lacking if chr(code).isprintable()}
    installed = sorted(
        {font.name for font in font_manager.fontManager.ttflist if "Last Resort" not in font.name}
    )
    chosen = []
    for family in [*families, *installed]:
        letters = _letters_of(family)
        if family in families or not lacking.isdisjoint(letters):
            chosen.append(family)
            lacking.difference_update(letters)
        if not lacking and len(chosen) >= len(families):
            return chosen
    raise LabError(
        f"No installed font has {chr(min(lacking))!r}, which a figure shows. Install one that has."
    )
