"""Text and digits as LaTeX, in which no character is a command."""

import re
import unicodedata

from site_builder.content.wording import Label
from site_builder.renderers.layout.formulas import Run, on_one_line, parts

_TEXT = {
    **{sign: "\\" + sign for sign in "&%$#_{}"},
    **{sign: f"{{{sign}}}" for sign in "[]*"},  # at the start of a row, \\ would take these as its own
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "`": r"\textasciigrave{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    '"': r"\texttt{\char34}",
    "—": "---",
    "\u00a0": "~",
    "\u202f": r"\,",
    "\u2009": r"\,",
}
_MATHS = {
    "±": r"\pm",
    "−": "-",
    "×": r"\times",
    "∞": r"\infty",
    "≤": r"\leq",
    "≥": r"\geq",
    "≠": r"\neq",
    "≈": r"\approx",
    "∈": r"\in",
    "∇": r"\nabla",
    "∂": r"\partial",
    "√": r"\surd",
    "∑": r"\Sigma",
    "ℓ": r"\ell",
    "′": "'",
    "✓": r"\surd",
    "ς": r"\varsigma",
}
_LIKE_LATIN = dict(zip("ΑΒΕΖΗΙΚΜΝΟΡΤΧο", "ABEZHIKMNOPTXo", strict=True))  # TeX has no names for these
_SCRIPTS = {1: "textsuperscript", -1: "textsubscript"}
_GREEK = re.compile(r"GREEK (SMALL|CAPITAL) LETTER (\w+)")
_POWER = re.compile(r"(?<=\d)e\+?(-?)0*(\d+)")


def escape(text: str) -> str:
    """On one line. Scripts other than Latin and Greek are left to the document's engine and packages."""
    line = " ".join(unicodedata.normalize("NFC", text).splitlines())
    return "-{}".join("".join(map(_character, part)) for part in re.split("-(?=-)", line))  # -- is no dash


def label(text: str) -> str:
    """A caption or label, with its formulas set."""
    return "".join(_formula(part) if is_formula else escape(part) for part, is_formula in parts(text))


def words(text: str) -> str:
    """As `label` for the author's words. Text from results stays text."""
    return label(text) if isinstance(text, Label) else escape(text)


def number(text: str) -> str:
    """The site's digits, with a true minus sign and powers of ten."""
    written = _POWER.sub(r"\\ensuremath{{}\\times10^{\1\2}}", escape(text))
    return re.sub(r"^-", r"\\ensuremath{-}", written)


def _formula(latex: str) -> str:
    """Set as a figure sets it, which needs no package. One of several lines is left to LaTeX."""
    line = on_one_line(latex)
    return f"${latex}$" if line is None else "".join(map(_run, line))


def _run(run: Run) -> str:
    letters = rf"\textit{{{escape(run.text)}}}" if run.italic else escape(run.text)
    return rf"\{_SCRIPTS[run.shift]}{{{letters}}}" if run.shift else letters


def _character(sign: str) -> str:
    if sign in _TEXT:
        return _TEXT[sign]
    if sign.isascii():
        return sign if sign.isprintable() else " "
    maths = _MATHS.get(sign) or _greek(sign) or _raised_or_lowered(sign)
    return _LIKE_LATIN.get(sign) or (rf"\ensuremath{{{maths}}}" if maths else sign)


def _greek(sign: str) -> str | None:
    letter = _GREEK.fullmatch(unicodedata.name(sign, ""))
    if not letter or not "Α" <= sign <= "ω":
        return None
    name = letter[2].lower().replace("lamda", "lambda")
    return "\\" + (name if letter[1] == "SMALL" else name.capitalize())


def _raised_or_lowered(sign: str) -> str | None:
    """Such as the 2 of R² and of CO₂."""
    script = {"<super>": "^", "<sub>": "_"}.get(unicodedata.decomposition(sign).partition(" ")[0])
    plain = unicodedata.normalize("NFKC", sign).replace("−", "-")
    return rf"{{}}{script}{{\mathrm{{{plain}}}}}" if script and plain.isascii() else None
