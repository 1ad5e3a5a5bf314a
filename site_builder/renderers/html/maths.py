"""LaTeX to MathML during the build, so that a formula needs no script."""

import functools
import re
from html import unescape
from xml.etree.ElementTree import Element, tostring

from site_builder.errors import LabError, suggest
from site_builder.renderers.html.markup import markup

# What pymdownx.arithmatex writes, with `generic: true` and without.
_FORMULA = re.compile(
    r"""<(?P<tag>span|div)\ class="arithmatex">
    (?: (?P<generic>[^<]*) | \s*<(?:span|div)\ class="MathJax_Preview">[^<]*</(?:span|div)>\s*
        <script\ type="math/tex[^"]*">(?P<script>.*?)</script>\s* )
    </(?P=tag)>""",
    re.VERBOSE | re.DOTALL,
)
_DELIMITED = re.compile(r"\s*(?:\\[(\[]|\$\$?)(.*?)(?:\\[)\]]|\$\$?)\s*", re.DOTALL)
_ENVIRONMENT = re.compile(r"\\(begin|end)\{([^{}]*)\}")
_STAND_INS = {"aligned": "align*", "gathered": "matrix", "gather": "matrix", "gather*": "matrix"}
_ENVIRONMENTS = {"align", "align*", "array", "cases", "equation", "equation*", "smallmatrix", "split"} | {
    f"{fence}matrix{star}" for fence in ("", *"pbBvV") for star in ("", "*")
}
_CHILDREN = {"mfrac": 2, "mroot": 2, "msub": 2, "msup": 2, "msubsup": 3}
_THIN = "0.167em"


def typeset(html: str) -> str:
    """A faulty formula shows its error in place. The renderer has reported it, with its line."""

    def swap(found: re.Match[str]) -> str:
        latex = found["script"] or undelimited(unescape(found["generic"] or ""))
        try:
            return mathml(latex, found["tag"] == "div")
        except LabError as error:
            return markup("error.html", error=error)

    return _FORMULA.sub(swap, html)


def undelimited(formula: str) -> str:
    return found[1] if (found := _DELIMITED.fullmatch(formula)) else formula


def mathml(latex: str, block: bool) -> str:
    return markup(
        "formula.html", mathml=_converted(" ".join(_uncommented(latex).split()), block), block=block
    )


def _uncommented(latex: str) -> str:
    return re.sub(r"(\\.)|%.*", r"\1", latex)


@functools.lru_cache(maxsize=4096)
def _converted(latex: str, block: bool) -> str:
    from latex2mathml.converter import convert_to_element

    signs = re.sub(r"\\.", "", latex)
    try:
        if signs.count("{") != signs.count("}"):
            raise LabError("Its braces do not match.")
        known = _ENVIRONMENT.sub(_environment, re.sub(r"\\arg\b", r"\\operatorname{arg}", latex))
        root = convert_to_element(known, display="block" if block else "inline")
        for element in root.iter():
            _mend(element)
    except Exception as error:  # latex2mathml's errors share no class, and their names are their messages
        cause = error if isinstance(error, LabError) else f"It is not well formed ({type(error).__name__})."
        raise LabError(f"Cannot typeset {latex:.200} {cause}") from None
    for element in root.iter():
        _space_functions(element)
    return tostring(root, encoding="unicode", short_empty_elements=False)


def _environment(found: re.Match[str]) -> str:
    """latex2mathml would print the rows of one that it does not know in a single line."""
    name = _STAND_INS.get(found[2], found[2])
    if name not in _ENVIRONMENTS:
        raise LabError(
            f"The environment {name!r} is not known.{suggest(name, {*_ENVIRONMENTS, *_STAND_INS})}"
        )
    return f"\\{found[1]}{{{name}}}"


def _mend(element: Element) -> None:
    text = element.text or ""
    if element.tag != "mtext" and re.fullmatch(r"\\[a-zA-Z]+", text):
        raise LabError(
            f"The macro {text} is not known. For a function's name, write \\operatorname{{{text[1:]}}}."
        )
    if len(element) != _CHILDREN.get(element.tag, len(element)):
        raise LabError("A fraction, root or index lacks an argument.")
    if element.tag == "mtext":
        text = re.sub(r"\\([%$&#_{}])", r"\1", text)
    element.text = unescape(text)  # latex2mathml writes entities into the text, and escapes nothing else


def _space_functions(row: Element) -> None:
    """As TeX does for `log x`: a thin space on each side of a name, but none next to a bracket or sign."""
    children = list(row) if row.tag == "mrow" else []
    for index, child in enumerate(children):
        name = child[0] if child.tag in ("msub", "msup", "msubsup", "munder") else child
        if _is_name(name):
            before, after = children[index - 1 : index], children[index + 1 : index + 2]
            name.tag = "mo"
            for side, neighbours in (("lspace", before), ("rspace", after)):
                touches = any(
                    each.tag != "mo" or (side == "rspace" and _is_name(each)) for each in neighbours
                )
                name.set(side, _THIN if touches else "0")


def _is_name(element: Element) -> bool:
    return element.tag in ("mi", "mo") and bool(re.fullmatch(r"[a-zA-Z]{2,}", element.text or ""))
