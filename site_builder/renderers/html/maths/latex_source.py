"""Translates everyday LaTeX that math-core lacks, or would misread, into what it draws right.

What a macro can translate is in macros.tex. What math-core cannot draw at all gets a note, which
`mending` carries out.
"""

import re
from collections.abc import Iterator
from urllib.parse import quote, unquote

from site_builder.errors import LabError

ANCHOR_PREFIX = "equation-"
_NUMBERED = ("align", "alignat", "equation", "gather", "multline")
_FENCES = {"": "..", "p": "()", "b": "[]", "B": (r"\{", r"\}"), "v": "||", "V": (r"\|", r"\|")}
ENVIRONMENTS = (
    *("aligned", "alignedat", "array", "cases", "dcases", "eqnarray*", "gathered", "rcases"),
    *("smallmatrix", "split", "subarray"),
    *(name + star for name in _NUMBERED for star in ("", "*")),
    *(f"{fence}matrix{star}" for fence in _FENCES for star in ("", "*")),
)

_TOKEN = re.compile(r"\\(?:begin|end)\{[^{}]*\}|\\[a-zA-Z]+|\\.|.")
_ROW_END = re.compile(r"\\\\\*?(?:\[([^\]]*)\])?")
_LENGTH = re.compile(r"\s*([-+]?(?:\d+\.?\d*|\.\d+))\s*([a-z]{2})\s*")
_EMS = {"em": 1, "ex": 0.43, "pt": 0.1, "bp": 0.1, "px": 0.1, "mm": 0.285, "cm": 2.85, "in": 7.23}
_TEXT = re.compile(r"(\\(?:text(?:bf|it|md|normal|rm|sf|tt|up)?|[hm]box))\s*\{")
_MATHS_IN_TEXT = re.compile(
    r"\\\((.*?)\\\)|(?<!\\)\$((?:\\.|\{[^{}]*\}|[^\\$])*+)\$|(\\(?:eq)?ref\{[^{}]*\})"
)
_LIGATURES = {"---": "—", "--": "–", "``": "“", "''": "”"}
_NAME = r"\s*(?:\{\s*(\\[a-zA-Z]+)\s*\}|(\\[a-zA-Z]+))"  # of a new macro, in braces or bare

# Each pattern, and what takes its place.
_REPLACEMENTS = {
    r"\\(?:boldsymbol|bm|pmb)(?![a-zA-Z])": r"\\allbold",
    r"\\hspace\*": r"\\hspace",
    r"\\(left|[bB]igg?l?)\s*<": r"\\\1\\langle ",
    r"\\(right|[bB]igg?r?)\s*>": r"\\\1\\rangle ",
    r"\\smash\[[tb]\]": r"\\smash",
    # As in MathJax, a page may define a macro a second time.
    rf"\\(?:re)?newcommand\*?{_NAME}": r"\\providecommand{\1\2}{}\\renewcommand{\1\2}",
    rf"\\DeclareMathOperator(\*?){_NAME}\s*\{{((?:[^{{}}]|\{{[^{{}}]*\}})*)\}}": (
        r"\\def\2\3{\\operatorname\1{\4}}"
    ),
    r"\\operatorname\*\s*(?=\{[^{}]*\\[a-zA-Z])": r"\\anyoperatorwithlimits",
    r"\\operatorname\s*(?=\{[^{}]*\\[a-zA-Z])": r"\\anyoperator",
    r"(\\begin\{(?:aligned(?:at)?|gathered|array)\})\s*\[[tcb]\]": r"\1",
    r"(?<=[{lcr|])@\{\}": "",
    r"\\begin\{align(ed)?at(\*?)\}\s*\{\d+\}": r"\\begin{align\1\2}",
    r"\\end\{align(ed)?at(\*?)\}": r"\\end{align\1\2}",
    r"\\(begin|end)\{split\}": r"\\\1{aligned}",
    r"\\begin\{eqnarray\*\}": r"\\begin{darray}{rcl}",
    r"\\end\{eqnarray\*\}": r"\\end{darray}",
    r"\\begin\{smallmatrix\}": r"{\\begin{matrix}",
    r"\\end\{smallmatrix\}": r"\\end{matrix}\\livelabnote{small}}",
    r"\\\\\s*(?=\\end\{)": "",  # LaTeX draws no empty row after the last
}


def translated(latex: str, is_block: bool) -> str:
    uncommented = re.sub(r"(\\.)|%.*", r"\1", latex, flags=re.MULTILINE)
    latex = _ROW_END.sub(_row_end, re.sub(r"\s+", " ", uncommented))
    latex = _maths_out_of_text(latex)
    latex = re.sub(r"\\(label|ref|eqref)\s*\{([^{}]*)\}", _with_anchor, latex)
    latex = re.sub(r"\\(begin|end)\{([pbBvV]?)matrix\*\}(?:\[([lcr])\])?", _starred_matrix, latex)
    for pattern, replacement in _REPLACEMENTS.items():
        latex = re.sub(pattern, replacement, latex)
    return _in_environment(latex, is_block)


def anchors(latex: str) -> list[str]:
    """Those that the labels of a translated formula set."""
    return re.findall(r"\\label\{([^{}]*)\}", latex)


def label(anchor: str) -> str:
    """The author's name for an equation."""
    return unquote(anchor.removeprefix(ANCHOR_PREFIX).replace(".", "%"))


def _with_anchor(found: re.Match[str]) -> str:
    """Names an equation by the id that it has in the page, in signs that math-core and addresses take."""
    command, name = found.groups()
    encoded = re.sub(r"[._~]", lambda sign: f"%{ord(sign[0]):X}", quote(name, safe=""))
    anchor = ANCHOR_PREFIX + encoded.replace("%", ".")
    if command == "label":
        return rf"\label{{{anchor}}}"
    number = rf"\livelabnote{{ref={anchor}}}"
    return number if command == "ref" else rf"{{\text{{(}}{number}\text{{)}}}}"


def _row_end(found: re.Match[str]) -> str:
    r"""Turns the gap of `\\[2pt]` into a note. The space keeps later patterns off the second backslash."""
    if found[1] is None:
        return r"\\ "
    length = _LENGTH.fullmatch(found[1])
    if length is None or length[2] not in _EMS:
        raise LabError(rf"{found[0]} needs a length, as in \\[2pt]. Put a space before a row's own [.")
    return rf"\livelabnote{{gap={float(length[1]) * _EMS[length[2]]:.3f}}}\\ "


def _starred_matrix(found: re.Match[str]) -> str:
    side, fence, alignment = found.groups()
    left, right = _FENCES[fence]
    if side == "end":
        return rf"\end{{array}}\right{right}"
    return rf"\left{left}\begin{{array}}{{{(alignment or 'c') * 20}}}"


def _maths_out_of_text(latex: str) -> str:
    r"""Writes `\text{for $x$ only}` as `{\text{for }{x}\text{ only}}`."""
    parts, position = [], 0
    while found := _TEXT.search(latex, position):
        end = _group_end(latex, found.end())
        pieces = list(_text_pieces(found[1], latex[found.end() : end]))
        parts += [
            latex[position : found.start()],
            pieces[0] if len(pieces) == 1 else f"{{{''.join(pieces)}}}",
        ]
        position = end + 1
    return "".join([*parts, latex[position:]])


def _text_pieces(command: str, text: str) -> Iterator[str]:
    def as_text(words: str) -> str:
        if command != r"\texttt":
            words = re.sub("|".join(_LIGATURES), lambda signs: _LIGATURES[signs[0]], words)
        words = re.sub(r"(\\[%$&#_{}]) ", r"\1{} ", words)  # math-core would drop this space
        return f"{command}{{{words}}}"

    position = 0
    for found in _MATHS_IN_TEXT.finditer(text):
        yield as_text(text[position : found.start()])
        yield f"{{{_maths_out_of_text(found[1] or found[2] or found[3] or '')}}}"
        position = found.end()
    yield as_text(text[position:])


def _group_end(latex: str, start: int) -> int:
    """The position of the brace that closes the group in which `start` lies."""
    depth = 1
    for token in _TOKEN.finditer(latex, start):
        depth += {"{": 1, "}": -1}.get(token[0], 0)
        if depth == 0:
            return token.start()
    raise LabError("Its braces do not match.")


def _in_environment(latex: str, is_block: bool) -> str:
    """Rows, a tag and a label need an environment. This gives one to a formula that has them outside any."""
    depth, outside = 0, set()
    for token in _TOKEN.findall(latex):
        if token == "{" or token.startswith(r"\begin{"):
            depth += 1
        elif token == "}" or token.startswith(r"\end{"):
            depth -= 1
        elif depth == 0:
            outside.add(token)
    if r"\\" in outside:
        rows = latex.rstrip().removesuffix(r"\\")
        latex = rf"\begin{{gathered}}{rows} \end{{gathered}}"
    if is_block and outside & {r"\tag", r"\label"}:
        latex = rf"\begin{{equation}}{latex}\end{{equation}}"
    return latex
