"""Finishes math-core's MathML: carries out the notes of `latex_source`, and mends what browsers misdraw."""

import re
import unicodedata
from collections.abc import Iterator
from html import unescape
from xml.etree.ElementTree import Element, ParseError, fromstring

from site_builder.errors import LabError

_NOTE = re.compile(r"⟪(\w+)=?(.*)⟫")
_LEFT_OVER = re.compile("⟪(?!ref=)|◌")
_LACKS_ARGUMENT = "A command lacks its argument."  # and so has taken a note for it
_NAMED_CHARACTER = re.compile(r"&(?!lt;|gt;|amp;)[a-zA-Z]+;")  # XML knows few of HTML's names
_BOLD_DIGITS = str.maketrans("0123456789", "𝟎𝟏𝟐𝟑𝟒𝟓𝟔𝟕𝟖𝟗")
_CALLIGRAPHIC, _ROUNDHAND = "\ufe00", "\ufe01"  # these follow a letter of \mathcal and of \mathscr
_OPERATOR = "◌"  # see macros.tex
_ARROWS = ("←", "→", "↔")
_LINE, _VECTOR = "\u0332", "\u20d7"
_WIDE_ACCENTS: dict[str | None, str] = {"~": "˜", "\u030c": "ˇ"}  # the forms that browsers stretch


def parsed(written: str) -> Element:
    try:
        root = fromstring(_NAMED_CHARACTER.sub(lambda name: unescape(name[0]), written))
    except ParseError:
        raise LabError("It holds a control character.") from None
    _carry_out_notes(root, None, [])
    if _LEFT_OVER.search("".join(root.itertext())):
        raise LabError(_LACKS_ARGUMENT)
    for element in root.iter():
        _mend(element)
    return root


def references(root: Element) -> Iterator[tuple[Element, str]]:
    """Each element that stands for an equation's number, with the equation's anchor."""
    for element in root.iter("mtext"):
        if (note := _NOTE.fullmatch(element.text or "")) and note[1] == "ref":
            yield element, note[2]


def _carry_out_notes(parent: Element, row: Element | None, operators: list[Element]) -> None:
    """`row` is the table's row around `parent`. `operators` are the groups that await their place."""
    for child in list(parent):
        _carry_out_notes(child, child if child.tag == "mtr" else row, operators)
        if child.text == _OPERATOR and operators:
            child.tag, child.text, child.attrib = "mrow", None, {}
            child.append(operators.pop())
        note = _NOTE.fullmatch(child.text or "")
        if note is None or note[1] == "ref":
            continue
        if parent.tag not in ("math", "mrow", "mtd"):
            raise LabError(_LACKS_ARGUMENT)
        parent.remove(child)
        match note.groups():
            case ("gap", ems) if row is not None:
                for cell in row:
                    cell.set("style", f"--ll-gap: {ems}em;{cell.get('style', '')}")
            case ("bold", _):
                _embolden(parent)
            case ("small", _):
                parent[0].attrib |= {"scriptlevel": "1", "class": "ll-small"}
            case ("operator", _):
                operators.append(Element("mrow"))
                operators[-1].extend(parent)
                parent.clear()


def _embolden(group: Element) -> None:
    """math-core has made plain letters bold, and nothing else."""
    for element in group.iter():
        if element.text:
            element.text = element.text.translate(_BOLD_DIGITS)
            if "BOLD" not in unicodedata.name(element.text[0], ""):
                _add_class(element, "ll-bold")


def _mend(element: Element) -> None:
    match element.tag:
        case "mover" | "munder":
            _mend_stack(element)
        case "menclose":
            _mend_enclosure(element)
        case "mo":
            _mend_operator(element)
        case "mi" if element.text and len(element.text) > 1:
            element.text = element.text.replace("−", "-")  # within a name
    if element.text:
        if _ROUNDHAND in element.text:
            _add_class(element, "ll-roundhand")
        element.text = element.text.replace(_CALLIGRAPHIC, "").replace(_ROUNDHAND, "")


def _mend_stack(element: Element) -> None:
    """Mends what lies over or under a part of a formula."""
    base, mark = element
    for arrow in (base, mark):
        if arrow.text in _ARROWS:
            arrow.set("stretchy", "true")
    if mark.text == _LINE:  # not all browsers stretch this glyph, so it becomes a border
        side = "over" if element.tag == "mover" else "under"
        element.remove(mark)
        element.tag, element.attrib = "mrow", {"class": f"ll-{side}line"}
    elif mark.tag == "mspace":  # it widens the label of an arrow, and would also lift it far off
        element.remove(mark)
        element.tag = "mrow"
    elif mark.text == _VECTOR:  # it has no width, so browsers would set it over the letter before
        mark.text = "→"
        _add_class(mark, "ll-vector")
    elif mark.get("stretchy") == "true":
        mark.text = _WIDE_ACCENTS.get(mark.text, mark.text)
    elif element.get("accent") and mark.text not in _ARROWS:
        _add_class(mark, "ll-accent")


def _mend_operator(element: Element) -> None:
    """Spells out what the browsers' own lists of operators disagree on."""
    if element.text in ("|", "‖") and "stretchy" not in element.attrib:
        element.set("stretchy", "true")
        element.text = element.text.replace("‖", "∥")
        element.attrib = {"lspace": "0", "rspace": "0"} | element.attrib
    if element.text in ("⊕", "⊗", "⊙"):
        element.set("largeop", "false")
    if "minsize" in element.attrib:
        element.set("symmetric", "true")


def _mend_enclosure(element: Element) -> None:
    """Chromium draws no enclosure, so maths.css draws them for all browsers."""
    notations = element.attrib.pop("notation").split()
    element.tag = "mrow"
    element[:] = [child for child in element if not child.get("class", "").startswith("menclose")]
    for notation in notations:
        _add_class(element, f"ll-{notation}")


def _add_class(element: Element, name: str) -> None:
    element.set("class", f"{element.get('class', '')} {name}".lstrip())
