"""A label's LaTeX as letters, indices and exponents, which is all that a line of a chart can hold."""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache
from itertools import groupby
from typing import NamedTuple
from xml.etree.ElementTree import Element, fromstring

from site_builder.content.wording import Label
from site_builder.errors import LabError
from site_builder.renderers.html.maths import mathml

FORMULA = re.compile(
    r"""(?x:
    (?<![\\$]) (?: (?<![A-Za-z0-9]) \$ | \$ (?=[\\^_]) )  # "US$/CA$" is no formula, though "cm$^2$" is
    (?P<macro> (?= [^$]* \\[A-Za-z] ) )?
    (?P<dollars> (?![\s$]) (?: \\. | [^$\\] )+ )
    (?(macro) \$ | (?<![\s/:;,(_]) \$ (?![\d$]) )  # nor are "$5 and $10", "$5-$10" and "$HOME/$USER"
    | \\\( (?P<brackets> .+? ) \\\)
    )"""
)
ACCENTS = {
    **dict.fromkeys("^ˆ", "\u0302"),
    **dict.fromkeys("~˜", "\u0303"),
    **dict.fromkeys("¯‾―_", "\u0304"),
    "˙": "\u0307",
    "¨": "\u0308",
    "ˇ": "\u030c",
    "→": "\u20d7",
}
LINES = {"ll-overline": "\u0305", "ll-underline": "\u0332"}
RELATIONS = "=<>≤≥≠≈∼≡∝∈∉→←"
INVISIBLE = dict.fromkeys(range(0x2061, 0x2065))  # such as the sign for applying a function
RAISED = str.maketrans("0123456789+−()n", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁽⁾ⁿ")
LOWERED = str.maketrans("0123456789+−()", "₀₁₂₃₄₅₆₇₈₉₊₋₍₎")


class _NeedsMoreLines(Exception):
    pass


class Run(NamedTuple):
    """Letters that are set alike."""

    text: str
    shift: int = 0  # 1 in an exponent, -1 in an index
    italic: bool = False


def parts(label: str) -> list[tuple[str, bool]]:
    """The label as prose and formulas, each with whether it is a formula."""
    found, position = [], 0
    for formula in FORMULA.finditer(label):
        found.append((_unescaped(label[position : formula.start()]), False))
        found.append((formula["dollars"] or formula["brackets"], True))
        position = formula.end()
    found.append((_unescaped(label[position:]), False))
    return [(text, is_formula) for text, is_formula in found if text]


def runs(label: str) -> list[Run]:
    return [run for text, is_formula in parts(label) for run in (_set(text) if is_formula else [Run(text)])]


def plain(label: str) -> str:
    """The label as bare text, such as "σ² of x_max". A formula that takes several lines stays LaTeX."""
    pieces: list[Run] = []
    for text, is_formula in parts(label):
        pieces += (on_one_line(text) or [Run(f"${text}$")]) if is_formula else [Run(text)]
    return _flattened(pieces)


def plain_words(text: str) -> str:
    """As `plain` for the author's words. Text from results stays as it is."""
    return plain(text) if isinstance(text, Label) else text


@lru_cache(maxsize=1024)
def on_one_line(latex: str) -> list[Run] | None:
    """None for a formula that cannot be set so, such as a matrix."""
    typeset = re.search(r"<math\b.*</math>", mathml(latex, False), re.DOTALL)
    assert typeset
    try:
        return _read(fromstring(typeset[0]))
    except _NeedsMoreLines:
        return None


def _unescaped(prose: str) -> str:
    return prose.replace("\\$", "$")


def _set(latex: str) -> list[Run]:
    line = on_one_line(latex)
    if line is None:
        raise LabError(
            f"A figure's label cannot show ${latex}$: it does not fit on one line. Put it in the caption."
        )
    return line


def _read(element: Element) -> list[Run]:
    tag, text = element.tag.rpartition("}")[2], (element.text or "").translate(INVISIBLE)
    classes = element.get("class", "").split()
    if tag in ("annotation", "mphantom"):
        return []
    if tag == "mtext":
        return [Run("".join(element.itertext()))]
    if tag == "mrow" and classes:
        return _decorated(_in_a_row(element, list(map(_read, element))), classes)
    match tag, [_read(child) for child in element]:
        case "mi", []:
            is_variable = len(text) == 1 and text.isalpha() and element.get("mathvariant") != "normal"
            return [Run(text, italic=is_variable and ord(text) < 0x2000)]
        case "mo", []:
            return [Run(_spaced(text, element))]
        case "mn", []:
            return [Run(text)]
        case "mspace", []:
            return [] if element.get("width", "-").startswith(("-", "negative")) else [Run("\u2009")]
        case "mover", [base, [mark]] if _is_accent(mark.text.strip()):
            return _accented(base, ACCENTS.get(mark.text.strip(), mark.text.strip()))
        case "msup", [base, [Run(text="∘")]]:
            return [*base, Run("°")]
        case "msub" | "munder", [base, index]:
            return base + _shifted(index, -1)
        case "msup" | "mover", [base, exponent]:
            return base + _shifted(exponent, 1)
        case "msubsup" | "munderover", [base, index, exponent]:
            return base + _shifted(index, -1) + _shifted(exponent, 1)
        case "mfrac", [above, below] if not element.get("linethickness", "1").startswith("0"):
            return [*_as_one(above), Run("/"), *_as_one(below)]
        case "msqrt", children:
            return [Run("√"), *_as_one([run for child in children for run in child])]
        case "mroot", [base, degree]:
            return [*_shifted(degree, 1), Run("√"), *_as_one(base)]
        case "math" | "mrow" | "mstyle" | "mpadded" | "semantics" | "mi" | "mo", children:
            return _in_a_row(element, children)
    raise _NeedsMoreLines


def _in_a_row(row: Element, children: list[list[Run]]) -> list[Run]:
    """A fraction among other terms gets brackets, since 1/2x would read as 1/(2x)."""
    joined = []
    for element, child in zip(row, children, strict=True):
        is_crowded_fraction = element.tag.endswith("mfrac") and len(children) > 1
        joined += [Run("("), *child, Run(")")] if is_crowded_fraction else child
    return joined


def _decorated(term: list[Run], classes: list[str]) -> list[Run]:
    """A term with a line over or under it. A box or a stroke through it cannot be set."""
    for name in classes:
        if name not in LINES:
            raise _NeedsMoreLines
        term = _accented(term, LINES[name])
    return term


def _accented(term: list[Run], accent: str) -> list[Run]:
    return [run._replace(text="".join(letter + accent for letter in run.text)) for run in term]


def _spaced(operator: str, element: Element) -> str:
    if len(operator) == 1 and operator in RELATIONS:
        return f"\u2009{operator}\u2009"
    if not operator:  # between a function's name and its argument
        return "\u2009" if element.get("lspace", "0") != "0" else ""
    return operator + "\u2009" * (operator == ",")


def _is_accent(mark: str) -> bool:
    return mark in ACCENTS or (len(mark) == 1 and unicodedata.combining(mark) > 0)


def _shifted(script: list[Run], shift: int) -> list[Run]:
    if _flattened(script).strip("′") == "":
        return script  # a prime is raised already
    if any(run.shift for run in script):
        return [Run(_flattened(script), shift)]
    return [run._replace(shift=shift) for run in script]


def _as_one(term: list[Run]) -> list[Run]:
    is_single = sum(bool(run.text) and not run.shift for run in term) == 1
    return term if is_single else [Run("("), *term, Run(")")]


def _flattened(pieces: Iterable[Run]) -> str:
    text = ""
    for shift, group in groupby(pieces, key=lambda run: run.shift):
        letters = "".join(run.text for run in group)
        table, sign = (RAISED, "^") if shift > 0 else (LOWERED, "_")
        if not shift:
            text += letters
        elif all(ord(letter) in table for letter in letters):
            text += letters.translate(table)
        else:
            text += sign + (letters if letters.isalnum() else f"({letters})")
    return text
